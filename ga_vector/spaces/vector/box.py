"""The bounds of a vector's genes."""

from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats, Mask


@dataclass(frozen=True)
class Box:
    low: Floats
    high: Floats

    @property
    def width(self) -> Floats:
        return self.high - self.low

    def holds(self, vectors: Floats) -> Mask:
        """Which genes are within their bounds."""
        return (self.low <= vectors) & (vectors <= self.high)

    def clamp(self, vectors: Floats) -> Floats:
        # Adding zero turns -0.0 into 0.0, so that equal vectors have equal bytes.
        return np.clip(vectors, self.low, self.high) + 0.0
