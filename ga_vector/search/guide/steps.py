"""The steps that a descent offers to its acquisition, beside the GA's children."""

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats
from ga_vector.search import constants
from ga_vector.search.guide import subproblem
from ga_vector.search.surrogates.costs import LocalSurrogate
from ga_vector.spaces.vector.region import Region


def downhill(model: LocalSurrogate, region: Region, radius: float) -> tuple[Floats, float]:
    """Along Levenberg and Marquardt's path and Newton's line; and the gain of the first."""
    root = model.root(constants.FLATTEST)
    step = subproblem.minimiser(model.gradient, root, region, radius)
    length = float(np.linalg.norm(step))
    steps = [step, *np.outer(constants.STEP_SHARES, step)]
    for limit in (radius, length / 2, length / 5) if length else ():
        if limit != radius:
            steps.append(subproblem.minimiser(model.gradient, root, region, limit))
        if (gradient := model.corrected(step if limit == radius else steps[-1])) is not None:
            steps.append(subproblem.minimiser(gradient, root, region, limit))
    newton = -np.linalg.solve(root, np.linalg.solve(root.T, model.gradient))
    newton /= max(1, np.linalg.norm(newton) / radius)
    steps += list(np.outer(constants.NEWTON_SHARES, newton))
    return within(np.array(steps), region, radius), subproblem.decrease(model.gradient, root, step)


def aside(
    model: LocalSurrogate, steps: Floats, shape: Floats, count: int, rng: Generator
) -> Floats:
    """Moves along the columns of `shape`, from the safest of some steps and from the centre."""
    bounds = model.mean(steps) + np.sqrt(model.variance(steps)) / 2
    safest, size = steps[np.nan_to_num(bounds, nan=np.inf).argmin()], shape.shape[1]
    mixes = np.vstack([np.eye(size)[:3], rng.standard_normal((12 + count, size))])
    steepness = np.linalg.norm(model.root(constants.STRETCHES[0]) @ shape, axis=0)
    lengths = np.linalg.norm(mixes * steepness, axis=1)
    moves = mixes @ shape.T * (lengths[0] / lengths)[:, None]
    moves = np.vstack([moves, -moves])
    return np.vstack([*(safest + share * moves for share in constants.ASIDE_SHARES), moves])


def within(steps: Floats, region: Region, radius: float) -> Floats:
    return region.shortened(steps / np.maximum(1, np.linalg.norm(steps, axis=1) / radius)[:, None])
