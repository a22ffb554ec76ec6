"""Mutations of `(count, genes)` vectors. The space clamps their results to the bounds."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats
from ga_vector.section import Positive, Probability, Section
from ga_vector.spaces.vector.box import Box


class VectorMutation(Section):
    @abstractmethod
    def mutate(self, rng: Generator, vectors: Floats, box: Box, scales: Floats) -> Floats: ...


class Gaussian(VectorMutation):
    """Normal noise in units of each gene's scale: measured by the guide, else the start's size."""

    kind: Literal["gaussian"] = "gaussian"
    rate: Probability = 0.3
    """The chance that a gene mutates or, under the guide, one of its model's principal axes."""
    size: Positive = 1
    """The largest standard deviation, in scales. Each child draws one up to 100 times smaller."""

    def mutate(self, rng: Generator, vectors: Floats, box: Box, scales: Floats) -> Floats:
        sizes = self.size * 10 ** rng.uniform(-2, 0, (len(vectors), 1))
        shape = len(vectors), scales.shape[-1]
        draws = sizes * rng.standard_normal(shape) * (rng.random(shape) < self.rate)
        return vectors + (draws * scales if scales.ndim == 1 else draws @ scales.T)


class Multiplicative(VectorMutation):
    """Multiply a gene by a factor near 1. One that would leave its bounds is drawn from ±1."""

    kind: Literal["multiplicative"] = "multiplicative"
    rate: Probability = 4 / 11
    """The chance that a gene mutates."""
    size: Positive = 0.05
    """The factor is within 1 ± size. A zero gene is drawn from ± size."""

    def mutate(self, rng: Generator, vectors: Floats, box: Box, scales: Floats) -> Floats:
        change = rng.uniform(-self.size, self.size, vectors.shape)
        moved = np.where(vectors == 0, change, vectors * (1 + change))
        moved = np.where(box.holds(moved), moved, rng.uniform(-1, 1, vectors.shape))
        return np.where(rng.random(vectors.shape) < self.rate, moved, vectors)


class Proportional(VectorMutation):
    """Add or take a fraction of the gene. A zero gene moves by a fraction of the vector's mean."""

    kind: Literal["proportional"] = "proportional"
    rate: tuple[Probability, Probability] = (0.4, 0.8)
    """Each child draws its genes' chance of mutating from this range."""
    size: tuple[Positive, Positive] = (0.001, 0.1)
    """The range of the fraction."""

    def mutate(self, rng: Generator, vectors: Floats, box: Box, scales: Floats) -> Floats:
        mean = vectors.mean(axis=1, keepdims=True)
        sizes = scales if scales.ndim == 1 else np.linalg.norm(scales, axis=1)
        unit = np.where(vectors != 0, vectors, np.where(mean != 0, mean, sizes))
        fraction = rng.uniform(min(self.size), max(self.size), vectors.shape)
        moved = vectors + rng.choice([-1.0, 1.0], vectors.shape) * fraction * unit
        rates = rng.uniform(min(self.rate), max(self.rate), (len(vectors), 1))
        return np.where(rng.random(vectors.shape) < rates, moved, vectors)
