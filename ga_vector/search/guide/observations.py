"""The trials in the search's coordinates, and the way back from points to a batch."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.core.batch import Batch, Findings, Origin
from ga_vector.core.trials import State, Trials
from ga_vector.search import constants
from ga_vector.search.genetic.breeding import Breeder
from ga_vector.search.guide.history import History
from ga_vector.search.guide.state import GuideState
from ga_vector.spaces.vector.region import Region
from ga_vector.spaces.vector.space import VectorSpace

ACTIVITIES = {
    Origin.MODEL: "stepping toward the model's optimum",
    Origin.PROBE: "probing where the model is least sure",
    Origin.OFFSPRING: "breeding, with the model choosing among the children",
}
HINT = -1
"""The id of a row of the history."""


@dataclass(frozen=True)
class Observations:
    """A row for each answered candidate, and then for each hint. Points have only `axes`."""

    breeder: Breeder
    space: VectorSpace
    axes: Indices
    since: int
    """Earlier trials are left out."""
    history: History | None
    count: int
    """How many candidates are wanted."""
    only_children: bool

    @property
    def trials(self) -> Trials:
        return self.breeder.trials

    @property
    def rng(self) -> Generator:
        return self.breeder.rng

    @property
    def is_whole(self) -> bool:
        """Whether `axes` are all the coordinates that can move."""
        return len(self.axes) == np.count_nonzero(self.space.encoding.box.width)

    @property
    def grains(self) -> Floats:
        return self.space.encoding.grains[self.axes]

    @cached_property
    def ids(self) -> Indices:
        recent = self._window[np.isfinite(self.trials.costs[self._window])]
        answered = np.union1d(recent, [self.trials.lowest or 0])
        return np.append(answered, np.full(len(self.history.errors) if self.history else 0, HINT))

    @cached_property
    def candidates(self) -> Floats:
        own = self.trials.candidates[self.ids[self.ids != HINT]]
        return np.vstack([own, self.history.candidates]) if self.history else own

    @cached_property
    def errors(self) -> Floats:
        own = self.trials.errors[self.ids[self.ids != HINT]]
        return np.vstack([own, self.history.errors]) if self.history else own

    @cached_property
    def points(self) -> Floats:
        return self.encode(self.candidates)

    @cached_property
    def costs(self) -> Floats:
        return self.trials.costs_of(self.errors, self.candidates)

    def points_in(self, state: State) -> Floats:
        ids = self._window[self.trials.states[self._window] == state]
        return self.encode(self.trials.candidates[ids])

    def row_of(self, id: int) -> int | None:
        """The row that stands for this trial's candidate, if it has an answer."""
        return next(iter(np.flatnonzero(self.ids == self.trials.standing_for(id)).tolist()), None)

    def count_since(self, first: int) -> int:
        """The trials from this one on. Checks are left out, so that a resume changes nothing."""
        return int((self.trials.proposed >= first).sum())

    def best_since(self, first: int) -> int:
        """The row of the lowest trial from this one on, or else of all."""
        rows = np.flatnonzero(self.ids >= (first if (self.ids >= first).any() else 0))
        return int(rows[self.costs[rows].argmin()])

    def encode(self, candidates: Floats) -> Floats:
        return self.space.encoding.encode(candidates)[:, self.axes]

    def findings(self, curvatures: Floats, size: float) -> Findings:
        """With the scales that some curvatures along the axes imply, for a cost of this size."""
        known, width = self.trials.findings, self.space.encoding.box.width
        if not self.space.encoding.is_plain:
            return known
        scales = known.scales.copy() if known.scales.size else np.full(len(width), np.nan)
        scales[self.axes] = np.minimum(np.sqrt(size / curvatures), width[self.axes])
        return replace(known, scales=scales)

    def findings_of(self, state: GuideState, exact: Floats | None = None) -> Findings:
        """Shrinkage weighs by the probes' curvatures, until a quadratic has the exact ones."""
        curvatures = state.level * state.curvatures if exact is None else exact
        findings = self.findings(
            curvatures, float(np.abs(self.trials.objective.terms(self.errors[0])).sum())
        )
        if not findings.scales.size:
            return findings
        kept = findings.curvatures if findings.curvatures.size else np.zeros(len(findings.scales))
        is_news = exact is not None and not np.allclose(
            kept[self.axes], exact, constants.NEAR**2, 0
        )
        if kept[self.axes].any() and not is_news:
            return findings
        kept = kept.copy()
        kept[self.axes] = np.nan_to_num(curvatures, posinf=0)
        return replace(findings, curvatures=kept)

    @cached_property
    def _window(self) -> Indices:
        return np.arange(
            max(self.since, self.trials.proposed[-constants.WINDOW :][0]), len(self.trials)
        )


