"""Where each trial of a saved run came from, and how it fared."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.core.batch import NO_PARENT, Batch, Origin
from ga_vector.results.saved import SavedRun
from ga_vector.search import recommend


class Lineage:
    """Arrays are indexed by trial id. Generations count from 0; users see them from 1."""

    def __init__(self, run: SavedRun) -> None:
        self.run = run
        self.trials = trials = run.trials
        self.batches = [trials.batches[place] for place in trials.generations]
        """One for each generation. A check is none."""
        self.firsts = np.array(trials.firsts, np.intp)[trials.generations]
        """Each generation's first trial."""
        self.generations = np.searchsorted(self.firsts, np.arange(len(trials)), "right") - 1
        """A check has the number of the generation before it."""
        self.origins = np.array([each for batch in trials.batches for each in batch.origins], str)
        self.bred = [each for each, batch in enumerate(self.batches) if batch.crossed is not None]
        """The generations whose selection, crossover and mutation are on record."""
        self.answered = trials.answered(np.arange(len(trials)))
        costs = trials.costs.copy()
        for group in trials.repeats.values():
            costs[group] = costs[group].min()
        self.costs = np.where(self.answered, costs, np.inf)
        """The trials of one candidate share the cost of its median answer."""
        self.fitness = np.where(np.isinf(self.costs), np.nan, trials.objective.sign * self.costs)
        self.leaders = run.leaders
        believed = np.where(np.arange(len(trials)) == run.doubted, np.inf, self.costs)
        self.least = np.minimum.accumulate(np.append(np.inf, believed))
        """The least cost before each trial, and lastly after them all."""
        self.improvements = np.flatnonzero(self.least[1:] < self.least[:-1])
        """The trials that beat all earlier ones."""
        self.start = recommend.best_among(trials, self._starts())
        """The best of the user's starts, if any was answered."""

    @cached_property
    def predicted(self) -> Floats:
        """The errors that the guide expected before it saw each answer, or NaN."""
        predicted = np.full_like(self.trials.errors, np.nan)
        for generation, batch in enumerate(self.batches):
            if batch.predicted is not None:
                predicted[self.members(generation)] = batch.predicted
        return predicted

    def members(self, generation: int) -> Indices:
        first = int(self.firsts[generation])
        return np.arange(first, first + len(self.batches[generation]))

    def parents(self, id: int) -> list[int]:
        """Of a check, those of its candidate."""
        batch, row = self._place(id)
        return [parent for parent in batch.parents[row].tolist() if parent != NO_PARENT]

    def crossed(self, id: int) -> Genes | None:
        """A child after crossover and before mutation; None if that is not on record."""
        batch, row = self._place(id)
        if batch.crossed is None or batch.origins[row] is not Origin.OFFSPRING:
            return None
        child: Genes = batch.crossed[row]
        return child

    def origin(self, id: int) -> Origin:
        """How its candidate was first made."""
        batch, row = self._place(id)
        return batch.origins[row]

    def born(self, id: int) -> int:
        """The generation that made its candidate."""
        return int(self.generations[self.trials.first_of(id)])

    def descent(self, id: int) -> Iterator[tuple[int, set[int]]]:
        """Newest first, each generation that made a candidate or its ancestors, with them."""
        first_of = self.trials.first_of
        due = defaultdict(set, {self.born(id): {first_of(id)}})
        while due:
            generation = max(due)
            kin = due.pop(generation)
            for child in kin:
                for parent in self.parents(child):
                    due[self.born(parent)].add(first_of(parent))
            yield generation, kin

    def _place(self, id: int) -> tuple[Batch, int]:
        generation = self.born(id)
        return self.batches[generation], self.trials.first_of(id) - self.firsts[generation]

    def _starts(self) -> Genes:
        """The user's starts lead the first generation. Rows of a history may follow them."""
        starts = self.trials.candidates[np.flatnonzero(self.origins == Origin.START)]
        if self.run.hints is None:
            return starts
        logged = {row.tobytes() for row in self.run.hints.candidates}
        return starts[[not row or each.tobytes() not in logged for row, each in enumerate(starts)]]
