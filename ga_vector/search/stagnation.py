"""A strategy for spaces whose breeding is slow and whose answers are free, such as tours."""

from dataclasses import dataclass, replace

from numpy.random import Generator

from ga_vector.core.batch import Batch
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.search.genetic.algorithm import GeneticAlgorithm
from ga_vector.spaces.base import Space


@dataclass(frozen=True)
class UntilStagnation:
    """Breeds each generation only once, so that it ends on time, and stops when gains dry up."""

    genetic: GeneticAlgorithm
    patience: int
    """How many trials in a row must fail to beat the best."""
    earliest: int
    """The first generation that may stop."""
    quick: Space
    """Breeds the generation whose children were all repeats."""

    def propose(self, trials: Trials, count: int, rng: Generator) -> Batch | Stop:
        genetic = self.genetic
        if trials.lowest is None:
            return genetic.propose(trials, count, rng)
        if len(trials.generations) >= self.earliest and trials.without_gain > self.patience:
            return Stop.CONVERGED
        breeder = genetic.breeder(trials, rng)
        return (
            replace(breeder, redraws=0).offspring(genetic.size)
            or replace(breeder, space=self.quick).offspring(genetic.size)
            or genetic.propose(trials, count, rng)
        )
