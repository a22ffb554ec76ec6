"""Where queries fail, learned from those that did."""

import numpy as np
from numpy.random import Generator
from scipy.optimize import nnls
from scipy.spatial.distance import cdist

from ga_vector.core.arrays import Floats, Mask
from ga_vector.search import constants
from ga_vector.spaces.vector.region import Region


def wall(answered: Floats, failed: Floats) -> tuple[Floats, float, float] | None:
    """The plane that parts the nearest failures from the nearest answers by the widest margin.

    Returns its unit normal, and how far along that the last answer and the first failure lie. None
    if the failures are too few, or no plane parts them, as when they strike at random.
    """
    size = answered.shape[1]
    answered, failed = (
        each[np.argsort(np.linalg.norm(each, axis=1), kind="stable")[: constants.WALL_ROWS * size]]
        for each in (answered, failed)
    )
    while len(failed) >= constants.WALL_FAILURES:
        # The normal joins the nearest points of the two convex hulls. Heavy rows make each side's
        # weights sum to 1.
        points = np.vstack([-answered, failed]).T / (np.linalg.norm(failed[0]) or 1)
        if not np.isfinite(points).all():
            break
        sides = 1e3 * np.repeat(np.eye(2), [len(answered), len(failed)], axis=1)
        target = np.append(np.zeros(size), [1e3, 1e3])
        normal = points @ nnls(np.vstack([points, sides]), target, maxiter=30 * points.shape[1])[0]
        normal /= np.linalg.norm(normal)
        last, first = float((answered @ normal).max()), float((failed @ normal).min())
        if last < first:
            return normal, last, first
        failed = failed[: len(failed) // 2]
    return None


def walled(region: Region, answered: Floats, failed: Floats, rng: Generator) -> tuple[Region, bool]:
    """The region of steps, cut somewhere between the answers and the failures, if a wall is near.

    A step that ends on the cut narrows the gap whatever its answer, as in a bisection.
    """
    if len(failed) < constants.WALL_FAILURES or not (found := wall(answered, failed)):
        return region, False
    normal, last, first = found
    return region.cut(normal, last + rng.uniform(*constants.WALL_SHARES) * (first - last)), True


def is_safe(steps: Floats, answered: Floats, failed: Floats) -> Mask:
    """Which steps are nearer to an answer than to a failure; all of them, if none is."""
    if not len(failed):
        return np.ones(len(steps), bool)
    safe: Mask = cdist(steps, answered).min(axis=1) < cdist(steps, failed).min(axis=1)
    return safe if safe.any() else ~safe
