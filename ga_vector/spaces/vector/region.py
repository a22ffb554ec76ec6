"""Where a search may go, in its own coordinates: a box, cut by linear constraints."""

from dataclasses import dataclass, replace

import numpy as np

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.spaces.vector.box import Box


@dataclass(frozen=True)
class Region:
    """The points x of a box for which `lower <= rows @ x <= upper`. A limit may be infinite."""

    box: Box
    rows: Floats
    lower: Floats
    upper: Floats

    @classmethod
    def of(cls, box: Box) -> "Region":
        return cls(box, np.empty((0, len(box.low))), np.empty(0), np.empty(0))

    def around(self, centre: Floats, axes: Indices, scales: Floats) -> "Region":
        """The steps from a centre that move only some axes, each in units of its scale."""
        low, high = ((bound - centre)[axes] / scales for bound in (self.box.low, self.box.high))
        at = self.rows @ centre
        return Region(Box(low, high), self.rows[:, axes] * scales, self.lower - at, self.upper - at)

    def holding(self, still: Mask) -> "Region":
        """A region of steps, in which these axes do not move."""
        low, high = np.where(still, 0, [self.box.low, self.box.high])
        return replace(self, box=Box(low, high))

    def cut(self, row: Floats, upper: float) -> "Region":
        rows = np.vstack([self.rows, row])
        return Region(self.box, rows, np.append(self.lower, -np.inf), np.append(self.upper, upper))

    def shortened(self, steps: Floats) -> Floats:
        """Steps from a point of the region, clamped to its box and cut short at any inequality."""
        steps = self.box.clamp(steps)
        is_open = self.lower < self.upper
        along = steps @ self.rows[is_open].T
        limits = np.where(along > 0, self.upper[is_open], self.lower[is_open])
        shares = np.divide(limits, along, out=np.ones_like(along), where=along != 0)
        shortened: Floats = steps * np.clip(shares.min(axis=1, initial=1), 0, 1)[:, None]
        return shortened

    def basis(self) -> Floats:
        """Orthonormal columns that span the directions which no equality forbids."""
        free = self.box.width > 0
        equalities = self.rows[self.lower == self.upper]
        return np.eye(len(free))[:, free] @ _null_space(equalities[:, free])

    def least_squares(self, triangle: Floats, target: Floats) -> Floats:
        """The x of the region that minimises |triangle @ x − target|, for an invertible matrix.

        Its dual, a non-negative least squares, finds the active constraints (Lawson and Hanson,
        Solving Least Squares Problems, chapter 23). The solution on those is then exact.
        """
        from scipy.optimize import nnls

        size, inverse = len(target), np.linalg.inv(triangle)
        point: Floats = inverse @ target
        rows = np.vstack([np.eye(size), -np.eye(size), self.rows, -self.rows])
        limits = np.concatenate([self.box.high, -self.box.low, self.upper, -self.lower])
        excess = rows @ point - limits
        if not (excess > 0).any():
            return point
        normals = rows @ inverse
        lengths = np.linalg.norm(normals, axis=1)
        near = np.flatnonzero(np.isfinite(excess) & (lengths > 0))
        distances = excess[near] / lengths[near]
        dual = np.vstack([-normals[near].T / lengths[near], distances / distances.max(initial=0)])
        if not np.isfinite(dual).all():
            raise np.linalg.LinAlgError("the problem is not finite")
        active = near[nnls(dual, np.eye(size + 1)[-1], maxiter=30 * len(near))[0] > 0]

        point, free = np.zeros(size), self.box.width > 0
        point[~free] = self.box.low[~free]
        for bound in active[active < 2 * size]:
            point[bound % size], free[bound % size] = rows[bound].sum() * limits[bound], False
        cuts = active[active >= 2 * size]
        point[free] = np.linalg.lstsq(rows[cuts][:, free], limits[cuts] - rows[cuts] @ point)[0]
        moves = np.eye(size)[:, free] @ _null_space(rows[cuts][:, free])
        point += moves @ np.linalg.lstsq(triangle @ moves, target - triangle @ point, 1e-15)[0]
        return self.box.clamp(point)


def _null_space(rows: Floats) -> Floats:
    if not rows.size:
        return np.eye(rows.shape[1])
    directions: Floats = np.linalg.svd(rows)[2][np.linalg.matrix_rank(rows) :].T
    return directions
