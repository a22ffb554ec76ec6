"""A Gaussian process of the whole box: a bowl, hills of two sizes, a curve for each axis, noise."""

import numpy as np
from scipy.spatial.distance import cdist

from ga_vector.core.arrays import Floats
from ga_vector.search import constants
from ga_vector.search.surrogates.base import inverse_root, reestimated


class BoxProcess:
    """Points are within ±1. Costs are standardised, and compressed above their median."""

    def __init__(self, points: Floats, costs: Floats) -> None:
        self._points = points
        rises = costs - costs.min()
        rises /= np.median(rises) or rises.max() or 1
        rises = np.where(rises > 1, 1 + np.log(np.maximum(rises, 1)), rises)
        targets = (rises - rises.mean()) / (rises.std() or 1)
        kernels = np.concatenate([_kernels(points, points), np.eye(len(points))[None]])
        flat = kernels.reshape(len(kernels), -1)
        updated = np.append(np.full(len(kernels) - 1, 0.3), 0.03)
        for _ in range(constants.BOX_REESTIMATIONS):
            self._amplitudes = updated
            self._whiten = inverse_root(np.tensordot(updated, kernels, 1))
            precision = self._whiten.T @ self._whiten
            self._duals = precision @ targets
            used = flat @ np.outer(self._duals, self._duals).ravel()
            updated = reestimated(updated, used, flat @ precision.ravel())
        self._least = float((targets - self._amplitudes[-1] * self._duals).min())

    def mean(self, steps: Floats) -> Floats:
        """Above the least fitted cost."""
        return np.asarray(self._prior(steps, self._points) @ self._duals - self._least)

    def variance(self, steps: Floats) -> Floats:
        seen = self._prior(steps, self._points) @ self._whiten.T
        variance: Floats = np.diag(self._prior(steps, steps)) - (seen**2).sum(axis=1)
        return np.maximum(variance, constants.JITTER)

    def covariance(self, steps: Floats, others: Floats) -> Floats:
        left, right = (self._prior(each, self._points) @ self._whiten.T for each in (steps, others))
        return self._prior(steps, others) - left @ right.T

    def noise(self, steps: Floats) -> Floats:
        return np.full(len(steps), self._amplitudes[-1])

    def _prior(self, left: Floats, right: Floats) -> Floats:
        return np.tensordot(self._amplitudes[:-1], _kernels(left, right), 1)


def _kernels(left: Floats, right: Floats) -> Floats:
    size = left.shape[1]
    apart = cdist(left, right) * np.sqrt(5 / size)
    hills = [
        (1 + r + r**2 / 3) * np.exp(-r) for r in (apart / each for each in constants.HILL_LENGTHS)
    ]
    return np.array(
        [
            1 + left @ right.T / size,
            np.outer((left**2).mean(axis=1), (right**2).mean(axis=1)),
            left**2 @ (right**2).T / size,
            _waves(left) @ _waves(right).T,
            *hills,
        ]
    )


def _waves(points: Floats) -> Floats:
    """Fourier features of a sum of Matérn 5/2 kernels, one on each axis (Duvenaud et al., 2011)."""
    frequencies = 0.4 * np.pi * np.arange(1, 13)
    spectrum = (1 + (frequencies * constants.CURVE_LENGTH) ** 2 / 5) ** -1.5
    spectrum /= np.linalg.norm(spectrum) * np.sqrt(points.shape[1])
    # The frequencies are multiples of the first, and a product is far quicker than an exponential.
    first = np.exp(1j * frequencies[0] * points)[:, :, None]
    waves: Floats = (first.repeat(len(frequencies), axis=2).cumprod(axis=2) * spectrum).view(float)
    return waves.reshape(len(points), -1)
