"""The permutation space: a size and operators, put together."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes
from ga_vector.spaces.base import Space
from ga_vector.spaces.permutation.crossover import PermutationCrossover
from ga_vector.spaces.permutation.mutation import PermutationMutation


def shuffled(rng: Generator, count: int, size: int) -> Genes:
    """Random orders, in the smallest type of integer that holds them."""
    items = np.arange(size, dtype=np.min_scalar_type(size - 1))
    return rng.permuted(np.tile(items, (count, 1)), axis=1)


@dataclass(frozen=True)
class PermutationSpace(Space):
    starts: Genes
    crossover: PermutationCrossover
    mutation: PermutationMutation

    def seed(self, rng: Generator, count: int) -> Genes:
        return self.random(rng, count)

    def random(self, rng: Generator, count: int) -> Genes:
        return shuffled(rng, count, self.starts.shape[1])

    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]:
        return self.crossover.cross(rng, first, second)

    def mutate(self, rng: Generator, children: Genes) -> Genes:
        return self.mutation.mutate(rng, children)
