"""Coordinates in which the cost is close to a round bowl."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ga_vector.core.arrays import Floats

# Beyond this, double precision cannot keep the weakest direction apart from the others.
WORST_CONDITION = 1e11


@dataclass(frozen=True)
class Metric:
    """A step in genes has coordinates `z = whitener @ step`, and costs about `½|z|²` levels."""

    whitener: Floats
    sizes: Floats
    """`sizes · step` is a second set of coordinates, which scales genes but does not mix them."""

    @classmethod
    def surveyed(cls, slopes: Floats, curvatures: Floats, has_floor: bool) -> "Metric":
        sizes = np.sqrt(2 * curvatures)
        # Genes that each explain much of one error must overlap, or together they would explain
        # more than all of it.
        shares = 0.98 * has_floor * slopes / (np.sqrt(2) * sizes)
        overlaps = np.outer(shares, shares)
        np.fill_diagonal(overlaps, 1)
        return cls(np.linalg.cholesky(overlaps).T * sizes, sizes)

    @cached_property
    def lengths(self) -> Floats:
        """The length of a unit step in each gene. Dividing by it makes the algebra well scaled."""
        lengths: Floats = np.linalg.norm(self.whitener, axis=0)
        return lengths

    @cached_property
    def inverse(self) -> Floats:
        inverse: Floats = np.linalg.inv(self.whitener / self.lengths) / self.lengths[:, None]
        return inverse

    @cached_property
    def unmixer(self) -> Floats:
        """From the first coordinates to the second."""
        return self.sizes[:, None] * self.inverse

    def whiten(self, steps: Floats) -> Floats:
        return steps @ self.whitener.T

    def stretched(self, directions: Floats, factors: Floats) -> "Metric":
        """The metric with its curvature along each of `directions` (columns) multiplied."""
        whitener = np.sqrt(factors)[:, None] * (directions.T @ self.whitener)
        stretched = Metric(whitener, self.sizes)
        condition = np.abs(stretched.lengths[:, None] * stretched.inverse).max()
        return stretched if condition < WORST_CONDITION else self

    def towards(self, curvatures: Floats, directions: Floats) -> "Metric":
        """One Newton step toward the roundest positive definite bowl that fits the answers.

        That bowl minimises `tr(H) − log det(H)`. Newton's method on the dual of that problem
        changes the inverse of H, and so cannot leave the positive definite cone (Boyd and
        Vandenberghe, Convex Optimization, chapters 5 and 10).
        """
        excess = curvatures - 1
        longest = min(0.95 / max(excess.max(), 1e-9), 10)
        lengths = longest * np.linspace(0.02, 1, 50) ** 2
        dual = np.log1p(-np.outer(lengths, excess)).sum(axis=1) + lengths * (excess @ curvatures)
        return self.stretched(directions, 1 / (1 - lengths[dual.argmax()] * excess))
