"""Crossovers of `(pairs, genes)` parents. The space clamps their children to the bounds."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats
from ga_vector.section import NonNegative, Section


class VectorCrossover(Section):
    @abstractmethod
    def cross(self, rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]: ...


class Sbx(VectorCrossover):
    """Simulated binary crossover (Deb and Agrawal, 1995)."""

    kind: Literal["sbx"] = "sbx"
    eta: NonNegative = 3
    """The distribution index: the larger, the nearer children stay to their parents."""
    spread: Literal["pair", "gene"] = "pair"
    """Draw one spread factor for a pair, which follows narrow valleys, or one for each gene."""

    def cross(self, rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        draws = rng.random(first.shape if self.spread == "gene" else (len(first), 1))
        base = np.where(draws <= 0.5, 2 * draws, 0.5 / (1 - draws))
        return _spread(first, second, base ** (1 / (self.eta + 1)))


class Blend(VectorCrossover):
    """Two mirrored points between the parents, which then swap tails."""

    kind: Literal["blend"] = "blend"

    def cross(self, rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        return _swap_tails(rng, *_spread(first, second, rng.random((len(first), 1))))


class SinglePoint(VectorCrossover):
    """The parents swap the genes after a random point."""

    kind: Literal["single-point"] = "single-point"

    def cross(self, rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        return _swap_tails(rng, first, second)


def _spread(first: Floats, second: Floats, factor: Floats) -> tuple[Floats, Floats]:
    # ½((1 ± β)p₁ + (1 ∓ β)p₂), arranged so that equal parents give exactly themselves.
    shift = (1 - factor) / 2 * (second - first)
    return first + shift, second - shift


def _swap_tails(rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    pairs, genes = first.shape
    head = np.arange(genes) < rng.integers(1, max(genes, 2), (pairs, 1))
    return np.where(head, first, second), np.where(head, second, first)
