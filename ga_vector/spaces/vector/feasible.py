"""The candidates that keep some linear constraints, in the genes' own units."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Mask
from ga_vector.spaces.vector import interior
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.projection import MARGIN, ROUNDING, TOLERANCE, excess, keeps, projected
from ga_vector.spaces.vector.region import Region

STIFFNESS = 1e-3
"""An integer's scale beside a real's in a projection, so that the reals give way first."""
OPEN_REACH = 10
"""How many scales from the middle a gene with no limit is sampled."""
MANY_DRAWS = 1000
"""So many are drawn to find the last points of a grid, which a walk seldom reaches."""
BLUR, SURE_BITS = 10 * MARGIN, 28
"""Two ways to one point of an edge agree within this share of its size, and in so many bits."""


class Feasible:
    """Raises `EmptyRegion` if there are none. It is given only the constrained genes."""

    def __init__(self, region: Region, is_integer: Mask, is_log: Mask, starts: Floats) -> None:
        box = interior.tightened(region, is_integer)
        # A bound that was worked out may be off by a rounding, which must not shut a start out.
        ends = np.vstack([box.low, box.high, starts])
        box = Box(ends.min(axis=0), ends.max(axis=0))
        origin = box.middle
        origin[is_log] = np.sqrt(box.low[is_log] * box.high[is_log])
        scales = np.where(box.is_open, np.maximum(1, np.abs(origin)), 2 * (origin - box.low))
        self._scales = np.where(scales > 0, scales, np.abs(origin) + (origin == 0))
        self._is_integer, self._is_log = is_integer, is_log
        # A start or a log scale may show that a gene matters far below its constraint's rounding.
        least = np.abs(starts).min(axis=0, where=starts != 0, initial=np.inf)
        self._negligible = np.where(is_log, 0, least / 2**SURE_BITS)
        self._margins = np.where(region.rows[:, ~is_integer].any(axis=1), MARGIN, 0.0)

        self.region, self._centre, depth = interior.deepest(
            replace(region, box=box), origin, self._scales
        )
        inner = interior.shrunk(self.region, self._scales * depth / 2)
        nearest = projected(inner, origin[None], self._scales[None], self._margins)
        if keeps(self.region, nearest)[0] and box.holds(nearest).all():
            self._centre = nearest[0]
        self.middle = self._middle()
        """A valid candidate, well inside if there is room."""
        self._given = np.unique(np.vstack([region.box.low, region.box.high, starts, self.middle]))

    def is_safe(self, candidates: Floats) -> Mask:
        """Which keep the constraints, and the inequalities however their terms are added up.

        Only numbers that a person could have written may lie on an inequality's very edge.
        """
        region, shares = self.region, excess(self.region, candidates)
        is_safe: Mask = np.all(shares <= TOLERANCE, axis=1)
        on_edge = (shares > -ROUNDING) & (region.lower < region.upper)
        rows = np.flatnonzero(is_safe & on_edge.any(axis=1))
        genes = candidates[rows]
        is_written = (np.round(genes, 6) == genes) | np.isin(genes, self._given)
        is_safe[rows] = ~np.any(on_edge[rows] & (~is_written @ (region.rows != 0).T), axis=1)
        return is_safe

    def blurred(self, candidates: Floats) -> Floats:
        """With fewer digits in the genes of any constraint on whose edge they lie."""
        rows, sizes = np.abs(self.region.rows), np.abs(candidates)
        on_edge = excess(self.region, candidates) > -BLUR
        inverse = np.divide(1, rows, out=np.zeros_like(rows), where=rows > 0)
        slack = BLUR * (on_edge * (sizes @ rows.T)) @ inverse
        is_zero = sizes <= np.minimum(slack, self._negligible)
        fractions, exponents = np.frexp(np.where(is_zero, 0.0, candidates))
        short = np.ldexp(np.round(fractions * 2**SURE_BITS), exponents - SURE_BITS)
        return np.where(slack > 0, short, candidates)

    def mended(self, points: Floats) -> Floats:
        """Near points that keep the constraints. With integers, a few may still not."""
        region, box = self.region, self.region.box
        scales = np.where(self._is_log, box.clamp(points), self._scales)
        scales = scales * np.where(self._is_integer, STIFFNESS, 1)
        points = projected(region, points, scales, self._margins)
        if (lost := ~keeps(region, points)).any():
            steps = interior.along_equalities(region, points[lost] - self._centre, self._scales)
            shares = interior.reach(region, np.broadcast_to(self._centre, steps.shape), steps)
            points[lost] = box.clamp(self._centre + steps * np.minimum(1, (1 - 1e-6) * shares))
        # Integers are rounded one at a time, and the genes that are left make up for each.
        for gene in np.flatnonzero(self._is_integer):
            before, rows = points.copy(), np.arange(len(points))
            nearer, scales[:, gene] = np.round(points[:, gene]), 0
            for whole in nearer, nearer + np.sign(before[:, gene] - nearer):
                before[:, gene] = whole
                points[rows] = projected(region, before[rows], scales[rows], self._margins)
                rows = rows[~keeps(region, points[rows])]
        return points

    def spread(self, rng: Generator, draws: Floats) -> Floats:
        """Draws from the box, with an even sample of the region for those that are outside it."""
        box, reach = self.region.box, OPEN_REACH * self._scales
        lost = ~keeps(self.region, draws) | box.is_open.any()
        if self._is_integer.all() and len(draws) > MANY_DRAWS:
            return draws
        near = np.where(
            box.is_open, [self._centre - reach, self._centre + reach], [box.low, box.high]
        )
        region, draws = replace(self.region, box=Box(*box.clamp(near))), draws.copy()
        draws[lost] = interior.walked(
            region, rng, np.tile(self._centre, (lost.sum(), 1)), self._scales
        )
        return draws

    def _middle(self) -> Floats:
        middle = self.mended(self._centre[None])
        if self._is_integer.any() and not keeps(self.region, middle)[0]:
            whole = interior.nearest_whole(
                self.region, self._centre, self._scales, self._is_integer
            )
            middle = self.mended(whole[None])
        if not keeps(self.region, middle)[0]:
            raise interior.EmptyRegion
        return np.asarray(middle[0])
