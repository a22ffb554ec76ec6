"""The trust-region subproblem: steps that lower a quadratic, within a ball and a region."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from ga_vector.core.arrays import Floats
from ga_vector.spaces.vector.region import Region


def minimiser(gradient: Floats, root: Floats, region: Region, radius: float = np.inf) -> Floats:
    """The step that minimises `gradient · s + ½|root @ s|²`.

    Levenberg–Marquardt damping brings it within the radius. The damping is that of the step with
    no constraint, and is halved while constraints leave the step far shorter.
    """
    damping = _damping(gradient, root, radius)
    for _ in range(6):
        triangle = np.linalg.qr(
            np.vstack([root, np.sqrt(damping) * np.eye(len(gradient))]), mode="r"
        )
        target = -solve_triangular(triangle, gradient, trans="T", check_finite=False)
        step = region.least_squares(np.asarray(triangle), target)
        length = float(np.linalg.norm(step))
        if not damping or not 0 < length < 0.7 * radius:
            break
        damping *= length / radius
    return step / max(1, length / radius)


def decrease(gradient: Floats, root: Floats, step: Floats) -> float:
    return max(0.0, -float(gradient @ step + ((root @ step) ** 2).sum() / 2))


class Uncertainty(NamedTuple):
    regret: float
    """What a step is expected to leave on the table, because the slope is not known."""
    shape: Floats
    """Columns along which the minimiser is in doubt, each of unit length in the curvature."""


def uncertainty(
    gradient: Floats, slope_root: Floats, root: Floats, region: Region, radius: float, gain: float
) -> Uncertainty:
    """A slope that is wrong by δ wastes `½ δᵀH⁻¹δ`, or less if the radius cuts the step."""
    margins = 2 * np.linalg.norm(slope_root, axis=1)
    box = region.box
    pinned = (box.low >= 0) & (gradient > margins) | (box.high <= 0) & (gradient < -margins)
    basis = region.holding(pinned).basis()
    basis = basis if basis.size else region.basis()
    reaches, stake = np.minimum(radius, box.width + (box.width == 0)), gain + 1e-300
    for _ in range(3):
        # The limits act as extra curvature, enough to make reaching them cost what is at stake.
        walls = np.diag(np.sqrt(2 * stake) / reaches)
        moves = basis @ np.linalg.inv(np.linalg.qr(np.vstack([root, walls]) @ basis, mode="r"))
        axes, wastes, _ = np.linalg.svd(moves.T @ slope_root, full_matrices=False)
        regret = float(wastes @ wastes) / 2
        stake = max(stake, regret)
    return Uncertainty(regret, moves @ axes * (wastes / (wastes.max(initial=0) or 1)) ** 0.5)


def _damping(gradient: Floats, root: Floats, radius: float) -> float:
    if radius == np.inf:
        return 0.0
    _, roots, axes = np.linalg.svd(root)
    dampings = np.linalg.norm(gradient) / radius * np.append(0, np.geomspace(1e-12, 1, 120))
    lengths = np.linalg.norm(axes @ gradient / (roots**2 + dampings[:, None]), axis=1)
    return float(dampings[min(np.searchsorted(-lengths, -radius), len(dampings) - 1)])
