"""A Bayesian fit of one exact quadratic, to the full precision of the answers.

It factors the features themselves. A kernel matrix would square their condition number, and lose
the faint directions in which an overfit model is most wrong.
"""

import numpy as np
from scipy.linalg import qr, solve_triangular

from ga_vector.core.arrays import Floats
from ga_vector.search.guide.posterior import (
    Part,
    Prediction,
    retuned,
    slope_spread,
)
from ga_vector.search.guide.sample import Sample

# With more genes than this the features are too many, and the kernel form is the faster.
MOST_GENES = 20


def suits(sample: Sample) -> bool:
    return len(sample.genes) <= MOST_GENES


class Bowl:
    def __init__(
        self, points: Floats, residuals: Floats, sample: Sample, amplitudes: Floats
    ) -> None:
        rows, genes = points.shape
        self._amplitudes = amplitudes
        self._spread = slope_spread(points, residuals, sample)
        self._offset = np.sqrt(amplitudes[Part.NOISE] * sample.centre_variance)
        self._pairs = np.triu_indices(genes)
        self._pair_spreads = np.sqrt(sample.curvature_variance * (2 - np.equal(*self._pairs)))
        self._noise_parts = np.where(sample.hinted, Part.HINT_NOISE, Part.NOISE)

        # Features and noise are all scaled to a standard normal prior, so the posterior mean is
        # the shortest vector of both that reproduces the answers.
        features = self._features(points)
        noise = np.diag(np.sqrt(sample.variances * amplitudes[self._noise_parts]))
        basis, triangle = qr(np.vstack([features.T, noise]), mode="economic", check_finite=False)
        surprises = solve_triangular(triangle, residuals, trans="T", check_finite=False)
        self._known, self._noise_basis = np.split(basis, [features.shape[1]])
        self._coefficients = self._known @ surprises
        self._surprises = surprises @ sample.weights

        self.misfit = float(self._surprises @ self._surprises) / max(rows - genes, 1)
        self.slopes = self._spread * self._coefficients[:genes].T
        halves = np.zeros((residuals.shape[1], genes, genes))
        halves[:, *self._pairs] = self._coefficients[genes:-1].T * self._pair_spreads
        self.curvatures = halves + halves.transpose(0, 2, 1)
        self._unknown_slopes = self._unknown(self._spread * np.eye(genes, features.shape[1]))
        self.slope_covariance = self._unknown_slopes @ self._unknown_slopes.T

    def predict(self, points: Floats) -> Prediction:
        features = self._features(points)
        unknown = self._unknown(features)
        return Prediction(
            features @ self._coefficients,
            (unknown**2).sum(axis=1),
            unknown @ self._unknown_slopes.T,
        )

    def amplitudes(self) -> Floats:
        used = np.bincount(self._noise_parts, (self._noise_basis @ self._surprises) ** 2, len(Part))
        expected = np.bincount(self._noise_parts, (self._noise_basis**2).sum(axis=1), len(Part))
        return retuned(self._amplitudes, used.astype(float), expected.astype(float))

    def _features(self, points: Floats) -> Floats:
        products = points[:, self._pairs[0]] * points[:, self._pairs[1]] * self._pair_spreads
        return np.column_stack(
            [self._spread * points, products, np.full(len(points), self._offset)]
        )

    def _unknown(self, features: Floats) -> Floats:
        """The part of each row that no answer bears on. Its square is the posterior variance."""
        seen = features @ self._known
        return np.hstack([features - seen @ self._known.T, -seen @ self._noise_basis.T])
