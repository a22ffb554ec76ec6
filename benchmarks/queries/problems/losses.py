"""Losses of a linear model, each with a solver that sees the data.

A solver minimises the sum of the splits' losses, with `|weights| ≤ limits`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from ga_vector.core.arrays import Floats


class Rows(NamedTuple):
    features: Floats
    targets: Floats

    def take(self, chosen: slice | np.ndarray) -> "Rows":
        return Rows(self.features[chosen], self.targets[chosen])


class Loss(ABC):
    @abstractmethod
    def __call__(self, predictions: Floats, targets: Floats) -> float: ...

    @abstractmethod
    def _solve(self, splits: Sequence[Rows], limits: Floats) -> Floats: ...

    def on(self, rows: Rows, weights: Floats) -> float:
        return self(rows.features @ weights, rows.targets)

    def solve(self, splits: Sequence[Rows], limit: float) -> Floats:
        """The best weights within ±limit. Solvers need columns of like size."""
        sizes = np.sqrt(np.mean(np.vstack([rows.features for rows in splits]) ** 2, axis=0))
        sizes[sizes == 0] = 1
        equalised = [Rows(rows.features / sizes, rows.targets) for rows in splits]
        return np.clip(self._solve(equalised, limit * sizes) / sizes, -limit, limit)


def _stacked(splits: Sequence[Rows]) -> tuple[Floats, Floats, Floats]:
    """All features, all targets, and each row's share of its split's mean."""
    shares = [np.full(len(rows.targets), 1 / len(rows.targets)) for rows in splits]
    features, targets = zip(*splits, strict=True)
    return np.vstack(features), np.concatenate(targets), np.concatenate(shares)


class Squared(Loss):
    def __call__(self, predictions: Floats, targets: Floats) -> float:
        return float(np.mean((predictions - targets) ** 2))

    def _solve(self, splits: Sequence[Rows], limits: Floats) -> Floats:
        features, targets, shares = _stacked(splits)
        roots = np.sqrt(shares)
        system = roots[:, None] * features, roots * targets
        return optimize.lsq_linear(*system, (-limits, limits), "bvls", tol=1e-14).x


class Absolute(Loss):
    def __call__(self, predictions: Floats, targets: Floats) -> float:
        return float(np.mean(np.abs(predictions - targets)))

    def _solve(self, splits: Sequence[Rows], limits: Floats) -> Floats:
        # A linear programme: each residual is the difference of two non-negative parts.
        features, targets, shares = _stacked(splits)
        parts = np.eye(len(targets))
        return optimize.linprog(
            np.concatenate([np.zeros(len(limits)), shares, shares]),
            A_eq=np.hstack([features, parts, -parts]),
            b_eq=targets,
            bounds=[*zip(-limits, limits, strict=True), *[(0, None)] * (2 * len(targets))],
        ).x[: len(limits)]


class Smooth(Loss):
    @abstractmethod
    def slopes(self, predictions: Floats, targets: Floats) -> Floats:
        """The loss's derivative in each prediction."""

    def _solve(self, splits: Sequence[Rows], limits: Floats) -> Floats:
        return optimize.minimize(
            lambda weights: sum(self.on(rows, weights) for rows in splits),
            np.zeros(len(limits)),
            jac=lambda weights: sum(
                self.slopes(features @ weights, targets) @ features for features, targets in splits
            ),
            method="SLSQP",
            bounds=optimize.Bounds(-limits, limits),
            options={"ftol": 1e-16, "maxiter": 2000},
        ).x


class RootMeanSquare(Smooth):
    def __call__(self, predictions: Floats, targets: Floats) -> float:
        return float(np.sqrt(np.mean((predictions - targets) ** 2)))

    def slopes(self, predictions: Floats, targets: Floats) -> Floats:
        return (predictions - targets) / (len(targets) * self(predictions, targets))


class Huber(Smooth):
    def __init__(self, knee: float) -> None:
        self._knee = knee

    def __call__(self, predictions: Floats, targets: Floats) -> float:
        return float(np.mean(special.huber(self._knee, predictions - targets)))

    def slopes(self, predictions: Floats, targets: Floats) -> Floats:
        return np.clip(predictions - targets, -self._knee, self._knee) / len(targets)


class Logistic(Smooth):
    """Targets are ±1."""

    def __call__(self, predictions: Floats, targets: Floats) -> float:
        return float(np.mean(np.logaddexp(0, -targets * predictions)))

    def slopes(self, predictions: Floats, targets: Floats) -> Floats:
        return -targets * special.expit(-targets * predictions) / len(targets)