@dataclass(frozen=True)
class Frame:
    """Steps from one row, in units of some scales."""

    seen: Observations
    row: int
    scales: Floats

    @property
    def id(self) -> int:
        return int(self.seen.ids[self.row])

    @cached_property
    def centre(self) -> Floats:
        """With every coordinate, not only the axes."""
        centre: Floats = self.seen.space.encoding.encode(self.seen.candidates[[self.row]])[0]
        return centre

    @cached_property
    def region(self) -> Region:
        region = self.seen.space.encoding.region(self.centre)
        return region.around(self.centre, self.seen.axes, self.scales)

    def steps(self, points: Floats) -> Floats:
        return (points - self.centre[self.seen.axes]) / self.scales

    def steps_of(self, batch: Batch) -> Floats:
        return self.steps(self.seen.encode(batch.candidates))

    @cached_property
    def is_wild(self) -> Mask:
        """Which rows are so far above the others that only their place is worth knowing."""
        rises = self.seen.costs - self.seen.costs[self.row]
        usual = max(np.median(np.abs(self.seen.costs[:3])), np.quantile(rises, 0.4))
        return np.asarray(~(rises < constants.WILD * (usual or np.inf)))

    def answered_and_failed(self, *, wary: bool) -> tuple[Floats, Floats]:
        """The steps to either kind of trial. If `wary`, a wild answer counts as a failure."""
        steps, is_wild = self.steps(self.seen.points), self.is_wild & wary
        failed = self.steps(self.seen.points_in(State.FAILED))
        return steps[~is_wild], np.vstack([failed, steps[is_wild]])

    def batch(self, steps: Floats, origin: Origin) -> Batch:
        """The candidates that these steps lead to. One that ends on a bound is exactly on it."""
        axes, box, room = self.seen.axes, self.seen.space.encoding.box, self.region.box
        moved = self.centre[axes] + np.nan_to_num(steps) * self.scales
        moved = np.where(steps <= room.low, box.low[axes], moved)
        points = np.tile(self.centre, (len(steps), 1))
        points[:, axes] = np.where(steps >= room.high, box.high[axes], moved)
        return Batch.of(
            ACTIVITIES[origin], self.seen.space.encoding.decode(points), origin, self.id
        )

    def litter(self, count: int, shape: Floats, still: Mask | None = None) -> Batch:
        """Children of the GA, whose mutation draws steps along the columns of `shape`.

        Their parents agree with the centre in every coordinate that is to stay still.
        """
        seen, directions = self.seen, np.zeros((len(self.centre), shape.shape[1]))
        directions[seen.axes] = self.scales[:, None] * shape
        moving = seen.axes if still is None else seen.axes[~still]
        population = seen.trials.ranked(np.union1d(seen.breeder.population, [self.id]))
        points = seen.space.encoding.encode(seen.trials.candidates[population])
        is_alike = np.delete(points == self.centre, moving, axis=1).all(axis=1)
        # After a restart the population is elsewhere, and the descent's own best are the parents.
        population = population[
            is_alike & (seen.trials.costs[population] >= seen.trials.costs[self.id])
        ]
        breeder = replace(seen.breeder, space=seen.space.scaled(directions), population=population)
        return breeder.litter(count)


def described(batch: Batch) -> Batch:
    return replace(batch, activity=ACTIVITIES[batch.origins[0]])
