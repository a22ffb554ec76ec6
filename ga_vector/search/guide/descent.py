"""Choosing a query: step where the model is sure enough, and otherwise probe where it is least."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.trials import Trials
from ga_vector.search.guide import bowl
from ga_vector.search.guide.model import LEAST_STRETCH, Model
from ga_vector.search.guide.notes import Notes, Shape
from ga_vector.search.guide.posterior import Part
from ga_vector.search.guide.probes import Doubt
from ga_vector.search.guide.sample import coefficients
from ga_vector.search.guide.steps import Stepper
from ga_vector.search.guide.trust import reaches
from ga_vector.spaces.vector.box import Box

# The share of the cost below which a gain is not worth a query.
PRECISION = 1e-12
# An answer that is predicted to within this share of the cost teaches little.
FOREGONE = 1e-4
# Such a step is moved aside by this share of its length, or waits if it gains under this share.
NUDGE, PALTRY = 0.05, 0.05
# Queries for each coefficient of a quadratic, after which a descent counts as long.
LONG_DESCENT = 2
# With many genes, one fit chooses several probes.
GENES_A_PROBE = 12
# A step must be expected to gain this many times what it leaves on the table.
STEP_ODDS = {Shape.EXACT: 1.0, Shape.BOWL: 2.0, Shape.IRREGULAR: 0.3}
# The lengths that a probe may have, as shares of the next step's. Long probes teach curvature too,
# but only where the errors keep their shape that far.
PROBE_LENGTHS = {
    Shape.EXACT: (0.03, 0.3, 1),
    Shape.BOWL: (1, 3),
    Shape.IRREGULAR: (0.003, 0.03, 0.3, 1),
}
NOISY_PROBE_LENGTHS = (3, 10, 30, 100)


class Descent:
    """One generation's choice. Steps are in the descent's genes, and costs in levels."""

    def __init__(self, trials: Trials, box: Box, notes: Notes, model: Model) -> None:
        self.model, self._sample = model, model.sample
        self._trials, self._box, self._notes = trials, box, notes
        self._shape, self._exact = Shape(notes.shape), notes.shape == Shape.EXACT
        self._room = model.sample.room(box)
        self._free = ~np.isin(np.arange(len(notes.genes)), notes.waiting)
        flattest = 0.02 if self._exact else LEAST_STRETCH
        self._stepper = Stepper(model, self._room, self._free, trials.objective.gap, flattest)

    @cached_property
    def doubt(self) -> Doubt:
        return Doubt(self.model, self._room, self._free, self._stepper.gain)

    @property
    def hope(self) -> float:
        """What the model expects to gain from here, and what it may be missing."""
        return self._stepper.gain + self.doubt.regret

    @property
    def complete(self) -> bool:
        return self._sample.fixes_a_quadratic and not len(self._notes.waiting)

    @property
    def finished(self) -> bool:
        """Whether the centre is as low as this descent can tell, or go."""
        sample, notes = self._sample, self._notes
        noise = sample.size * sample.noise * np.sqrt(notes.amplitudes[Part.NOISE])
        least = max(PRECISION * sample.size, 30 * sample.round_off)
        # The best of many noisy answers is a lucky one, so it may sit a little off the optimum.
        close = self._stepper.gain < max(least, 2 * noise)
        sure = self.doubt.regret < max(least, 0.1 * noise)
        if self._exact:
            return close and sure and self.complete
        return (close and sure and not len(self._off_bounds)) or notes.radius**2 < 1e-3 * least

    def batch_(self, rng: Generator, batch: int) -> Batch:
        """A step if one is due, and probes to fill the batch."""
        notes = self._notes
        step = self._due_step(rng)
        if step is not None:
            steps, activity = step[None], "stepping toward the model's optimum"
        else:
            steps, activity = self._off_bounds, "probing where the model is least sure"
        wanted = batch - len(steps) if len(steps) else max(batch, len(notes.genes) // GENES_A_PROBE)
        if wanted > 0:
            steps = np.vstack([steps, self._probes(rng, wanted)])
        notes.stepped, notes.length = step is not None, float(self._lengths(steps[:1]).sum())
        vectors = self._vectors(steps)
        vectors = vectors[self._trials.fresh(vectors)]
        probes = Batch.of(activity, vectors, Origin.PROBE, self._sample.number)
        origins = [Origin.MODEL, *probes.origins[1:]] if notes.stepped else probes.origins
        return replace(probes, origins=origins, predicted=self.model.errors(vectors))

    @cached_property
    def _manner(self) -> Shape:
        """A descent that goes on and on is in a long valley, whose shape only long probes show."""
        queries = len(self._trials) - self._notes.surveyed
        long = queries > LONG_DESCENT * coefficients(len(self._notes.genes))
        return Shape.BOWL if long and not self._exact else self._shape

    def _due_step(self, rng: Generator) -> Floats | None:
        if self._notes.pause or len(self._off_bounds):
            return None
        if not self._exact or self.complete:
            return self._step()
        step = self._harvest() if self._notes.newcomer >= 0 else None
        step = self._step() if step is None else step
        return None if step is None else self._instructive(step, rng)

    @cached_property
    def _off_bounds(self) -> Floats:
        """Small steps off each bound that no nearby answer has tested.

        A long step that ends on a bound may have jumped over the optimum, and then a local model
        is sure, and wrong, that the slope points outward.
        """
        near = self._sample.steps[: 2 * len(self._free)]
        inward = 1.0 * (self._room.low == 0) - (self._room.high == 0)
        untested = (inward != 0) & ~near.any(axis=0) & (not self._exact)
        steps = np.diag(inward * self._lengths(near).min() / self.model.metric.lengths)[untested]
        return self._askable(self._room.clamp(steps))

    def _step(self) -> Floats | None:
        """The step to take, if the model knows enough for one."""
        stepper, size = self._stepper, self._sample.size
        if stepper.gain <= STEP_ODDS[self._manner] * self.doubt.regret:
            return None
        steps = stepper.newton[None] if self._exact else stepper.shortened(self._notes.radius)
        steps = self._askable(self._trusted(steps))
        if not len(steps):
            return None
        changes, variances, _ = self.model.predict(steps)
        gains, spreads = -stepper.costs(changes), np.sqrt(variances)
        best = (gains - spreads / 2).argmax()
        gain, spread = gains[best], spreads[best]
        worthwhile = gain > 0
        if self._exact and spread < FOREGONE * size and gain < PALTRY * size and not self.complete:
            # Such a step teaches little and gains little, so it waits until it will be the last.
            worthwhile = max(spread, self.doubt.regret) < 1e-3 * gain and self._free.all()
        return steps[best] if worthwhile else None

    def _harvest(self) -> Floats | None:
        """The exact optimum of the genes solved so far, before a newcomer blurs it, if it pays."""
        solved = self._free & (np.arange(len(self._free)) != self._notes.newcomer)
        stepper = replace(self._stepper, free=solved)
        steps = self._askable(self._trusted(stepper.newton[None]))
        return steps[0] if len(steps) and stepper.gain > PALTRY * self._sample.size else None

    def _instructive(self, step: Floats, rng: Generator) -> Floats:
        """A step whose answer is already known, nudged so that it still teaches something."""
        size = self._sample.size
        if self.model.predict(step[None]).variances[0] > (FOREGONE * size) ** 2:
            return step
        length = NUDGE * np.sqrt(min(size, self._stepper.gain))
        steps = self._askable(
            self._room.clamp(step + self.doubt.candidates(rng, np.array([length]), 1))
        )
        return steps[self.model.predict(steps).variances.argmax()] if len(steps) else step

    def _probes(self, rng: Generator, count: int) -> Floats:
        notes, sample = self._notes, self._sample
        length, shares = np.sqrt(2 * self.hope), PROBE_LENGTHS[self._manner]
        if notes.probes > len(notes.genes) and not self._exact:
            shares = PROBE_LENGTHS[Shape.IRREGULAR]  # long probes have not cleared the doubt
        if self._exact and bowl.suits(sample):
            # With few genes the quadratic is soon complete, and long probes fix it best.
            length, shares = max(length, np.sqrt(sample.size)), shares[1:]
        shares += NOISY_PROBE_LENGTHS * (sample.noise > PRECISION)
        if notes.pause:
            shares = (1,)
        steps = self.doubt.candidates(rng, min(length, notes.radius) * np.array(shares), count)
        steps = self._askable(steps)
        return self.doubt.best(steps, notes.amplitudes[Part.NOISE], count) if len(steps) else steps

    def _trusted(self, steps: Floats) -> Floats:
        """The steps, cut to the radius and to each gene's reach."""
        strides = steps / (
            self._notes.stride * reaches(self._notes, self._box, self._sample.centre)
        )
        excess = np.maximum(
            self._lengths(steps) / self._notes.radius, np.linalg.norm(strides, axis=1)
        )
        return self._room.clamp(steps / np.maximum(excess, 1)[:, None])

    def _askable(self, steps: Floats) -> Floats:
        """The steps that are new and, if any are, nearer to an answer than to a failure."""
        steps = steps[np.isfinite(steps).all(axis=1)]
        steps = steps[self._trials.fresh(self._vectors(steps))]
        sample, whiten = self._sample, self.model.metric.whiten
        if not len(sample.failed) or not len(steps):
            return steps
        to_answer, to_failure = (
            cdist(whiten(steps), whiten(others)).min(axis=1)
            for others in (sample.answered, sample.failed)
        )
        safe = to_answer < to_failure
        return steps[safe] if safe.any() else steps

    def _lengths(self, steps: Floats) -> Floats:
        lengths: Floats = np.linalg.norm(self.model.metric.whiten(steps), axis=1)
        return lengths

    def _vectors(self, steps: Floats) -> Floats:
        return self._box.clamp(self._sample.vectors(steps))
