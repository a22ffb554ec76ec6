"""One generation's means of making candidates that the run has not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes, Indices
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.trials import Trials
from ga_vector.search.genetic.selection import Selection
from ga_vector.spaces.base import Space

# Rounds of drawing again in place of repeats, before a batch is left short.
REDRAWS = 8
# A space counts as used up when this many random draws for each known candidate are all repeats,
# or as many as fit in this many genes.
LAST_RESORT_DRAWS, LAST_RESORT_GENES = 1000, 1_000_000


@dataclass(frozen=True)
class Breeder:
    trials: Trials
    space: Space
    selection: Selection
    population: Indices
    """The survivors so far, best first."""
    size: int
    """How many members a full population has."""
    rng: Generator
    redraws: int = REDRAWS

    def founders(self, given: Genes) -> Batch:
        """The first population: all that were given, and seeds in the places left."""
        candidates = given = given[self.trials.fresh(given)]
        for _ in range(self.redraws):
            if len(candidates) >= self.size:
                break
            seeds = self.space.seed(self.rng, self.size - len(candidates))
            candidates = np.concatenate([candidates, seeds])
            candidates = candidates[self.trials.fresh(candidates)]
        origins = [Origin.START] * len(given) + [Origin.SEED] * (len(candidates) - len(given))
        seeded = Batch.of("seeding the population", candidates, Origin.SEED)
        return Batch(seeded.activity, candidates, origins, seeded.parents)

    def offspring(self, count: int) -> Batch:
        """Up to `count` children of the population, by selection, crossover and mutation."""
        batch = self._breed(count)
        rows = self.trials.fresh(batch[0])
        for _ in range(self.redraws):
            if len(rows) >= count:
                break
            more = self._breed(count - len(rows))
            batch = [np.concatenate([old[rows], new]) for old, new in zip(batch, more, strict=True)]
            rows = self.trials.fresh(batch[0])
        return _bred(*(part[rows[:count]] for part in batch))

    def litter(self, count: int) -> Batch:
        """As `offspring`, but repeats are left in, for a guide that keeps only a few anyway."""
        return _bred(*self._breed(count))

    def immigrants(self) -> Batch:
        """Random candidates; none once the space is used up."""
        candidates = self.space.random(self.rng, self.size)
        if not len(self.trials.fresh(candidates)):
            draws = LAST_RESORT_DRAWS * len(self.trials), LAST_RESORT_GENES // candidates.shape[1]
            candidates = self.space.random(self.rng, 1 + min(draws))
        rows = self.trials.fresh(candidates)[: self.size]
        return Batch.of("sampling at random", candidates[rows], Origin.RANDOM)

    def _breed(self, count: int) -> list[Genes]:
        """Children, their parents' ids, and the children before mutation. Twins adjoin."""
        pairs = (count + 1) // 2
        places = self.selection.select(self.rng, self.trials.costs[self.population], 2 * pairs)
        couples = self.population[places].reshape(pairs, 2)
        first, second = self.trials.candidates[couples.T]
        twins = np.stack(self.space.cross(self.rng, first, second), axis=1)
        crossed = twins.reshape(2 * pairs, -1)
        parents = np.stack([couples, couples[:, ::-1]], axis=1).reshape(-1, 2)
        return [self.space.mutate(self.rng, crossed), parents, crossed]


def _bred(children: Genes, parents: Indices, crossed: Genes) -> Batch:
    return Batch("breeding", children, [Origin.OFFSPRING] * len(children), parents, crossed)
