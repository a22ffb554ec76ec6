"""The answers that one model is fitted to, as changes from the best of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.core.trials import Trials
from ga_vector.search.guide.fences import fenced
from ga_vector.search.guide.metric import Metric
from ga_vector.search.guide.noise import ROUND_OFF, graininess, rounding
from ga_vector.search.guide.notes import Notes, Shape
from ga_vector.spaces.vector.box import Box

# These two keep the time to choose a query from growing with the run.
MOST_ROWS = 700
RECENT_EVALUATIONS = 2000
# Rows farther than this many times the nearest ones have nothing to say about a local model.
LOCAL_SPAN = 1e4
FARTHEST = 1e30
# How wrong the metric's curvature is expected to be. In a rough bowl it keeps changing, and a
# surprise is better put down to that than to a bend.
CURVATURE_DOUBT, BOWL_CURVATURE_DOUBT = 0.25, 0.75
# A cost this small, in levels, counts as zero.
VANISHING = 1e-30


def coefficients(genes: int) -> int:
    """How many numbers a quadratic has."""
    return (genes + 1) * (genes + 2) // 2


def powered_changes(errors: Floats, centre: Floats, power: int) -> Floats:
    """The change in `errors ** power`, divided by its slope at the centre."""
    change = errors - centre
    return change if power == 1 else change * (errors + centre) / (2 * centre)


@dataclass(frozen=True)
class Rows:
    """Vectors and errors that the server was not asked in this run."""

    vectors: Floats
    errors: Floats
    noise: float


@dataclass(frozen=True)
class Sample:
    """Changes are in levels. They have a column for each error, and one for any shrinkage."""

    number: int
    """The evaluation at the centre."""
    vector: Floats
    """Its candidate."""
    genes: Indices
    """The genes that steps move."""
    level: float
    errors: int
    """How many of the columns are errors."""
    values: Floats
    """The columns' values at the centre."""
    weights: Floats
    power: int
    steps: Floats
    """`(rows, genes)`, nearest first."""
    changes: Floats
    """`(rows, columns)`."""
    noise: float
    """The relative error of a reply."""
    variances: Floats
    """`(rows,)`: the noise of each row's cost."""
    hinted: Mask
    curvature_variance: float
    """Before any answer, the kernel of the curvature is this times `(z · z')²`."""
    round_off: float
    """How finely double precision can tell costs apart at the centre."""
    answered: Floats
    """The steps to all recent answers, modelled or not, and to the centre itself."""
    failed: Floats
    """The steps to recent vectors that got no answer."""

    @property
    def centre(self) -> Floats:
        return self.vector[self.genes]

    @property
    def fixes_a_quadratic(self) -> bool:
        """Whether there are answers enough for every coefficient, or to fill a fit."""
        return len(self.answered) >= min(coefficients(len(self.genes)), MOST_ROWS)

    @cached_property
    def size(self) -> float:
        """The size of the cost at the centre."""
        return float(np.abs(self.weights * self.values).sum())

    @cached_property
    def shares(self) -> Floats:
        """Before any answer, each column is expected to curve in proportion to its size."""
        parts = np.sign(self.weights) * (np.abs(self.values) if self.size else 1)
        shares: Floats = parts / (parts @ self.weights)
        return shares

    @property
    def centre_variance(self) -> float:
        return float(((self.noise * self.weights * self.values) ** 2).sum()) + self.round_off**2

    def room(self, box: Box) -> Box:
        """The bounds on a step."""
        room = Box(box.low[self.genes] - self.centre, box.high[self.genes] - self.centre)
        return fenced(room, self.answered, self.failed)

    def vectors(self, steps: Floats) -> Floats:
        vectors = np.tile(self.vector, (len(steps), 1))
        vectors[:, self.genes] += steps
        return vectors

    def unpowered(self, changes: Floats) -> Floats:
        """The columns' values after modelled changes."""
        if self.power == 1:
            return self.values + changes
        roots: Floats = np.sqrt(np.maximum(self.values * (self.values + 2 * changes), 0))
        return np.copysign(roots, self.values)


def cost_weights(trials: Trials) -> Floats:
    """The weights of the smooth part of the cost. With only a gap, every error is of interest."""
    weights = trials.objective.sign * np.array(trials.objective.weights)
    return weights if weights.any() else np.ones(len(weights))


