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

        Until a guide has measured them, we know a parameter's range, or else the starts' size.
        """
        if self.measured_scales is not None:
            return self.measured_scales
        box = self.encoding.box
        if self.encoding.is_named:
            return box.width / 2
        sizes = np.abs(self.starts).max(axis=0)
        if not sizes.any():
            return np.where(box.is_open, 1.0, box.width / 10)
        return np.asarray(np.where(sizes > 0, sizes, np.median(sizes[sizes > 0])))

    def scaled(self, scales: Floats) -> "VectorSpace":
        return replace(self, measured_scales=scales)

    def repair(self, candidates: Floats) -> Floats:
        encoding = self.encoding
        mended = encoding.decode(encoding.encode(candidates))
        return np.where(encoding.holds(candidates)[:, None], candidates + 0.0, mended)

    def keys(self, candidates: Floats) -> Floats:
        return self.encoding.keys(candidates)

    def seed(self, rng: Generator, count: int) -> Floats:
        return self.mutate(rng, self.starts[rng.integers(len(self.starts), size=count)])

    def random(self, rng: Generator, count: int) -> Floats:
        return self.encoding.sample(rng, count)

    def cross(self, rng: Generator, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        encode, decode = self.encoding.encode, self.encoding.decode
        one, other = self.crossover.cross(rng, encode(first), encode(second))
        return decode(one, first), decode(other, second)

    def mutate(self, rng: Generator, children: Floats) -> Floats:
        encoding = self.encoding
        before = encoding.encode(children)
        points = self.mutation.mutate(rng, before, encoding.box, self.scales)
        if self.measured_scales is None and encoding.grains.any():
            points = self._stepped(rng, before, points - before)
        return encoding.decode(points, children)

    def _stepped(self, rng: Generator, before: Floats, moves: Floats) -> Floats:
        """Rounding would undo most mutations: an integer takes a whole step, and a choice flips."""
        encoding = self.encoding
        points: Floats = before + np.sign(moves) * np.maximum(np.abs(moves), encoding.grains)
        for span in encoding.choices.values():
            others, flips = span.stop - span.start, moves[:, [span.start]] != 0
            drawn = rng.integers(others, size=(len(before), 1)) == np.arange(others)
            # To draw the present choice's own coordinate is to go to the first choice.
            points[:, span] = np.where(flips, drawn * (1 - before[:, span]), before[:, span])
        return points
