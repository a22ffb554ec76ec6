"""Where each evaluation of a saved run came from, and how it fared."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.core.facts import NO_PARENT, Origin
from ga_vector.results.saved import SavedRun

BEST_KEPT = 10


class Lineage:
    """Arrays are indexed by evaluation number. Generations count from 0; users see them from 1."""

    def __init__(self, run: SavedRun) -> None:
        self.run = run
        self.archive = archive = run.archive
        sizes = np.array([len(brood) for brood in run.broods], np.intp)
        self._firsts = np.append(0, sizes.cumsum())
        self.generations = np.repeat(np.arange(len(sizes)), sizes)
        self.origins = np.array([origin for brood in run.broods for origin in brood.origins], str)
        self.bred = [each for each, brood in enumerate(run.broods) if brood.crossed is not None]
        """The generations that came from selection, crossover and mutation."""
        self.answered = np.isfinite(archive.costs)
        self.fitness = np.where(self.answered, archive.objective.sign * archive.costs, np.nan)
        self.leaders = archive.ranked()[:BEST_KEPT]
        """The best evaluations, best first. They are distinct, as a run repeats no candidate."""
        least_before = np.minimum.accumulate(np.append(np.inf, archive.costs))[:-1]
        self.records = np.flatnonzero(archive.costs < least_before)
        """The evaluations that beat all earlier ones."""
        starts = archive.ranked(self._starts())
        self.start = int(starts[0]) if len(starts) else None
        """The best of the user's starts, if any was answered."""

    @cached_property
    def predicted(self) -> Floats:
        """The errors that the guide expected before it saw each answer, or NaN."""
        predicted = np.full_like(self.archive.errors, np.nan)
        for generation, brood in enumerate(self.run.broods):
            if brood.predicted is not None:
                predicted[self.members(generation)] = brood.predicted
        return predicted

    def members(self, generation: int) -> Indices:
        return np.arange(self._firsts[generation], self._firsts[generation + 1])

    def parents(self, number: int) -> list[int]:
        generation = self.generations[number]
        pair = self.run.broods[generation].parents[number - self._firsts[generation]]
        return [parent for parent in pair.tolist() if parent != NO_PARENT]

    def crossed(self, number: int) -> Genes | None:
        """A child after crossover and before mutation; None if it was not bred."""
        generation = self.generations[number]
        crossed = self.run.broods[generation].crossed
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

    def _starts(self) -> Indices:
        """The user's starts lead the first generation. Rows of a history may follow them."""
        starts = np.flatnonzero(self.origins == Origin.START)
        if self.run.hints is None:
            return starts
        logged = {row.tobytes() for row in self.run.hints.candidates}
        given = [
            not each or self.archive.candidates[each].tobytes() not in logged for each in starts
        ]
        return starts.compress(given)
