"""The partition space: a limit on the pieces and operators, put together."""

from dataclasses import dataclass

from numpy.random import Generator

from ga_vector.core.arrays import Genes
from ga_vector.spaces.base import Space
from ga_vector.spaces.partition.crossover import PartitionCrossover
from ga_vector.spaces.partition.labels import canonical
from ga_vector.spaces.partition.mutation import PartitionMutation


@dataclass(frozen=True)
class PartitionSpace(Space):
    starts: Genes
    pieces: int
    """The most that a partition may have."""
    crossover: PartitionCrossover
    mutation: PartitionMutation

    def seed(self, rng: Generator, count: int) -> Genes:
        return self._scattered(rng, count, self.pieces)

    def random(self, rng: Generator, count: int) -> Genes:
        # With every label on offer, partitions into few pieces would almost never come up.
        return self._scattered(rng, count, rng.integers(self.pieces, size=(count, 1)) + 1)

    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]:
        one, other = self.crossover.cross(rng, first, second)
        return canonical(one, self.pieces), canonical(other, self.pieces)

    def mutate(self, rng: Generator, children: Genes) -> Genes:
        return canonical(self.mutation.mutate(rng, children, self.pieces), self.pieces)

    def _scattered(self, rng: Generator, count: int, labels: Genes | int) -> Genes:
        return canonical(rng.integers(labels, size=(count, self.starts.shape[1])), self.pieces)
