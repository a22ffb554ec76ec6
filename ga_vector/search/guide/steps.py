"""Steps toward a model's lowest point within the bounds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import brentq, lsq_linear

from ga_vector.core.arrays import Floats, Mask
from ga_vector.search.guide.model import Model
from ga_vector.spaces.vector.box import Box

SHARES_OF_NEWTON = np.array([2, 1.4, 1, 0.7, 0.5, 0.3, 0.15, 0.07, 0.03, 0.01])
DAMPINGS = (0.01, 0.1, 1, 3, 10, 30, 100)


@dataclass(frozen=True)
class Stepper:
    model: Model
    room: Box
    """The bounds on a step."""
    free: Mask
    gap: float
    flattest: float
    """No curvature is taken to be less than this, in the metric."""

    def costs(self, changes: Floats) -> Floats:
        """The change of the whole cost, for modelled changes of the columns."""
        costs: Floats = changes @ self.model.sample.weights
        if self.gap:
            before = np.abs(self._difference(np.zeros_like(changes)))
            costs += self.gap * (np.abs(self._difference(changes)) - before)
        return costs

    @cached_property
    def weights(self) -> Floats:
        """The smooth objective whose lowest point is also the cost's.

        `gap·|d|` is the greatest of `tilt·gap·d` for a tilt within ±1. At the lowest point the
        tilt is ±1, or else d is 0.
        """
        weights = self.model.sample.weights
        if not self.gap:
            return weights
        across: Floats = self.gap * (np.eye(len(weights))[0] - np.eye(len(weights))[1])

        def difference(tilt: float) -> float:
            step = self.lowest(weights + tilt * across)
            return float(self._difference(self.model.predict(step[None]).changes)[0])

        # Searching outward from 0 finds the root at which the tilted objective is still convex.
        side, inner = np.sign(difference(0)), 0.0
        for outer in side * np.geomspace(min(1, 0.25 * np.abs(weights).max() / self.gap), 1, 6):
            if side * difference(outer) < 0:
                return weights + float(brentq(difference, inner, outer, xtol=1e-14)) * across
            inner = outer
        return weights + float(side) * across

    @cached_property
    def newton(self) -> Floats:
        return self.lowest(self.weights)

    @cached_property
    def gain(self) -> float:
        """How much lower the end of Newton's step is than the centre, by the quadratics."""
        point = self.model.metric.whiten(self.newton)
        quadratics = map(self.model.quadratic, np.eye(len(self.model.sample.weights)))
        changes = [slope @ point + point @ curvature @ point / 2 for slope, curvature in quadratics]
        return max(0.0, -float(self.costs(np.array([changes]))[0]))

    def lowest(self, weights: Floats) -> Floats:
        """The bounded minimiser of a weighted sum of the columns' quadratics, made convex."""
        slope, curvature = self.model.quadratic(weights)
        return self._bounded(slope, _convex(curvature, self.flattest))

    def shortened(self, radius: float) -> Floats:
        """Shorter steps: along Newton's line, and damped gene by gene as Marquardt (1963) did."""
        slope, curvature = self.model.quadratic(self.weights)
        convex, metric = _convex(curvature, 1e-3), self.model.metric
        steepness = np.linalg.norm(slope @ metric.whitener / metric.sizes)
        damped = [
            self._bounded(slope, np.vstack([convex, np.sqrt(damping * steepness) * metric.unmixer]))
            for damping in DAMPINGS
        ]
        within = self.newton / max(1, float(np.linalg.norm(metric.whiten(self.newton))) / radius)
        steps = np.vstack([np.outer(SHARES_OF_NEWTON, within), *damped])
        curvatures, directions = self.model.spectrum
        if curvatures[0] >= 0:
            return steps
        # Beside a saddle the slope is too small to lead away, but the curvature does.
        away = metric.inverse @ directions[:, 0] * radius * self.free
        return np.vstack([steps, within + np.outer([1, 0.3, -0.3, -1], away)])

    def _bounded(self, slope: Floats, root: Floats) -> Floats:
        """Minimise `slope · z + ½|root @ z|²` over the free genes, within the bounds."""
        metric, free = self.model.metric, self.free
        triangle = np.linalg.qr(root, mode="r")
        target = -solve_triangular(triangle, slope, trans="T", check_finite=False)
        step: Floats = metric.inverse @ solve_triangular(triangle, target, check_finite=False)
        if free.all() and self.room.holds(step).all():
            return step
        # Bounded least squares, in genes scaled to like lengths.
        lengths = metric.lengths[free]
        matrix = triangle @ metric.whitener[:, free] / lengths
        bounds = self.room.low[free] * lengths, self.room.high[free] * lengths
        step = np.zeros(len(slope))
        step[free] = lsq_linear(matrix, target, bounds, "bvls", tol=1e-14).x / lengths
        return step

    def _difference(self, changes: Floats) -> Floats:
        values = self.model.sample.unpowered(changes)
        return values[:, 0] - values[:, 1]


def _convex(curvature: Floats, flattest: float) -> Floats:
    """A square root of the Hessian, with every curvature made positive."""
    values, directions = np.linalg.eigh(curvature)
    root: Floats = np.sqrt(np.maximum(np.abs(values), flattest))[:, None] * directions.T
    return root
