"""Crossovers of `(pairs, size)` orders. A child keeps a window of one parent where it is."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes, Mask
from ga_vector.section import Section
from ga_vector.spaces.permutation.windows import windows


class PermutationCrossover(Section):
    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]:
        start, end = windows(rng, *first.shape)
        places = np.arange(first.shape[1])
        kept = (start <= places) & (places <= end)
        return self.fill(rng, first, second, kept), self.fill(rng, second, first, kept)

    @abstractmethod
    def fill(self, rng: Generator, keeper: Genes, donor: Genes, kept: Mask) -> Genes:
        """Children with the keeper's items in the kept places, and the rest from the donor."""


class Pmx(PermutationCrossover):
    """Partially mapped crossover (Goldberg and Lingle, 1985): items keep their places."""

    kind: Literal["pmx"] = "pmx"

    def fill(self, rng: Generator, keeper: Genes, donor: Genes, kept: Mask) -> Genes:
        # An item that the window already holds gives way to the one that it displaced there.
        stand_ins = np.empty_like(keeper)
        np.put_along_axis(stand_ins, keeper, np.where(kept, donor, keeper), axis=1)
        for _ in range(keeper.shape[1].bit_length()):  # follow chains, twice as far each time
            stand_ins = np.take_along_axis(stand_ins, stand_ins, axis=1)
        return np.where(kept, keeper, np.take_along_axis(stand_ins, donor, axis=1))


class OrderCrossover(PermutationCrossover):
    """Order crossover (Davis, 1985): the other items come in the other parent's order."""

    kind: Literal["order"] = "order"

    def fill(self, rng: Generator, keeper: Genes, donor: Genes, kept: Mask) -> Genes:
        held = np.empty_like(kept)
        np.put_along_axis(held, keeper, kept, axis=1)
        children = keeper.copy()
        children[~kept] = donor[~np.take_along_axis(held, donor, axis=1)]
        return children


class PmxOrOrder(PermutationCrossover):
    """PMX or order crossover, at even odds."""

    kind: Literal["pmx-or-order"] = "pmx-or-order"

    def fill(self, rng: Generator, keeper: Genes, donor: Genes, kept: Mask) -> Genes:
        mapped, ordered = (way.fill(rng, keeper, donor, kept) for way in (Pmx(), OrderCrossover()))
        return np.where(rng.random((len(kept), 1)) < 0.5, mapped, ordered)
