"""The vector space: bounds, starts and operators, put together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats
from ga_vector.spaces.base import Space
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.crossover import VectorCrossover
from ga_vector.spaces.vector.mutation import VectorMutation


@dataclass(frozen=True)
class VectorSpace(Space):
    box: Box
    starts: Floats
    crossover: VectorCrossover
    mutation: VectorMutation
    measured_scales: Floats | None = None

    @cached_property
    def scales(self) -> Floats:
        """A useful step for each gene. Until it is measured, the starts' size is all we know."""
        if self.measured_scales is not None:
            return self.measured_scales
        sizes = np.abs(self.starts).max(axis=0)
        typical = np.median(sizes[sizes > 0]) if sizes.any() else self.box.width / 10
        return np.where(sizes > 0, sizes, typical)

    def scaled(self, scales: Floats) -> "VectorSpace":
        return replace(self, measured_scales=scales)

    def repair(self, candidates: Floats) -> Floats:
        return self.box.clamp(candidates)

    def seed(self, rng: Generator, count: int) -> Floats:
        return self.mutate(rng, self.starts[rng.integers(len(self.starts), size=count)])

    def random(self, rng: Generator, count: int) -> Floats:
        shape = (count, len(self.box.low))
        return self.box.clamp(rng.uniform(self.box.low, self.box.high, shape))

    def cross(self, rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        one, other = self.crossover.cross(rng, first, second)
        return self.box.clamp(one), self.box.clamp(other)

    def mutate(self, rng: Generator, children: Floats) -> Floats:
        return self.box.clamp(self.mutation.mutate(rng, children, self.box, self.scales))
