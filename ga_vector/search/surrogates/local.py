"""A Gaussian process of the answers near the centre: a slope, and a sum of kernels beyond it.

The kernels' amplitudes are learned from the answers at every fit. So the same process is a
quadratic on a smooth problem, and a smoother on a stepped or noisy one, and can change its mind.
"""

import numpy as np
from scipy.spatial.distance import cdist

from ga_vector.core.arrays import Floats
from ga_vector.search import constants
from ga_vector.search.surrogates.base import inverse_root, reestimated
from ga_vector.search.surrogates.kernels import Kernel, kernels


class LocalProcess:
    """Universal kriging of several columns that share one covariance."""

    def __init__(
        self, steps: Floats, columns: Floats, noises: Floats, whitener: Floats, amplitudes: Floats
    ) -> None:
        """The first step is zero. `noises` has a row for each kernel from `NOISE`, and a floor."""
        self._steps, self._whitener = steps, whitener
        self._crossed = np.empty(0), np.empty(0)
        self._drift = self._drift_at(steps)
        self._kernels = kernels(steps, steps, whitener)
        lengths = np.linalg.norm(self._drift[1 : len(whitener) + 1, :-1], axis=1)
        rises = np.linalg.norm(columns[1 : len(whitener) + 1], axis=1)
        self._slope_spread = constants.SLOPE_SPREAD * np.append(rises / lengths, lengths).max()
        self.amplitudes, self._outlying = amplitudes, np.zeros(len(steps))
        for _ in range(constants.REESTIMATIONS if len(steps) < constants.MANY_ROWS else 1):
            self._factor(noises)
            self._reestimate(columns, noises)
        self._factor(noises)
        self.slopes, self.duals = self.solve(columns)
        self.slope_root = whitener.T @ self._drift_root[:-1]
        """Times its transpose, the covariance of a column's slope."""

    def solve(self, columns: Floats) -> tuple[Floats, Floats]:
        """The drift's coefficients and the kernels' weights for any columns."""
        whitened = self._whiten @ columns
        drift = self._drift_root @ (self._drift_basis.T @ whitened)
        return drift, self._whiten.T @ (whitened - self._design @ drift)

    def surprises(self, columns: Floats) -> Floats:
        """What the drift leaves of them, whitened: the likelihood is that of standard normals."""
        whitened = self._whiten @ columns
        surprises: Floats = whitened - self._drift_basis @ (self._drift_basis.T @ whitened)
        return surprises

    def predict(self, steps: Floats, columns: Floats | None = None) -> Floats:
        drift, duals = (self.slopes, self.duals) if columns is None else self.solve(columns)
        return self._drift_at(steps) @ drift + self._cross(steps) @ duals

    def gradients(self) -> Floats:
        """`(coordinates, columns)`, at the centre."""
        return self._whitener.T @ self.slopes[:-1]

    def hessian(self, duals: Floats) -> Floats:
        """Of the quadratic kernels' part of a column, in the metric."""
        amplitudes, unwhiten = self.amplitudes, np.linalg.inv(self._whitener)
        points, size = self._drift[:, :-1], len(unwhiten)
        moments, gram = (points.T * duals) @ points, unwhiten.T @ unwhiten
        hessian: Floats = 2 * (
            amplitudes[Kernel.CURVATURE] / size * moments
            + amplitudes[Kernel.SCALED_CURVATURE] / size * gram @ moments @ gram
            + amplitudes[Kernel.STEEPNESS] * np.trace(moments) * np.eye(size)
            + amplitudes[Kernel.SEPARABLE] * (unwhiten.T * (duals @ self._steps**2)) @ unwhiten
        )
        return hessian

    def curvature_spreads(self, steps: Floats) -> Floats:
        """The standard deviation of the curvature along each step of unit length in the metric."""
        quadratic = self.amplitudes[: Kernel.BENDS]
        prior = quadratic @ kernels(steps, None, self._whitener)[: Kernel.BENDS]
        cross = np.tensordot(
            quadratic, kernels(steps, self._steps, self._whitener)[: Kernel.BENDS], 1
        )
        seen = cross @ self._whiten.T
        unseen = ((seen @ self._design @ self._drift_root) ** 2).sum(axis=1) - (seen**2).sum(axis=1)
        spreads: Floats = 2 * np.sqrt(np.maximum(prior + unseen, 0))
        return spreads

    def variance(self, steps: Floats) -> Floats:
        seen, drift = self._explained(steps)
        prior = self._prior(steps, None)
        left = np.maximum(prior - (seen**2).sum(axis=1), 10 * constants.JITTER * prior)
        variance: Floats = left + (drift**2).sum(axis=1)
        return variance

    def covariance(self, steps: Floats, others: Floats) -> Floats:
        (seen, drift), (other_seen, other_drift) = self._explained(steps), self._explained(others)
        return self._prior(steps, others) - seen @ other_seen.T + drift @ other_drift.T

    def relevances(self) -> Floats:
        """For each coordinate, the log likelihood's slope in the log of its inverse scale."""
        steps = self._steps
        rates = 3 * self.amplitudes[Kernel.SCALED_RIPPLES] * cdist(steps, steps)
        rates *= self.duals @ self.duals.T / self.duals.shape[1] - self._precision()
        relevances: Floats = rates.sum(axis=1) @ steps**2 - ((rates @ steps) * steps).sum(axis=0)
        return relevances

    def _factor(self, noises: Floats) -> None:
        covariance = np.tensordot(self.amplitudes[: Kernel.NOISE], self._kernels, 1)
        self.nugget = np.append(self.amplitudes[Kernel.NOISE :], 1) @ noises + self._outlying
        """The variance of each answer about the process."""
        self._whiten = inverse_root(covariance + np.diag(self.nugget))
        self._design = self._whiten @ self._drift
        ridge = np.diag(np.append(np.full(len(self._whitener), 1 / self._slope_spread), 0))
        basis, triangle = np.linalg.qr(np.vstack([self._design, ridge]))
        self._drift_basis, self._drift_root = basis[: len(covariance)], np.linalg.inv(triangle)

    def _reestimate(self, columns: Floats, noises: Floats) -> None:
        duals, precision = self.solve(columns)[1], self._precision()
        fitted, flat = duals @ duals.T / duals.shape[1], self._kernels.reshape(Kernel.NOISE, -1)
        used, expected = (
            np.append(flat @ each.ravel(), noises[:-1] @ np.diag(each))
            for each in (fitted, precision)
        )
        self.amplitudes = reestimated(self.amplitudes, used, expected)
        if columns.shape[1] == 1:
            # Heavy tails: an answer far above what the others predict counts as that noisy.
            misses = duals[:, 0] / np.diag(precision)
            is_outlier = misses * np.sqrt(np.diag(precision)) > constants.OUTLYING
            self._outlying = np.where(is_outlier, misses**2, self._outlying)

    def _precision(self) -> Floats:
        drift = self._drift_basis.T @ self._whiten
        return np.asarray(self._whiten.T @ self._whiten - drift.T @ drift)

    def _explained(self, steps: Floats) -> tuple[Floats, Floats]:
        seen = self._cross(steps) @ self._whiten.T
        return seen, (self._drift_at(steps) - seen @ self._design) @ self._drift_root

    def _cross(self, steps: Floats) -> Floats:
        """The last is kept, since the mean and the variance of the same steps both need it."""
        if not np.array_equal(steps, self._crossed[0]):
            self._crossed = steps, self._prior(steps, self._steps)
        return self._crossed[1]

    def _prior(self, steps: Floats, others: Floats | None) -> Floats:
        return np.tensordot(
            self.amplitudes[: Kernel.NOISE], kernels(steps, others, self._whitener), 1
        )

    def _drift_at(self, steps: Floats) -> Floats:
        return np.column_stack([steps @ self._whitener.T, np.ones(len(steps))])
