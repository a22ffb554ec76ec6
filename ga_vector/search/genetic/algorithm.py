"""The genetic algorithm as a strategy."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes, Indices
from ga_vector.core.batch import Batch, Hints
from ga_vector.core.trials import Trials
from ga_vector.search.genetic.breeding import Breeder
from ga_vector.search.genetic.selection import Selection
from ga_vector.search.genetic.survival import Survival
from ga_vector.spaces.base import Space


@dataclass(frozen=True)
class GeneticAlgorithm:
    space: Space
    size: int
    """How many members a full population has."""
    selection: Selection
    survival: Survival
    hints: Hints | None = None

    def propose(self, trials: Trials, count: int, rng: Generator) -> Batch:
        """A whole generation, whatever the count."""
        breeder = self.breeder(trials, rng)
        if len(breeder.population):
            batch = breeder.offspring(self.size) or breeder.immigrants()
        elif len(trials.proposed) < 2 * self.size:
            # Nothing is answered yet. Look beside the starts before looking anywhere else.
            batch = breeder.founders(self._given(trials)) or breeder.immigrants()
        else:
            batch = breeder.immigrants()
        return replace(batch, population=breeder.population)

    def breeder(self, trials: Trials, rng: Generator) -> Breeder:
        space = self.space.at(len(trials.generations))
        return Breeder(trials, space, self.selection, self.population(trials), self.size, rng)

    def population(self, trials: Trials) -> Indices:
        """The survivors so far, best first. A new epoch draws them from all the answers."""
        previous = trials.previous
        if previous is None or trials.firsts[trials.generations[-1]] < trials.epoch:
            return trials.ranked()[: self.size]
        parents, children = trials.ranked(previous.population), trials.ranked(trials.recent)
        return trials.ranked(self.survival.order(parents, children, trials.costs)[: self.size])

    def _given(self, trials: Trials) -> Genes:
        starts, hints = self.space.starts, self.hints
        if hints is None:
            return starts
        costs = trials.costs_of(hints.errors, hints.candidates)
        promising = np.argsort(costs, kind="stable")[: max(1, self.size - len(starts))]
        return np.concatenate([starts, self.space.repair(hints.candidates[promising])])
