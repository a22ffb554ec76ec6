"""A Bayesian linear model: cost = constant + Σ weights[i, j] over the pairs that share a piece.

There are far more weights than a user can afford answers, so the prior matters most. It is
`weights = root @ noise @ root`, where `root` comes from the previous fit: items that have behaved
alike are expected to go on doing so. Fit after fit, this is reweighted least squares that favours
a matrix of low rank.
"""

import numpy as np
from numpy.random import Generator
from scipy.linalg import cho_solve, cholesky, lapack

from ga_vector.core.arrays import Floats, Genes

# The prior's weight on directions that no fit has shown yet, beside 1 for the average shown one.
OPENNESS = 1
# How much noisier an answer counts for each median cost that it lies above the best. A cost that
# is not a sum over pairs can still be matched where it matters.
FOCUS = 3
# The range of the ridge: the variance of the noise over that of the signal.
RIDGES = (1e-8, 10.0)


class PairModel:
    def __init__(self, labels: Genes, costs: Floats, previous: Floats, ridge: float) -> None:
        """Fit `(count, size)` labels to their costs, which must not all be equal."""
        self._least, self._range = costs.min(), np.ptp(costs)
        costs = (costs - self._least) / self._range
        self._root = _root(previous)
        self._pairs = np.triu_indices(len(previous))
        self._halving = np.where(np.equal(*self._pairs), np.sqrt(0.5), 1)

        trust = 1 / (1 + FOCUS * costs / np.median(costs[costs > 0]))
        shares = trust**2 / (trust**2).sum()
        self._features = self._features_of(labels)
        self._centre, self._level = shares @ self._features, shares @ costs
        self._features -= self._centre
        self._features *= trust[:, None]

        kernel = self._features @ self._features.T
        signal = kernel.diagonal().mean()
        self._noise = ridge * signal
        self._factor = cholesky(kernel + self._noise * np.eye(len(costs)), lower=True)
        dual = self._solve((costs - self._level) * trust)
        self._mean = dual @ self._features
        self.weights: Floats = self._matrices(self._mean[None])[0]
        """In units of the costs' range."""

        # One step of MacKay's evidence procedure, which the next fit continues.
        freedom = self._noise * (lapack.dtrtri(self._factor, lower=True)[0] ** 2).sum()
        self._variance = self._mean @ self._mean / (len(costs) - freedom)
        noise_variance = self._noise**2 * (dual @ dual) / freedom
        self.ridge = float(np.clip(noise_variance / self._variance / signal, *RIDGES))

    def predict(self, labels: Genes) -> Floats:
        scaled = self._level + (self._features_of(labels) - self._centre) @ self._mean
        costs: Floats = self._least + self._range * scaled
        return costs

    def samples(self, rng: Generator, daring: Floats) -> Floats:
        """`(count, size, size)` weights that fit: the mean at daring 0, a posterior draw at 1."""
        prior = rng.standard_normal((len(daring), len(self._mean)))
        noise = np.sqrt(self._noise) * rng.standard_normal((len(self._features), len(daring)))
        draws = prior - self._solve(self._features @ prior.T + noise).T @ self._features
        return self._matrices(self._mean + np.sqrt(self._variance) * daring[:, None] * draws)

    def _features_of(self, labels: Genes) -> Floats:
        """The upper triangle of `root @ together @ root` for each partition."""
        features = np.empty((len(labels), len(self._halving)))
        flat = np.ravel_multi_index(self._pairs, self._root.shape)
        for row, partition in zip(features, labels, strict=True):
            pieces = self._root @ (partition[:, None] == np.arange(int(partition.max()) + 1))
            np.multiply((pieces @ pieces.T).take(flat), self._halving, out=row)
        return features

    def _matrices(self, coefficients: Floats) -> Floats:
        halves = np.zeros((len(coefficients), *self._root.shape))
        halves[:, *self._pairs] = coefficients * self._halving
        return self._root @ (halves + halves.transpose(0, 2, 1)) @ self._root

    def _solve(self, right: Floats) -> Floats:
        solution: Floats = cho_solve((self._factor, True), right, check_finite=False)
        return solution


def _root(weights: Floats) -> Floats:
    values, vectors = np.linalg.eigh(weights)
    strengths = np.abs(values) / np.abs(values).mean() + OPENNESS
    root: Floats = vectors * np.sqrt(strengths) @ vectors.T
    return root
