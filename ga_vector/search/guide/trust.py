"""How the guide earns and loses trust: each generation it reviews its last query, and refits."""

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Origin
from ga_vector.core.trials import Trials
from ga_vector.search.guide.metric import Metric
from ga_vector.search.guide.model import Model
from ga_vector.search.guide.notes import Notes, Shape, Stage
from ga_vector.search.guide.posterior import FIRST_AMPLITUDES
from ga_vector.search.guide.sample import Rows, gather
from ga_vector.search.guide.survey import Findings
from ga_vector.spaces.vector.box import Box

FIRST_RADIUS = 0.5
# A step earns a longer stride if its gain is within this share of the prediction.
ACCURATE = 0.25
# Fits in a row that must contradict an exact quadratic before the guide gives it up.
PATIENCE = 3
# Where the errors are irregular, a gene is trusted over this share of its range, and at least
# over this share of its scale.
RANGE_SHARE, SCALE_SHARE = 0.03, 0.03


def begin(notes: Notes, findings: Findings, trials: Trials, box: Box, known: int) -> None:
    """Turn a survey's findings into a descent's first notes. A log had measured `known` genes."""
    origin = trials.candidates[notes.origin, notes.genes]
    curvatures = np.maximum(findings.curvatures, reaches(notes, box, origin) ** -2)
    has_floor = bool((notes.weights * trials.errors[notes.origin] >= 0).all())
    metric = Metric.surveyed(findings.slopes, curvatures, has_floor)
    notes.stage, notes.surveyed, notes.faintest = Stage.DESCENT, len(trials), findings.faintest
    notes.whitener, notes.sizes, notes.amplitudes = metric.whitener, metric.sizes, FIRST_AMPLITUDES
    notes.stride, notes.probes = 1.0, 0
    notes.radius = np.inf if notes.shape == Shape.EXACT else FIRST_RADIUS
    notes.length, notes.pause, notes.misfits, notes.bred = 0.0, 0, 0, 0
    # Each pair of genes in play takes one query, so the strong ones alone are soon solved exactly.
    strong = len(notes.genes) - len(findings.weak)
    pairs = (strong * (strong - 1) - known * (known - 1)) // 2
    worth_waiting = strong and pairs <= 4 * len(notes.genes)
    notes.waiting = findings.weak if worth_waiting else findings.weak[:0]
    notes.release = len(trials) + pairs


def reaches(notes: Notes, box: Box, centre: Floats) -> Floats:
    """How far each gene may go at once. However flat it is here, it may bend a little way on.

    A gene close to a bound, such as a rate near zero, tends to bend within that distance.
    """
    if notes.shape != Shape.IRREGULAR:
        return np.full(len(centre), np.inf)
    genes = notes.genes
    to_bound = np.minimum(centre - box.low[genes], box.high[genes] - centre)
    least = SCALE_SHARE * notes.scales[genes]
    return np.minimum(RANGE_SHARE * box.width[genes], np.maximum(to_bound, least))


def refit(trials: Trials, box: Box, notes: Notes, history: Rows | None) -> Model:
    """The model of the answers so far. Updates the notes with what the fit has learned."""
    _review(trials, notes)
    if notes.shape == Shape.EXACT and _found_lower_ground(trials):
        _doubt_premises(notes, None)
    metric = Metric(notes.whitener, notes.sizes)
    history = history if notes.hints_trusted else None
    sample = gather(trials, notes, metric, history)
    if notes.shape == Shape.EXACT:
        model = Model.exact(sample, metric, notes.amplitudes)
        metric = model.metric
        notes.misfits = notes.misfits + 1 if model.contradicted else 0
        if notes.misfits >= PATIENCE:
            _doubt_premises(notes, history)
            return refit(trials, box, notes, history)
    else:
        model, metric = Model.local(
            sample, metric, notes.amplitudes, reaches(notes, box, sample.centre)
        )
    notes.whitener, notes.sizes = metric.whitener, metric.sizes
    notes.amplitudes = model.posterior.amplitudes()

    notes.newcomer = -1
    while len(notes.waiting) and (len(trials) >= notes.release or notes.shape != Shape.EXACT):
        notes.newcomer, notes.waiting = int(notes.waiting[0]), notes.waiting[1:]
        notes.release += len(notes.genes) - len(notes.waiting)
    return model


def _review(trials: Trials, notes: Notes) -> None:
    """Trust the model farther after a good step, and less far after a bad or a failed one."""
    batch_ = trials.previous
    if not notes.length or batch_ is None or batch_.predicted is None:
        return
    costs = trials.costs[trials.firsts[trials.generations[-1]] :][: len(batch_)]
    notes.pause = max(0, notes.pause - 1)
    notes.probes = 0 if notes.stepped else notes.probes + 1
    if np.isinf(costs[0]):
        notes.radius = (0.4 if notes.stepped else 0.7) * min(notes.radius, notes.length)
        # Ever shorter steps would only creep up to the wall. A better model may lead around it.
        if notes.stepped and notes.shape != Shape.EXACT:
            notes.pause = len(notes.genes) // 2
    elif notes.shape == Shape.EXACT:
        notes.radius *= 4
    elif notes.stepped:
        before = trials.costs[batch_.parents[0, 0]]
        gain = before - costs[0]
        foreseen = before - trials.costs_of(batch_.predicted, batch_.candidates)[0]
        notes.radius = notes.length * (2.5 if gain > 0 else 0.7)
        as_foreseen = abs(gain - foreseen) < ACCURATE * foreseen
        notes.stride = (
            min(2 * notes.stride, 1 / RANGE_SHARE) if as_foreseen else max(1, notes.stride / 2)
        )
    elif notes.probes <= len(notes.genes):
        notes.radius *= 1.3
    notes.length = 0.0


def _found_lower_ground(trials: Trials) -> bool:
    """Whether a spot check came out far below its prediction. One far above hides nothing."""
    batch_ = trials.previous
    if batch_ is None or batch_.predicted is None or Origin.RANDOM not in batch_.origins:
        return False
    assert trials.lowest is not None
    best = trials.costs[trials.lowest]
    foreseen = trials.costs_of(batch_.predicted, batch_.candidates) - best
    rises = trials.costs[trials.firsts[trials.generations[-1]] :][: len(batch_)] - best
    return bool((rises < 0.8 * foreseen)[np.isfinite(foreseen)].any())


def _doubt_premises(notes: Notes, history: Rows | None) -> None:
    """No convex quadratic fits. Suspect the old log first, and then the shape."""
    if history:
        notes.hints_trusted = False
    else:
        notes.shape, notes.radius = Shape.BOWL, FIRST_RADIUS
    notes.whitener, notes.amplitudes, notes.misfits = np.diag(notes.sizes), FIRST_AMPLITUDES, 0
