"""Coordinates in which the cost is nearly round: a step costs about ½|whitener @ step|²."""

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.search import constants


def root(whitener: Floats, axes: Floats, curvatures: Floats) -> Floats:
    """A square root of the Hessian that has these curvatures along these axes of the metric."""
    return np.sqrt(curvatures)[:, None] * (axes.T @ whitener)


def stretched(whitener: Floats, axes: Floats, factors: Floats) -> Floats:
    """The metric with its curvature along each axis multiplied, if double precision can hold it."""
    new = root(whitener, axes, factors)
    condition = np.linalg.cond(new / np.linalg.norm(new, axis=0), np.inf)
    return new if condition < constants.WORST_CONDITION else whitener


def towards(whitener: Floats, axes: Floats, curvatures: Floats) -> Floats:
    """One Newton step toward the roundest positive definite bowl that fits the answers.

    That bowl minimises `tr(H) − log det(H)`. Newton's method on the dual of that problem changes
    the inverse of H, and so cannot leave the positive definite cone (Boyd and Vandenberghe, Convex
    Optimization, chapters 5 and 10).
    """
    excess = curvatures - 1
    lengths = min(0.95 / max(excess.max(), 1e-9), 10) * np.linspace(0.02, 1, 50) ** 2
    dual = np.log1p(-np.outer(lengths, excess)).sum(axis=1) + lengths * (excess @ curvatures)
    return stretched(whitener, axes, 1 / (1 - lengths[dual.argmax()] * excess))
