"""What the search needs from a kind of genome."""

from abc import ABC, abstractmethod

from numpy.random import Generator

from ga_vector.core.arrays import Genes


class Space(ABC):
    """Every method takes and returns `(count, genes)` arrays of valid, canonical candidates.

    Canonical means that two candidates which are the same to the user have the same bytes, or
    else the same `keys`.
    """

    starts: Genes
    """The candidates that the user gave. There may be none."""

    @abstractmethod
    def seed(self, rng: Generator, count: int) -> Genes:
        """Candidates that fill the first population."""

    @abstractmethod
    def random(self, rng: Generator, count: int) -> Genes:
        """Candidates from anywhere in the space, for when breeding finds nothing new."""

    @abstractmethod
    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]:
        """Two children for each pair of parents."""

    @abstractmethod
    def mutate(self, rng: Generator, children: Genes) -> Genes:
        """Mutated copies."""

    def repair(self, candidates: Genes) -> Genes:
        """The nearest valid candidates to some that came from elsewhere."""
        return candidates

    def keys(self, candidates: Genes) -> Genes:
        """A row for each, the same for those that differ only by rounding."""
        return candidates

    def at(self, generation: int) -> "Space":
        """The space as it breeds in one generation, for operators that follow a schedule."""
        return self
