"""A quadratic fit of many rows, of which some are wrong."""

import numpy as np
from scipy.linalg import lstsq, qr

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.search import constants


class RobustQuadratics:
    """A quadratic of each error, fitted to relative error by reweighted least squares."""

    def __init__(self, points: Floats, errors: Floats) -> None:
        self._middle = np.median(points, axis=0)
        spreads = np.quantile(np.abs(points - self._middle), 0.9, axis=0)
        self._spreads = np.where(spreads > 0, spreads, np.abs(points - self._middle).max(axis=0))
        self._spreads[self._spreads == 0] = 1
        self._pairs = np.triu_indices(points.shape[1] + 1)
        self._least_size = np.quantile(np.abs(errors).sum(axis=1), 0.05) or 1.0
        features, sizes = self._features(points), self._sizes(errors)

        # Least absolute deviations first: it has no false minima, and a row's say in it does not
        # depend on errors that may be wrong.
        lengths = np.linalg.norm(features, axis=1)
        trust = 1 / lengths
        for _ in range(constants.REWEIGHTINGS):
            misses = self._fit(features, errors, trust) / lengths
            trust = 1 / (lengths * np.sqrt(misses + 0.1 * np.median(misses) + 1e-300))
            trust /= trust.max()
        # Then Cauchy's weights on relative error, which leave wrong rows no say at all.
        for _ in range(constants.REWEIGHTINGS):
            misses = self._fit(features, errors, trust) / sizes
            # A fit can pass through as many rows as it has coefficients, and these prove nothing.
            typical = np.median(np.sort(misses)[features.shape[1] // 2 :])
            self.noise = max(1.5 * float(typical), 1e-14)
            trust = 1 / (sizes * (1 + (misses / (3 * self.noise)) ** 2))
        solver = np.linalg.pinv(features * trust[:, None], rcond=constants.RANK_TOLERANCE)
        self._doubts = self.noise * np.linalg.norm(solver, axis=1)

    def agrees(self, points: Floats, errors: Floats) -> Mask:
        agreeing = np.empty(len(points), bool)
        for first in range(0, len(points), constants.HISTORY_ROWS):
            rows = slice(first, first + constants.HISTORY_ROWS)
            misses = np.abs(self._features(points[rows]) @ self._coefficients - errors[rows])
            allowed = max(constants.DISAGREEING * self.noise, 1e-9) * self._sizes(errors[rows])
            agreeing[rows] = misses.max(axis=1) < allowed
        return agreeing

    def most_telling(self, points: Floats, errors: Floats) -> Indices:
        """As few rows as can fix the quadratic, chosen to fix it best."""
        features = self._features(points) / self._sizes(errors)[:, None]
        pivots: Indices = qr(features.T, mode="r", pivoting=True)[1][: features.shape[1]]
        return pivots

    def curvatures(self, weights: Floats) -> Floats:
        """Of the errors' weighted sum along each axis; 0 unless well clear of the noise."""
        squares = np.flatnonzero(np.equal(*self._pairs))[:-1]
        curvatures, doubts = self._coefficients[squares] @ weights, self._doubts[squares]
        is_measured = (curvatures > constants.SIGNIFICANT * doubts * np.abs(weights).sum()) & (
            doubts > 0
        )
        return np.where(is_measured, curvatures / self._spreads**2, 0)

    def _fit(self, features: Floats, errors: Floats, trust: Floats) -> Floats:
        """Fit by weighted least squares, and return each row's miss."""
        weighted = features * trust[:, None], errors * trust[:, None]
        self._coefficients = lstsq(*weighted, constants.RANK_TOLERANCE, lapack_driver="gelsy")[0]
        misses: Floats = np.abs(features @ self._coefficients - errors).max(axis=1)
        return misses

    def _scaled(self, points: Floats) -> Floats:
        return np.column_stack([(points - self._middle) / self._spreads, np.ones(len(points))])

    def _features(self, points: Floats) -> Floats:
        points = self._scaled(points)
        return points[:, self._pairs[0]] * points[:, self._pairs[1]]

    def _sizes(self, errors: Floats) -> Floats:
        sizes: Floats = np.maximum(np.abs(errors).sum(axis=1), self._least_size)
        return sizes
