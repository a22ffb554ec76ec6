"""Mutations of `(count, size)` orders. Each rearranges one random stretch."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes, Indices
from ga_vector.section import Count, Probability, Section
from ga_vector.spaces.permutation.windows import windows


class PermutationMutation(Section):
    rate: Probability = 0.7
    """The chance that a child mutates."""

    def mutate(self, rng: Generator, orders: Genes) -> Genes:
        start, end = windows(rng, *orders.shape)
        places = np.arange(orders.shape[1])
        moving = (start <= places) & (places <= end) & (rng.random(start.shape) < self.rate)
        sources = start + self.sources(rng, places - start, end - start)
        return np.take_along_axis(orders, np.where(moving, sources, places), axis=1)

    @abstractmethod
    def sources(self, rng: Generator, places: Indices, last: Indices) -> Indices:
        """Where each place of a stretch, numbered 0 to `last`, gets its item from."""


class Swap(PermutationMutation):
    """Two items change places."""

    kind: Literal["swap"] = "swap"

    def sources(self, rng: Generator, places: Indices, last: Indices) -> Indices:
        return np.where((places == 0) | (places == last), last - places, places)


class Window(PermutationMutation):
    """A few adjoining items move elsewhere together."""

    kind: Literal["window"] = "window"
    longest: Count = 3
    """The most items that move."""

    def sources(self, rng: Generator, places: Indices, last: Indices) -> Indices:
        moved = rng.integers(1, np.clip(last, 1, min(self.longest, places.size)), endpoint=True)
        shifted: Indices = (places + rng.choice([-1, 1], last.shape) * moved) % (last + 1)
        return shifted


class Inversion(PermutationMutation):
    """A stretch is reversed."""

    kind: Literal["inversion"] = "inversion"

    def sources(self, rng: Generator, places: Indices, last: Indices) -> Indices:
        return last - places


class Rearrange(PermutationMutation):
    """A swap, a window move or an inversion, at even odds."""

    kind: Literal["rearrange"] = "rearrange"
    twice: Probability = 0.3
    """The chance of a second mutation, which can leave a local optimum."""

    def mutate(self, rng: Generator, orders: Genes) -> Genes:
        once = super().mutate(rng, orders)
        return np.where(rng.random((len(orders), 1)) < self.twice, super().mutate(rng, once), once)

    def sources(self, rng: Generator, places: Indices, last: Indices) -> Indices:
        ways = [way.sources(rng, places, last) for way in (Swap(), Window(), Inversion())]
        chosen: Indices = np.choose(rng.integers(len(ways), size=last.shape), ways)
        return chosen
