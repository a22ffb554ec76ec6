"""Two ways to model the cost with the local process: whole, or residual by residual."""

from abc import ABC, abstractmethod

import numpy as np

from ga_vector.core.arrays import Floats, Mask
from ga_vector.search import constants
from ga_vector.search.surrogates import metric
from ga_vector.search.surrogates.local import LocalProcess


class LocalSurrogate(ABC):
    """Costs are in levels. Steps come nearest first, and the first is the centre's own."""

    process: LocalProcess
    gradient: Floats
    fitted: Floats
    """The change of cost at each answer, less its noise."""
    whitener: Floats
    """The metric for the next fit."""
    spread: float = 1.0
    """The cost's standard deviation for each unit of a column's."""

    @abstractmethod
    def root(self, flattest: float) -> Floats:
        """A square root of the Hessian, with no curvature below `flattest` in the metric."""

    @abstractmethod
    def mean(self, steps: Floats) -> Floats: ...

    def variance(self, steps: Floats) -> Floats:
        return self.spread**2 * self.process.variance(steps)

    def covariance(self, steps: Floats, others: Floats) -> Floats:
        return self.spread**2 * self.process.covariance(steps, others)

    def noise(self, steps: Floats) -> Floats:
        return np.full(len(steps), self.spread**2 * self.process.nugget[0])

    def corrected(self, step: Floats) -> Floats | None:
        """A gradient that allows for what the model expects along this step, if it has one."""
        return None


class WarpedCost(LocalSurrogate):
    """The cost's departure from the metric's round bowl, after a Box-Cox transform of its rise."""

    def __init__(
        self,
        steps: Floats,
        costs: Floats,
        hinted: Mask,
        whitener: Floats,
        amplitudes: Floats,
        power: float,
        size: float,
    ) -> None:
        self._whitener, self._rises, self._size = whitener, costs - costs[0], size
        self._bowl, self._power = self._bowl_at(steps), power
        warped = self._warped(power)
        noises = _noises(costs * np.exp(self._log_slopes(power)), hinted)
        self.process = LocalProcess(
            steps, (warped - self._bowl)[:, None], noises, whitener, amplitudes
        )
        duals = self.process.duals[:, 0]
        self.gradient, self.fitted = (
            self.process.gradients()[:, 0],
            warped - self.process.nugget * duals,
        )
        curvatures, self._axes = np.linalg.eigh(np.eye(len(whitener)) + self.process.hessian(duals))
        self._curvatures = np.abs(curvatures)
        # Follow the curvatures, of either sign, but flatten no more than the fit can tell.
        resolution = self.process.curvature_spreads(np.linalg.solve(whitener, self._axes).T)
        factors = np.maximum(self._curvatures, np.minimum(resolution, 1))
        self.whitener = metric.stretched(
            whitener, self._axes, np.clip(factors, *constants.STRETCHES)
        )

    def root(self, flattest: float) -> Floats:
        return metric.root(self._whitener, self._axes, np.maximum(self._curvatures, flattest))

    def mean(self, steps: Floats) -> Floats:
        return np.asarray(self.process.predict(steps)[:, 0] + self._bowl_at(steps) - self.fitted[0])

    def rises(self, steps: Floats) -> Floats:
        """The expected costs, unwarped, above the centre's own answer."""
        warped, size, power = self.mean(steps) + self.fitted[0], self._size, self._power
        if power == 1 or not size:
            return np.asarray(warped)
        shares = np.maximum(warped, 0) / size
        rises = size * np.expm1(np.log1p(power * shares) / power if power else shares)
        return np.asarray(np.where(warped > 0, rises, warped))

    def likeliest_power(self) -> float:
        """By the likelihood under this fit's kernels, with their scale and the bowl's left free."""
        if self.process.nugget[0] > (constants.CONFIRMED_WITHIN * self._size) ** 2:
            return 1.0  # A transform that sets in at a lucky answer would only distort the noise.
        powers, freedom = np.array(constants.POWERS), len(self._rises) - len(self.gradient) - 1
        columns = np.column_stack([self._bowl, *map(self._warped, powers)])
        bowl, surprises = np.split(self.process.surprises(columns), [1], axis=1)
        surprises -= bowl @ (bowl.T @ surprises) / (bowl**2).sum()
        slopes = np.array([self._log_slopes(power).mean() for power in powers])
        likelihoods = freedom * (slopes - np.log(np.linalg.norm(surprises, axis=0)))
        scores = likelihoods - (powers != self._power) - np.abs(powers - 1)
        return float(powers[scores.argmax()]) if np.isfinite(scores).all() else 1.0

    def _warped(self, power: float) -> Floats:
        if power == 1 or not self._size:
            return np.asarray(self._rises)
        logs = np.log1p(np.maximum(self._rises, 0) / self._size)
        warped = self._size * (np.expm1(power * logs) / power if power else logs)
        return np.asarray(np.where(self._rises > 0, warped, self._rises))

    def _log_slopes(self, power: float) -> Floats:
        return np.asarray(
            (power - 1) * np.log1p(np.maximum(self._rises, 0) / (self._size or np.inf))
        )

    def _bowl_at(self, steps: Floats) -> Floats:
        bowl: Floats = ((steps @ self._whitener.T) ** 2).sum(axis=1) / 2
        return bowl


class GaussNewton(LocalSurrogate):
    """The cost is the sum of the squares of residuals, each of which has a model of its own."""

    def __init__(self, steps: Floats, residuals: Floats, hinted: Mask, amplitudes: Floats) -> None:
        self.whitener = np.eye(steps.shape[1])
        sizes = np.sqrt((residuals**2).mean(axis=1))
        noises = _noises(sizes, hinted)
        self.process = LocalProcess(
            steps, residuals - residuals[0], noises, self.whitener, amplitudes
        )
        fitted = residuals - self.process.nugget[:, None] * self.process.duals
        self._observed, self._residuals = residuals[0], fitted[0]
        self._jacobian = self.process.gradients().T
        self.fitted = (fitted**2).sum(axis=1) - self._observed @ self._observed
        self.gradient = 2 * self._residuals @ self._jacobian
        self.spread = 2 * float(np.linalg.norm(self._residuals))

    def root(self, flattest: float) -> Floats:
        ridge = constants.RANK_TOLERANCE * np.linalg.norm(self._jacobian) + 1e-150
        stacked = np.vstack([np.sqrt(2) * self._jacobian, ridge * self.whitener])
        return np.asarray(np.linalg.qr(stacked, mode="r"))

    def mean(self, steps: Floats) -> Floats:
        residuals = self._observed + self.process.predict(steps)
        mean: Floats = (residuals**2).sum(axis=1) - self._residuals @ self._residuals
        return mean

    def corrected(self, step: Floats) -> Floats:
        """The residuals' own curvature bends the step along a valley: a geodesic acceleration."""
        bent = self._observed + self.process.predict(step[None])[0] - self._jacobian @ step
        gradient: Floats = 2 * bent @ self._jacobian
        return gradient


def _noises(values: Floats, hinted: Mask) -> Floats:
    """The diagonals of the kernels from `NOISE` on, and then round-off."""
    # A lucky answer near zero is no more exact than its neighbours.
    values = np.maximum(np.abs(values), np.median(np.abs(values[: constants.NEIGHBOURS])))
    round_off = constants.ROUND_OFF * values
    parts = [np.ones(len(values)), values**2, hinted * values**2]
    return np.array([*parts, round_off**2 + 1e-150])
