"""What a region's constraints imply: tighter bounds, a point well inside, and an even sample."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Mask
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.projection import TOLERANCE
from ga_vector.spaces.vector.region import Region

TIGHTENINGS, WALK_STEPS, MOST_NODES = 3, 100, 10_000


class EmptyRegion(Exception):
    """No point keeps every bound and constraint."""


def tightened(region: Region, is_integer: Mask) -> Box:
    """The bounds that each row leaves a gene, given the others': `sum == 1` caps weights at 1."""
    box, (rows, limits) = region.box, _one_sided(region)
    for _ in range(TIGHTENINGS):
        low, high = box.unlimited()
        least = rows * np.where(rows > 0, low, np.where(rows < 0, high, 0))
        # Each gene's others are added from both ends, since a total less its own term may cancel.
        others = np.zeros_like(least)
        others[:, 1:] += np.cumsum(least, axis=1)[:, :-1]
        others[:, :-1] += np.cumsum(least[:, ::-1], axis=1)[:, -2::-1]
        ends = (limits[:, None] - others) / np.where(rows == 0, 1, rows)
        low = np.max(ends, axis=0, where=rows < 0, initial=-np.inf)
        high = np.min(ends, axis=0, where=rows > 0, initial=np.inf)
        low, high = box.clamp(low), box.clamp(high)
        low = np.where(is_integer, np.ceil(low - 1e-9), low)
        high = np.where(is_integer, np.floor(high + 1e-9), high)
        box = Box(np.minimum(low, high) + 0.0, high + 0.0)
    return box


def deepest(region: Region, origin: Floats, scales: Floats) -> tuple[Region, Floats, float]:
    """The centre of the largest ball inside (Chebyshev's), and its radius in scales, at most ½.

    In the region that comes with them, an inequality that leaves no room is an equality.
    """
    from scipy.optimize import linprog

    size, (low, high) = len(origin), region.box.unlimited()
    lengths = np.linalg.norm(region.rows * scales, axis=1)
    rows = np.vstack([region.rows * scales / lengths[:, None], np.eye(size)])
    at = region.rows @ origin
    lower = np.append((region.lower - at) / lengths, (low - origin) / scales)
    upper = np.append((region.upper - at) / lengths, (high - origin) / scales)
    sides, limits = np.vstack([rows, -rows]), np.append(upper, -lower)
    used, is_tight = np.isfinite(limits), np.tile(lower == upper, 2)
    while True:
        found = linprog(
            np.append(np.zeros(size), -1),
            np.column_stack([sides, ~is_tight])[used],
            limits[used],
            bounds=[(None, None)] * size + [(0, 0.5)],
        )
        if not found.success:
            raise EmptyRegion
        # With no room, the limits that have a price are met by every point of the region.
        is_priced = np.zeros_like(used)
        is_priced[used] = found.ineqlin.marginals < -1e-9
        if found.x[-1] > TOLERANCE or not (is_priced & ~is_tight).any():
            break
        is_tight |= is_priced
    at_upper, at_lower = is_tight.reshape(2, -1)[:, : len(at)]
    lower = np.where(at_upper, region.upper, region.lower)
    upper = np.where(at_lower, region.lower, region.upper)
    point = region.box.clamp(origin + scales * found.x[:-1])
    return replace(region, lower=lower, upper=upper), point, float(found.x[-1])


def shrunk(region: Region, depths: Floats) -> Region:
    """Less a border of these depths along each gene. Equalities stay as they are."""
    box, gaps = region.box, np.linalg.norm(region.rows * depths, axis=1)
    gaps, depths = gaps * (region.lower < region.upper), np.minimum(depths, box.width / 2)
    box = Box(box.low + depths, box.high - depths)
    return Region(box, region.rows, region.lower + gaps, region.upper - gaps)


def nearest_whole(region: Region, point: Floats, scales: Floats, is_integer: Mask) -> Floats:
    """The point of the region with whole integers that is nearest, by the sum of its moves."""
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    eye, zeros, (low, high) = sparse.eye(len(point)), np.zeros(len(point)), region.box.unlimited()
    found = milp(
        np.append(zeros, scales.min() / scales),
        integrality=np.append(is_integer, zeros),
        bounds=Bounds(np.append(low, zeros), np.append(high, zeros + np.inf)),
        constraints=[
            LinearConstraint(np.hstack([region.rows, 0 * region.rows]), region.lower, region.upper),
            LinearConstraint(sparse.bmat([[eye, -eye], [-eye, -eye]]), ub=np.append(point, -point)),
        ],
        options={"node_limit": MOST_NODES},
    )
    if found.x is None:
        raise EmptyRegion
    nearest: Floats = found.x[: len(point)]
    return np.where(is_integer, np.round(nearest), nearest)


def along_equalities(region: Region, steps: Floats, scales: Floats) -> Floats:
    """The part of each step that changes no equality, and no fixed gene."""
    free = region.box.width > 0
    rows, steps = region.rows[region.lower == region.upper] * scales * free, steps * free / scales
    along: Floats = (steps - steps @ rows.T @ np.linalg.pinv(rows).T) * scales
    return along


def reach(region: Region, points: Floats, steps: Floats) -> Floats:
    """How many times its step each point can go before it meets a bound or an inequality."""
    is_open = region.lower < region.upper
    rows, box = region.rows[is_open], region.box
    at, along = np.hstack([points, points @ rows.T]), np.hstack([steps, steps @ rows.T])
    lower = np.append(box.low, region.lower[is_open])
    upper = np.append(box.high, region.upper[is_open])
    rooms = np.where(along > 0, upper, lower) - at
    shares = np.divide(rooms, along, out=np.full_like(along, np.inf), where=along != 0)
    return np.asarray(np.clip(shares.min(axis=1, keepdims=True), 0, 1e100))


def walked(region: Region, rng: Generator, points: Floats, scales: Floats) -> Floats:
    """Points spread evenly, by hit-and-run (Smith, 1984) from these."""
    for _ in range(WALK_STEPS):
        steps = along_equalities(region, rng.standard_normal(points.shape) * scales, scales)
        back, forth = reach(region, points, -steps), reach(region, points, steps)
        points = region.box.clamp(points + rng.uniform(-back, forth) * steps)
    return points


def _one_sided(region: Region) -> tuple[Floats, Floats]:
    """As `rows @ x <= limits`."""
    rows, limits = np.vstack([region.rows, -region.rows]), np.append(region.upper, -region.lower)
    return rows[np.isfinite(limits)], limits[np.isfinite(limits)]
