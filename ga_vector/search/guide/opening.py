"""The opening of a descent: choose its origin, survey the genes, and note what was found."""

import numpy as np

from ga_vector.core.batch import Batch, Origin
from ga_vector.search.guide.axis import Parabola
from ga_vector.search.guide.notes import Shape
from ga_vector.search.guide.sample import cost_weights
from ga_vector.search.guide.survey import Findings, Survey
from ga_vector.search.guide.trust import begin
from ga_vector.search.guide.turn import Turn


def survey(turn: Turn) -> Batch | None:
    """The next probes of the survey, or None once the descent can begin."""
    trials, notes, box = turn.trials, turn.notes, turn.space.box
    if not notes.level:
        _settle_origin(turn)
    known = _known_from_history(turn)
    surveying = Survey(trials, box, notes)
    findings = surveying.run(known, batch=max(3, turn.batch, len(notes.genes) // 4))
    if surveying.shape == Shape.IRREGULAR and notes.shape != Shape.IRREGULAR:
        # A bold probe may have landed on a plateau that is low but leads nowhere.
        notes.shape, notes.noise, notes.first = surveying.shape, surveying.noise, len(trials)
    if not isinstance(findings, Findings):
        probes = findings[trials.fresh(findings)]
        return Batch.of("measuring each gene's scale", probes, Origin.PROBE, notes.origin)

    notes.shape, notes.power, notes.noise = surveying.shape, surveying.power, surveying.noise
    # Later descents keep the first scales, so that shrinkage scores every answer alike.
    new = (notes.stiffness[notes.genes] == 0) | (notes.descents == 0)
    genes, curvatures = notes.genes[new], findings.curvatures[new]
    notes.scales[genes] = np.minimum(curvatures**-0.5, box.width[genes])
    notes.stiffness[genes] = np.nan_to_num(notes.level * curvatures, posinf=0)
    begin(notes, findings, trials, box, len(known))
    return None


def _settle_origin(turn: Turn) -> None:
    trials, notes, history = turn.trials, turn.notes, turn.history
    if notes.origin < 0:
        answered = trials.ranked(np.arange(notes.first, len(trials)))
        notes.origin = int(answered[0]) if len(answered) else turn.best
    notes.weights = cost_weights(trials)
    notes.level = float(np.abs(notes.weights * trials.errors[notes.origin]).sum()) or 1.0
    if history and notes.hints_trusted:
        asked = trials.id_of(turn.space.box.clamp(history.vectors[0]))
        notes.hints_trusted = asked is None or history.confirmed_by(trials.errors[asked])


def _known_from_history(turn: Turn) -> dict[int, Parabola]:
    """A log that one quadratic explains tells the shape, and spares the genes that it measured."""
    notes, history = turn.notes, turn.history
    if not (history and history.fit and notes.hints_trusted and notes.shape <= Shape.EXACT):
        return {}
    notes.shape, notes.noise = Shape.EXACT, history.noise
    origin = turn.trials.candidates[notes.origin]
    return history.fit.parabolas(origin, notes.weights / notes.level)
