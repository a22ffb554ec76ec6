"""Between the user's genes and the coordinates in which the search moves."""

from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.region import Region


@dataclass(frozen=True)
class Encoding:
    """Arrays have a row for each candidate or point."""

    bounds: Box
    """Of the genes."""

    @property
    def box(self) -> Box:
        """Of the coordinates."""
        return self.bounds

    @property
    def is_plain(self) -> bool:
        """Whether the coordinates are the genes themselves."""
        return True

    @property
    def grains(self) -> Floats:
        """For each coordinate, the shortest step that surely changes a candidate; 0 if any does."""
        return np.zeros(len(self.box.low))

    def encode(self, candidates: Floats) -> Floats:
        return candidates

    def decode(self, points: Floats) -> Floats:
        """The nearest candidates that keep every bound and constraint."""
        return self.bounds.clamp(points)

    def region(self, point: Floats) -> Region:
        """The valid points, with any constraint that is curved in them linearised at this one."""
        return Region.of(self.box)
