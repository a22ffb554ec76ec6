"""One descent: step where the model is sure enough, and otherwise probe where it is least sure."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from ga_vector.facts import Brood, Floats, Origin
from ga_vector.search.archive import Archive
from ga_vector.search.guide.metric import Metric
from ga_vector.search.guide.model import LEAST_STRETCH, Model
from ga_vector.search.guide.notes import Notes, Shape, Stage
from ga_vector.search.guide.posterior import FIRST_AMPLITUDES, Part
from ga_vector.search.guide.probes import Doubt
from ga_vector.search.guide.sample import MOST_ROWS, Rows, coefficients, gather
from ga_vector.search.guide.steps import Stepper
from ga_vector.search.guide.survey import Findings
from ga_vector.spaces.vector.box import Box

FIRST_RADIUS = 0.5
# Where the errors are irregular, a gene is not trusted over more than this share of its range.
IRREGULAR_REACH = 0.05
# Fits in a row that must contradict an exact quadratic before the guide gives it up.
PATIENCE = 3
# The share of the cost below which a gain is not worth a query.
PRECISION = 1e-12
GENES_A_PROBE = 12
"""With many genes, one fit chooses several probes."""


def begin(notes: Notes, findings: Findings, archive: Archive, box: Box, known: int) -> None:
    """Turn a survey's findings into a descent's first notes. A history `known` some genes."""
    curvatures = np.maximum(findings.curvatures, _least_sizes(notes, box) ** 2 / 2)
    has_floor = bool((notes.weights * archive.errors[notes.origin] >= 0).all())
    metric = Metric.surveyed(findings.slopes, curvatures, has_floor)
    notes.stage, notes.surveyed = Stage.DESCENT, len(archive)
    notes.whitener, notes.sizes, notes.amplitudes = metric.whitener, metric.sizes, FIRST_AMPLITUDES
    notes.radius = np.inf if notes.shape == Shape.EXACT else FIRST_RADIUS
    notes.length, notes.misfits, notes.bred = 0.0, 0, 0
    # Each pair of genes in play takes one query, so the strong ones alone are soon solved exactly.
    strong = len(notes.genes) - len(findings.weak)
    pairs = (strong * (strong - 1) - known * (known - 1)) // 2
    worth_waiting = strong and pairs <= 4 * len(notes.genes)
    notes.waiting = findings.weak if worth_waiting else findings.weak[:0]
    notes.release = len(archive) + pairs


class Descent:
    """One generation's view. Making it reviews the newest answers and updates the notes."""

    def __init__(self, archive: Archive, box: Box, notes: Notes, history: Rows | None) -> None:
        self._archive, self._box, self._notes = archive, box, notes
        self._history = history
        self._review()
        self.model = self._fit()
        self._release()
        sample = self.model.sample
        self._room = Box(
            box.low[notes.genes] - sample.centre, box.high[notes.genes] - sample.centre
        )
        self._free = ~np.isin(np.arange(len(notes.genes)), notes.waiting)
        flattest = 0.02 if self._exact else LEAST_STRETCH
        self._stepper = Stepper(self.model, self._room, self._free, archive.objective.gap, flattest)

    @cached_property
    def gain(self) -> float:
        """How much lower, in levels, the model's lowest point is than the centre."""
        point = self.model.metric.whiten(self._stepper.newton)
        columns = np.eye(len(self.model.sample.weights))
        quadratics = map(self.model.quadratic, columns)
        changes = [slope @ point + point @ curvature @ point / 2 for slope, curvature in quadratics]
        return max(0.0, -float(self._stepper.costs(np.array([changes]))[0]))

    @cached_property
    def doubt(self) -> Doubt:
        return Doubt(self.model, self._room, self._free, self.gain)

    @property
    def finished(self) -> bool:
        """Whether the centre is as low as this descent can tell, or go."""
        sample, notes = self.model.sample, self._notes
        noise = sample.noise * np.sqrt(notes.amplitudes[Part.NOISE])
        least = PRECISION * max(sample.size, PRECISION)
        # The best of many noisy answers is a lucky one, so it may sit a little off the optimum.
        close = self.gain < max(least, 2 * noise * sample.size)
        sure = self.doubt.regret < max(least, 0.1 * noise * sample.size)
        if self._exact:
            return close and sure and self.complete
        return (close and sure) or notes.radius**2 < least * 1e-3

    @property
    def complete(self) -> bool:
        """Whether there are answers enough to fix the whole quadratic, or to fill a fit."""
        sample = self.model.sample
        enough = min(coefficients(len(sample.centre)), MOST_ROWS)
        return sample.answers >= enough and not len(self._notes.waiting)

    def brood(self, rng: Generator) -> Brood:
        notes, sample = self._notes, self.model.sample
        step = self._step()
        steps = step[None] if step is not None else self._probes(rng)
        notes.stepped = step is not None
        notes.length = float(np.linalg.norm(self.model.metric.whiten(steps), axis=1).max(initial=0))
        activity, origin = (
            ("stepping toward the model's optimum", Origin.MODEL)
            if notes.stepped
            else ("probing where the model is least sure", Origin.PROBE)
        )
        vectors = self._vectors(steps)
        vectors = vectors[self._archive.fresh(vectors)]
        brood = Brood.of(activity, vectors, origin, sample.number)
        return replace(brood, predicted=self.predict(vectors))

    def predict(self, vectors: Floats) -> Floats:
        """The errors that the model expects."""
        sample = self.model.sample
        changes = self.model.predict(vectors[:, self._notes.genes] - sample.centre).changes
        return self._notes.level * sample.unpowered(changes)[:, : self._archive.errors.shape[1]]

    def spreads(self, vectors: Floats) -> Floats:
        """The standard deviation of each predicted cost."""
        steps = vectors[:, self._notes.genes] - self.model.sample.centre
        return self._notes.level * np.sqrt(self.model.predict(steps).variances)

    def lowest(self, weights: Floats) -> Floats:
        """The model's best vector for other weights on the errors."""
        sample, stepper = self.model.sample, replace(self._stepper, flattest=1e-12)
        weights = np.append(
            weights / np.abs(weights).sum(), np.zeros(len(sample.values) - len(weights))
        )
        step = stepper.lowest(weights)
        # A root of a quadratic is minimised by reweighting the quadratic until it agrees.
        for _ in range(30 * (sample.power - 1)):
            values = sample.unpowered(self.model.predict(step[None]).changes)[0]
            step = stepper.lowest(
                weights * sample.values / np.maximum(values, 1e-9 * sample.values)
            )
        vector: Floats = self._vectors(step[None])[0]
        return vector

    @property
    def _exact(self) -> bool:
        return self._notes.shape == Shape.EXACT

    def _review(self) -> None:
        """Trust the model farther after a good step, and less far after a bad or failed one."""
        notes, archive = self._notes, self._archive
        if not notes.length or archive.newest is None:
            return
        costs = archive.costs[archive.newest_numbers]
        if np.isinf(costs).any():
            notes.radius = 0.4 * notes.length
        elif not notes.stepped:
            notes.radius *= 1.1
        elif self._exact:
            notes.radius *= 4
        else:
            improved = costs[0] < archive.costs[archive.newest.parents[0, 0]]
            notes.radius = notes.length * (2.5 if improved else 0.7)
        notes.length = 0.0

    def _fit(self) -> Model:
        notes = self._notes
        metric = Metric(notes.whitener, notes.sizes)
        history = self._history if notes.hints_trusted else None
        sample = gather(self._archive, notes, metric, history)
        if not self._exact:
            model = Model.local(sample, metric, notes.amplitudes)
            metric = model.next_metric(notes.radius, _least_sizes(notes, self._box))
        else:
            model = Model.exact(sample, metric, notes.amplitudes)
            metric = model.metric
            notes.misfits = notes.misfits + 1 if model.contradicted else 0
            if notes.misfits >= PATIENCE:
                return self._start_over(distrust_hints=history is not None)
        notes.whitener, notes.sizes = metric.whitener, metric.sizes
        notes.amplitudes = model.posterior.amplitudes()
        return model

    def _start_over(self, distrust_hints: bool) -> Model:
        """No convex quadratic fits. Suspect the old log first, and then the shape."""
        notes = self._notes
        if distrust_hints:
            notes.hints_trusted = False
        else:
            notes.shape, notes.radius = Shape.BOWL, FIRST_RADIUS
        notes.whitener, notes.amplitudes, notes.misfits = np.diag(notes.sizes), FIRST_AMPLITUDES, 0
        return self._fit()

    def _release(self) -> None:
        notes = self._notes
        while len(notes.waiting) and (len(self._archive) >= notes.release or not self._exact):
            notes.waiting = notes.waiting[1:]
            notes.release += len(notes.genes) - len(notes.waiting)

    def _step(self) -> Floats | None:
        """The step to take, if the model knows enough for one."""
        if self.gain <= (1 if self._exact else 0.3) * self.doubt.regret:
            return None
        steps = (
            self._stepper.newton[None]
            if self._exact
            else self._stepper.shortened(self._notes.radius)
        )
        steps = self._askable(self._trusted(steps))
        if not len(steps):
            return None
        changes, variances, _ = self.model.predict(steps)
        gains, spreads = -self._stepper.costs(changes), np.sqrt(variances)
        best = (gains - 0.5 * spreads).argmax()
        gain, spread, size = gains[best], spreads[best], self.model.sample.size
        if self._exact and spread < 1e-4 * size and gain < 0.05 * size:
            # Such a step teaches nothing, so it waits until it will be the last.
            last = max(spread, self.doubt.regret) < 1e-3 * gain and not len(self._notes.waiting)
            return steps[best] if last or self.complete else None
        return steps[best] if gain > 0 else None

    def _probes(self, rng: Generator) -> Floats:
        notes, sample = self._notes, self.model.sample
        reach = np.sqrt(2 * (self.gain + self.doubt.regret))
        if self._exact:
            reach, shares = max(reach, np.sqrt(sample.size)), [0.3, 1]
        else:
            shares = [0.003, 0.03, 0.3, 1]
        if sample.noise > PRECISION:
            shares += [3, 10, 30, 100]
        count = max(1, len(notes.genes) // GENES_A_PROBE)
        radii = min(reach, notes.radius) * np.array(shares)
        steps = self._askable(self.doubt.candidates(rng, radii, count))
        return self.doubt.best(steps, notes.amplitudes[Part.NOISE], count) if len(steps) else steps

    def _trusted(self, steps: Floats) -> Floats:
        """The steps, cut to the radius."""
        notes = self._notes
        lengths = np.linalg.norm(self.model.metric.whiten(steps), axis=1) / notes.radius
        reaches = np.linalg.norm(steps * _least_sizes(notes, self._box), axis=1)
        return self._room.clamp(steps / np.maximum(1, np.maximum(lengths, reaches))[:, None])

    def _askable(self, steps: Floats) -> Floats:
        """The steps that are new and, if any are, nearer to an answer than to a failure."""
        steps = steps[np.isfinite(steps).all(axis=1)]
        steps = steps[self._archive.fresh(self._vectors(steps))]
        sample, whiten = self.model.sample, self.model.metric.whiten
        if not len(sample.failures) or not len(steps):
            return steps
        answered = np.vstack([np.zeros_like(sample.centre), sample.steps])
        to_answer, to_failure = (
            cdist(whiten(steps), whiten(others)).min(axis=1)
            for others in (answered, sample.failures)
        )
        safe = to_answer < to_failure
        return steps[safe] if safe.any() else steps

    def _vectors(self, steps: Floats) -> Floats:
        vectors = np.tile(self._archive.candidates[self.model.sample.number], (len(steps), 1))
        vectors[:, self._notes.genes] += steps
        return self._box.clamp(vectors)


def _least_sizes(notes: Notes, box: Box) -> Floats:
    """However flat a gene is here, it may bend within a share of its range."""
    irregular = notes.shape == Shape.IRREGULAR
    return irregular * np.sqrt(2) / (IRREGULAR_REACH * box.width[notes.genes])
