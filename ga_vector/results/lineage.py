"""Where each trial of a saved run came from, and how it fared."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.core.batch import NO_PARENT, Origin
from ga_vector.results.saved import SavedRun
from ga_vector.search import recommend


class Lineage:
    """Arrays are indexed by trial id. Generations count from 0; users see them from 1."""

    def __init__(self, run: SavedRun) -> None:
        self.run = run
        self.trials = trials = run.trials
        sizes = np.array([len(batch) for batch in run.trials.batches], np.intp)
        self._firsts = np.append(0, sizes.cumsum())
        self.generations = np.repeat(np.arange(len(sizes)), sizes)
        self.origins = np.array(
            [origin for batch in run.trials.batches for origin in batch.origins], str
        )
        self.bred = [
            each for each, batch in enumerate(run.trials.batches) if batch.crossed is not None
        ]
        """The generations that came from selection, crossover and mutation."""
        self.answered = trials.answered(np.arange(len(trials)))
        costs = trials.costs.copy()
        for group in trials.repeats.values():
            costs[group] = costs[group].min()
        self.fitness = np.where(self.answered, trials.objective.sign * costs, np.nan)
        """The trials of one candidate share the fitness of its median answer."""
        self.fitness[np.isinf(self.fitness)] = np.nan
        self.leaders = run.leaders
        least_before = np.minimum.accumulate(np.append(np.inf, trials.costs))[:-1]
        self.improvements = np.flatnonzero(trials.costs < least_before)
        """The evaluations that beat all earlier ones."""
        self.start = recommend.best_among(trials, self._starts())
        """The best of the user's starts, if any was answered."""

    @cached_property
    def predicted(self) -> Floats:
        """The errors that the guide expected before it saw each answer, or NaN."""
        predicted = np.full_like(self.trials.errors, np.nan)
        for generation, batch in enumerate(self.run.trials.batches):
            if batch.predicted is not None:
                predicted[self.members(generation)] = batch.predicted
        return predicted

    def members(self, generation: int) -> Indices:
        return np.arange(self._firsts[generation], self._firsts[generation + 1])

    def parents(self, number: int) -> list[int]:
        generation = self.generations[number]
        pair = self.run.trials.batches[generation].parents[number - self._firsts[generation]]
        return [parent for parent in pair.tolist() if parent != NO_PARENT]

    def crossed(self, number: int) -> Genes | None:
        """A child after crossover and before mutation; None if it was not bred."""
        generation = self.generations[number]
        crossed = self.run.trials.batches[generation].crossed
        if crossed is None or self.origins[number] != Origin.OFFSPRING:
            return None
        child: Genes = crossed[number - self._firsts[generation]]
        return child

    def descent(self, number: int) -> Iterator[tuple[int, set[int]]]:
        """Newest first, each generation that made an evaluation or its ancestors, with them."""
        due = defaultdict(set, {int(self.generations[number]): {number}})
        while due:
            generation = max(due)
            kin = due.pop(generation)
            for child in kin:
                for parent in self.parents(child):
                    due[int(self.generations[parent])].add(parent)
            yield generation, kin

    def _starts(self) -> Genes:
        """The user's starts lead the first generation. Rows of a history may follow them."""
        starts = self.trials.candidates[np.flatnonzero(self.origins == Origin.START)]
        if self.run.hints is None:
            return starts
        logged = {row.tobytes() for row in self.run.hints.candidates}
        return starts[[not row or each.tobytes() not in logged for row, each in enumerate(starts)]]
