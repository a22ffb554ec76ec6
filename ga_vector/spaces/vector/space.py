"""The vector space: bounds, starts and operators, put together."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats
from ga_vector.spaces.base import Space
from ga_vector.spaces.vector.crossover import VectorCrossover
from ga_vector.spaces.vector.encoding import Encoding
from ga_vector.spaces.vector.mutation import VectorMutation


@dataclass(frozen=True)
class VectorSpace(Space):
    """Its operators act on the encoding's coordinates."""

    encoding: Encoding
    starts: Floats
    crossover: VectorCrossover
    mutation: VectorMutation
    measured_scales: Floats | None = None

    @cached_property
    def scales(self) -> Floats:
        """A useful step for each coordinate, or a matrix whose columns are useful steps.

        Until a guide has measured them, the starts' size is all we know.
        """
        if self.measured_scales is not None:
            return self.measured_scales
        sizes = np.abs(self.encoding.encode(self.starts)).max(axis=0)
        typical = np.median(sizes[sizes > 0]) if sizes.any() else self.encoding.box.width / 10
        return np.where(sizes > 0, sizes, typical)

    def scaled(self, scales: Floats) -> "VectorSpace":
        return replace(self, measured_scales=scales)

    def repair(self, candidates: Floats) -> Floats:
        return self.encoding.decode(self.encoding.encode(candidates))

    def seed(self, rng: Generator, count: int) -> Floats:
        return self.mutate(rng, self.starts[rng.integers(len(self.starts), size=count)])

    def random(self, rng: Generator, count: int) -> Floats:
        box = self.encoding.box
        return self.encoding.decode(rng.uniform(box.low, box.high, (count, len(box.low))))

    def cross(self, rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        encode, decode = self.encoding.encode, self.encoding.decode
        one, other = self.crossover.cross(rng, encode(first), encode(second))
        return decode(one), decode(other)

    def mutate(self, rng: Generator, children: Floats) -> Floats:
        encoding = self.encoding
        points = self.mutation.mutate(rng, encoding.encode(children), encoding.box, self.scales)
        return encoding.decode(points)