def gather(trials: Trials, notes: Notes, metric: Metric, history: Rows | None) -> Sample:
    numbers = np.arange(max(notes.first, len(trials) - RECENT_EVALUATIONS), len(trials))
    ranked = trials.ranked(np.union1d(numbers, [notes.origin]))
    failed = numbers[trials.states[numbers] == 3]
    vectors, errors = trials.candidates[ranked], trials.errors[ranked]
    # A survey's probes tie by symmetry, and wherever a gene does nothing.
    later = trials.costs[ranked[ranked >= notes.surveyed]]
    grain = graininess(later) / (np.abs(errors[0]).sum() or notes.level)
    noise = float(max(notes.noise, rounding(errors[:8]), grain))
    noises = np.full(len(ranked), noise)
    if history:
        vectors, errors = np.vstack([vectors, history.vectors]), np.vstack([errors, history.errors])
        noises = np.append(noises, np.full(len(history.vectors), history.noise))

    weights, values = cost_weights(trials), errors / notes.level
    if trials.objective.shrinkage:
        weights = np.append(weights, trials.objective.shrinkage)
        values = np.column_stack([values, vectors**2 @ notes.stiffness / notes.level])
    power = notes.power if (values[0] > 0).all() else 1
    changes = powered_changes(values, values[0], power)
    vectors = vectors[:, notes.genes]
    distances = np.linalg.norm(metric.whiten(vectors - vectors[0]), axis=1)
    usable = (distances > 0) & (distances < FARTHEST) & (np.abs(changes).max(axis=1) < FARTHEST**2)
    ages = np.full(len(vectors), np.inf)
    ages[: len(ranked)] = len(trials) - ranked
    rows = _chosen(distances, ages, np.flatnonzero(usable), notes)
    if not len(rows):
        raise np.linalg.LinAlgError("no answer is near enough to fit")

    spread = noises[rows, None] * weights * (np.abs(values[0]) + power * np.abs(changes[rows]))
    # Terms that cancel, at the server and in the metric, leave round-off beyond the reply's own.
    cancelled = (np.abs(vectors) + np.abs(vectors[0])) @ np.abs(metric.whitener).T
    blur = ROUND_OFF * np.linalg.norm(cancelled, axis=1)
    round_off = blur * (blur + distances + np.sqrt(np.abs(values[0]).sum())) + VANISHING
    doubt = BOWL_CURVATURE_DOUBT if notes.shape == Shape.BOWL else CURVATURE_DOUBT
    return Sample(
        number=int(ranked[0]),
        vector=trials.candidates[ranked[0]],
        genes=notes.genes,
        level=notes.level,
        errors=errors.shape[1],
        values=values[0],
        weights=weights,
        power=power,
        steps=vectors[rows] - vectors[0],
        changes=changes[rows],
        noise=noise,
        variances=(spread**2).sum(axis=1) + round_off[rows] ** 2,
        hinted=np.isinf(ages[rows]),
        curvature_variance=doubt / len(notes.genes),
        round_off=float(round_off[0]),
        answered=vectors - vectors[0],
        failed=trials.candidates[failed][:, notes.genes] - vectors[0],
    )


def _chosen(distances: Floats, ages: Floats, usable: Indices, notes: Notes) -> Indices:
    """The rows to fit, nearest first. A log's rows are infinitely old."""
    hinted = np.isinf(ages)
    genes = len(notes.genes)
    rows = usable[np.argsort(distances[usable], kind="stable")]
    most = min(max(2 * coefficients(genes), 30), MOST_ROWS)
    # A log's rows, however near, leave at least half the room to the server's own answers.
    rows = rows[~hinted[rows] | (np.cumsum(hinted[rows]) <= max(most // 2, most - (~hinted).sum()))]
    # The newest always have a place, or a cluster of near rows would shut out every long probe.
    rows = rows[np.sort(np.argsort(ages[rows] > most / 2, kind="stable")[:most])]
    if notes.shape == Shape.EXACT:
        return rows
    near: Indices = rows[distances[rows] < LOCAL_SPAN * distances[rows[: genes + 1]].max(initial=0)]
    return near
