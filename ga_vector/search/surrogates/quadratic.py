"""A Bayesian fit of one quadratic to each column, to the full precision of the answers.

It factors the features themselves. A kernel matrix would square their condition number, and lose
the faint directions in which an overfit model is most wrong.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import qr, solve_triangular

from ga_vector.core.arrays import Floats
from ga_vector.search import constants
from ga_vector.search.surrogates import metric


def coefficients(size: int) -> int:
    """How many numbers a quadratic in so many coordinates has."""
    return (size + 1) * (size + 2) // 2


@dataclass(frozen=True)
class Answers:
    """What a quadratic is fitted to. The cost is `weights` times the columns, in levels."""

    steps: Floats
    """`(rows, coordinates)`. The first is the centre's own."""
    values: Floats
    """`(rows, columns)`."""
    weights: Floats
    precisions: Floats
    """`(rows,)`: the relative error of each."""
    position: Floats
    """The centre's own coordinates, whose round-off blurs every step."""


class Quadratic:
    """The prior is the metric's round bowl, which the columns share in proportion to their size."""

    def __init__(self, answers: Answers, whitener: Floats) -> None:
        self.answers, self.whitener = answers, whitener
        values, weights, size = answers.values, answers.weights, len(whitener)
        sizes = np.abs(values[0]) if (weights * values[0]).any() else 1.0
        self._shares = np.sign(weights) * sizes / (np.abs(weights) * sizes).sum()
        points = answers.steps @ whitener.T
        lengths = np.linalg.norm(points, axis=1)
        departures = values - values[0] - np.outer(lengths**2 / 2, self._shares)
        steepness = np.abs(departures @ weights)[1 : size + 1] / lengths[1 : size + 1]
        self._spread = constants.SLOPE_SPREAD * float(np.clip(steepness.max(initial=1), 1, 1e6))
        self._pairs = np.triu_indices(size)
        self._pair_spreads = np.sqrt(
            constants.CURVATURE_DOUBT / size * (2 - np.equal(*self._pairs))
        )

        # Terms that cancel, at the server and in the metric, add round-off to the reply's own.
        self._size = float(np.abs(weights * values[0]).sum())
        terms = (np.abs(answers.steps) + np.abs(answers.position)) @ np.abs(whitener).T
        blur = constants.ROUND_OFF * np.linalg.norm(terms, axis=1)
        noise = np.hypot(
            answers.precisions * np.abs(values * weights).sum(axis=1),
            blur * (blur + lengths + np.sqrt(self._size)) + constants.ROUND_OFF**2,
        )
        self.least_noise = float(noise[0])

        # Features and noise are all scaled to a standard normal prior, so the posterior mean is
        # the shortest vector of both that reproduces the answers.
        features = self._features(points)
        stacked = np.vstack([features.T, np.diag(noise)])
        basis, triangle = qr(stacked, mode="economic", check_finite=False)
        surprises = solve_triangular(triangle, departures, trans="T", check_finite=False)
        self._known, self._noise_basis = np.split(basis, [features.shape[1]])
        self._coefficients = self._known @ surprises
        self.misses: Floats = np.abs(self._noise_basis @ surprises) @ np.abs(weights)
        """How far each answer is off the fit, in units of its noise."""
        self.redundancies: Floats = (self._noise_basis**2).sum(axis=1)
        """How far the other answers fix each one, from 0 to 1."""

        self.slopes = self._spread * self._coefficients[:size].T
        """`(columns, coordinates)`, in the metric, as the Hessians are."""
        halves = np.zeros((len(weights), size, size))
        halves[:, *self._pairs] = self._coefficients[size:-1].T * self._pair_spreads
        self.hessians = (
            halves + halves.transpose(0, 2, 1) + np.multiply.outer(self._shares, np.eye(size))
        )
        self.curvatures, self.axes = np.linalg.eigh(np.tensordot(weights, self.hessians, 1))

    @classmethod
    def convex(cls, answers: Answers, whitener: Floats) -> Self:
        """Of all the convex quadratics that fit the answers, the least stretched."""
        for _ in range(constants.METRIC_ROUNDS):
            fit = cls(answers, whitener)
            if fit.is_settled or fit.is_contradicted:
                break
            if (whitener := metric.towards(whitener, fit.axes, fit.curvatures)) is fit.whitener:
                break
        return fit

    @property
    def is_settled(self) -> bool:
        return bool(np.abs(self.curvatures - 1).max() < constants.SETTLED)

    @property
    def misfit(self) -> float:
        """The root mean square of the misses, which noise alone would make 1."""
        return float(np.sqrt((self.misses**2).sum() / max(self.redundancies.sum(), 1)))

    @property
    def is_contradicted(self) -> bool:
        return not self.misfit < constants.MISFIT

    @property
    def slope_root(self) -> Floats:
        """Times its transpose, the covariance of the cost's gradient."""
        slopes = self._spread * np.eye(len(self.whitener), len(self._coefficients))
        return self.whitener.T @ self._unknown(slopes)

    def values(self, steps: Floats) -> Floats:
        """`(steps, columns)`."""
        return np.asarray(
            self.answers.values[0] + self._coefficients[-1] * self._spread + self.changes(steps)
        )

    def changes(self, steps: Floats) -> Floats:
        """From the centre, in each column."""
        points = steps @ self.whitener.T
        bends = ((points @ self.hessians) * points).sum(axis=2).T / 2
        changes: Floats = points @ self.slopes.T + bends
        return changes

    def mean(self, steps: Floats) -> Floats:
        return self.changes(steps) @ self.answers.weights

    def variance(self, steps: Floats) -> Floats:
        variance: Floats = (self._unknown_at(steps) ** 2).sum(axis=1)
        return variance

    def covariance(self, steps: Floats, others: Floats) -> Floats:
        return self._unknown_at(steps) @ self._unknown_at(others).T

    def noise(self, steps: Floats) -> Floats:
        return np.asarray(
            (self.answers.precisions[0] * np.abs(self.mean(steps)) + self.least_noise) ** 2
        )

    def _features(self, points: Floats) -> Floats:
        products = points[:, self._pairs[0]] * points[:, self._pairs[1]] * self._pair_spreads
        return np.column_stack(
            [self._spread * points, products, np.full(len(points), self._spread)]
        )

    def _unknown_at(self, steps: Floats) -> Floats:
        return self._unknown(self._features(steps @ self.whitener.T))

    def _unknown(self, features: Floats) -> Floats:
        """The part of each row that no answer bears on. Its square is the posterior variance."""
        seen = features @ self._known
        return np.hstack([features - seen @ self._known.T, -seen @ self._noise_basis.T])
