"""Whether many points keep a region's constraints, and the way back in for those that do not."""

import numpy as np

from ga_vector.core.arrays import Floats, Mask
from ga_vector.spaces.vector.region import Region

# These are shares of a constraint's size: the sum of its terms, without their signs.
TOLERANCE = 1e-12
"""A constraint that is missed by no more is kept."""
MARGIN = 4e-12
"""A projection ends this far inside an inequality, so that later rounding cannot undo it."""
ROUNDING = 1e-14
"""What the order in which the terms are added can change."""
STUCK = 1e-7

ROUNDS, RIDGE = 40, 1e-12
CHUNK = 2_000_000
"""The most numbers in one array of systems."""


def excess(region: Region, points: Floats) -> Floats:
    """`(points, rows)`: by what share of its size each constraint is broken; below 0 inside."""
    values, sizes = points @ region.rows.T, np.abs(points) @ np.abs(region.rows).T
    over = np.maximum(region.lower - values, values - region.upper)
    shares: Floats = over / np.maximum(sizes, np.abs(over) + 1e-300)
    return shares


def keeps(region: Region, points: Floats) -> Mask:
    kept: Mask = np.all(excess(region, points) <= TOLERANCE, axis=1)
    return kept


def projected(region: Region, points: Floats, scales: Floats, margins: Floats) -> Floats:
    """Near points that keep the box, and the rows too where that is found to be possible.

    Each gene moves in units of its scale, `(points, genes)`, and not at all if that is 0.
    `margins` has a share for each row.
    """
    count = 1 + points.size * len(region.rows) // CHUNK + len(points) * len(margins) ** 2 // CHUNK
    chunks = zip(np.array_split(points, count), np.array_split(scales**2, count), strict=True)
    return np.vstack([_projected(region, *chunk, margins) for chunk in chunks])


def _projected(region: Region, points: Floats, weights: Floats, margins: Floats) -> Floats:
    """An active set that only grows, by pegging genes to their bounds (Bitran and Hax, 1981).

    That is exact for one row. With more it may hold too much, and then begins again from there.
    """
    rows, result = region.rows, points.copy()
    left, free = np.arange(len(points)), np.ones(points.shape, bool)
    active, has_hit = np.zeros((len(points), len(rows)), bool), np.ones(len(points), bool)
    for _ in range(ROUNDS):
        now = result[left]
        values, sizes = now @ rows.T, np.abs(now) @ np.abs(rows).T
        gaps = np.minimum(margins * sizes, (region.upper - region.lower) / 2)
        misses = values - np.clip(values, region.lower + gaps, region.upper - gaps)
        is_off = np.abs(misses) > ROUNDING * sizes + gaps / 2
        is_stuck = ~has_hit & np.any(active & (np.abs(misses) > STUCK * sizes), axis=1)
        free[is_stuck], active[is_stuck] = True, False
        goes_on = is_off.any(axis=1) | ~region.box.holds(now).all(axis=1)
        if not goes_on.any():
            break
        left, now, free, misses = left[goes_on], now[goes_on], free[goes_on], misses[goes_on]
        active = (active | is_off | (region.lower == region.upper))[goes_on]
        normals = _normals(rows, active, weights[left] * free, misses)
        moves = weights[left] * free * normals
        # No share of its size can say that a sum is near 0, so what should be 0 is made so.
        moved = np.where(np.abs(now - moves) < 1e3 * RIDGE * np.abs(moves), 0, now - moves)
        # Of genes that overshoot in opposite senses, only the heavier side is sure to stay out.
        pulls = (region.box.clamp(moved) - moved) * normals
        is_sure = pulls * np.sign(pulls.sum(axis=1, keepdims=True)) >= 0
        result[left] = np.where(is_sure, region.box.clamp(moved), moved)
        has_hit = np.any(result[left] != moved, axis=1)
        may_move = np.any(result[left] != now, axis=1) | has_hit | ~free.all(axis=1)
        free &= result[left] == moved
        left, free, active, has_hit = (each[may_move] for each in (left, free, active, has_hit))
    return region.box.clamp(result)


def _normals(rows: Floats, active: Mask, weights: Floats, misses: Floats) -> Floats:
    """For each point, times its weights: the shortest move that mends its active rows."""
    systems = (rows * weights[:, None]) @ rows.T
    lengths = np.sqrt(np.einsum("prr->pr", systems))
    units = np.divide(1, lengths, out=np.zeros_like(lengths), where=active & (lengths > 0))
    systems = systems * units[:, None] * units[:, :, None] + RIDGE * np.eye(len(rows))
    multipliers = units * np.linalg.solve(systems, (units * misses)[..., None])[..., 0]
    normals: Floats = multipliers @ rows
    return normals
