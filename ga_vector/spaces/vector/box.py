"""The bounds of a vector's genes."""

from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats, Mask

MAX_BOUND = 1e100
"""No limit. A step across the widest bounds can be squared and summed without overflow."""


@dataclass(frozen=True)
class Box:
    low: Floats
    high: Floats

    @property
    def width(self) -> Floats:
        return self.high - self.low

    @property
    def is_open(self) -> Mask:
        """Which genes have no limit on one side or both."""
        is_open: Mask = np.maximum(-self.low, self.high) >= MAX_BOUND
        return is_open

    @property
    def middle(self) -> Floats:
        """For an open gene, 0 or else a little way in from its only bound."""
        nearest = self.clamp(np.zeros(len(self.low)))
        return np.where(self.is_open, self.clamp(2 * nearest), self.low + self.width / 2)

    def unlimited(self) -> tuple[Floats, Floats]:
        """The bounds, with an infinity where there is no limit."""
        low, high = self.low, self.high
        return np.where(low > -MAX_BOUND, low, -np.inf), np.where(high < MAX_BOUND, high, np.inf)

    def holds(self, vectors: Floats) -> Mask:
        """Which genes are within their bounds."""
        return (self.low <= vectors) & (vectors <= self.high)

    def clamp(self, vectors: Floats) -> Floats:
        # Adding zero turns -0.0 into 0.0, so that equal vectors have equal bytes.
        return np.clip(vectors, self.low, self.high) + 0.0
