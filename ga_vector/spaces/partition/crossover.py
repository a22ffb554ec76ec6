"""Crossovers of `(pairs, size)` labels. The space renumbers their children."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes, Mask
from ga_vector.section import Section


class PartitionCrossover(Section):
    @abstractmethod
    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]: ...


class Alternate(PartitionCrossover):
    """Even positions from one parent and odd positions from the other."""

    kind: Literal["alternate"] = "alternate"

    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]:
        return _deal(np.arange(first.shape[1]) % 2 == 0, first, second)


class Matched(PartitionCrossover):
    """Pair off the parents' most alike pieces; then each item follows either parent.

    What both parents agree on survives, whatever numbers they gave to their pieces.
    """

    kind: Literal["matched"] = "matched"

    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]:
        renamed = np.array([_renamed(*pair) for pair in zip(second, first, strict=True)])
        return _deal(rng.random(first.shape) < 0.5, first, renamed)


def _renamed(labels: Genes, like: Genes) -> Genes:
    """The same partition, numbered so that as many items as possible have the label in `like`."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and settings import us

    pieces = 1 + int(max(labels.max(), like.max()))
    shared = np.zeros((pieces, pieces))
    np.add.at(shared, (labels, like), 1)
    names: Genes = linear_sum_assignment(shared, maximize=True)[1]
    return names[labels]


def _deal(from_first: Mask, first: Genes, second: Genes) -> tuple[Genes, Genes]:
    return np.where(from_first, first, second), np.where(from_first, second, first)
