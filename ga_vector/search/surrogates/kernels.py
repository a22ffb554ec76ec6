"""The kernels of the local process. Each is zero at the centre, and has no length scale.

So one fit can use answers at all distances, and counts each for less the farther it is. Some are
isotropic in the scales, and some in the metric, in which the cost is a round bowl.
"""

from enum import IntEnum

import numpy as np

from ga_vector.core.arrays import Floats


class Kernel(IntEnum):
    CURVATURE = 0
    """Any quadratic, in the metric."""
    SCALED_CURVATURE = 1
    STEEPNESS = 2
    """A multiple of the metric's bowl."""
    SEPARABLE = 3
    """A curvature for each coordinate alone."""
    BENDS = 4
    """Smooth departures from a quadratic, in the metric."""
    SCALED_BENDS = 5
    RIPPLES = 6
    """Rougher ones, such as kinks: in the metric within a valley, and otherwise in the scales."""
    SCALED_RIPPLES = 7
    NOISE = 8
    """This and the rest differ at random from one answer to the next, as steps seem to."""
    RELATIVE_NOISE = 9
    HINT_NOISE = 10


def kernels(left: Floats, right: Floats | None, whitener: Floats) -> Floats:
    """`(kernels, left, right)`, up to `NOISE`. With no `right`, each step with itself."""
    other = left if right is None else right
    x, y, inner, apart = _geometry(left @ whitener.T, None if right is None else right @ whitener.T)
    u, v, scaled_inner, scaled_apart = _geometry(left, right)
    squares = (left**4).sum(axis=1) if right is None else left**2 @ (other**2).T
    return np.array(
        [
            inner**2 / len(whitener),
            scaled_inner**2 / len(whitener),
            x**2 * y**2,
            squares,
            _quintic(x, y, inner, apart),
            _quintic(u, v, scaled_inner, scaled_apart),
            _cubic(x, y, inner, apart),
            _cubic(u, v, scaled_inner, scaled_apart),
        ]
    )


def _geometry(left: Floats, right: Floats | None) -> tuple[Floats, Floats, Floats, Floats]:
    """Both lengths, the inner product and the distance."""
    x = np.linalg.norm(left, axis=1)
    if right is None:
        return x, x, x**2, np.zeros(len(x))
    x, y, inner = x[:, None], np.linalg.norm(right, axis=1), left @ right.T
    return x, y, inner, np.sqrt(np.maximum(x**2 + y**2 - 2 * inner, 0))


def _cubic(x: Floats, y: Floats, inner: Floats, apart: Floats) -> Floats:
    """The polyharmonic spline r³, less its Taylor terms up to first order on either side."""
    spline: Floats = apart**2 * apart - x**3 - y**3 + 3 * inner * (x + y)
    return spline


def _quintic(x: Floats, y: Floats, inner: Floats, apart: Floats) -> Floats:
    """The polyharmonic spline −r⁵, less its Taylor terms up to second order on either side."""
    taylor = inner * (7.5 * inner * (x + y) - (5 * x**3 + 5 * y**3))
    taylor += x**3 * (x**2 + 2.5 * y**2) + y**3 * (y**2 + 2.5 * x**2)
    spline: Floats = taylor - (apart**2) ** 2 * apart
    return spline
