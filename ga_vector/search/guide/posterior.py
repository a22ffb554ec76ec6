"""What every fit of the answers offers, in whitened coordinates."""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.search.guide.sample import Sample


class Part(IntEnum):
    """The ways in which the answers may depart from the metric's round bowl."""

    CURVATURE = 0
    BEND = 1
    """Everything beyond second order."""
    GENE_CURVATURE = 2
    GENE_BEND = 3
    """The same two, but alike in every gene. Models that are not linear in their weights bend most
    along their valleys, where the metric expects least."""
    NOISE = 4
    HINT_NOISE = 5
    ROUGHNESS = 6
    """Kinks and ripples: a curvature that differs at random from one point to the next."""


# Each part's variance, as a multiple of its kernel: at first, at least and at most.
FIRST_AMPLITUDES = np.array([1, 1e-3, 1e-2, 1e-3, 1, 1, 1e-6])
LEAST_AMPLITUDES = np.array([1, 1e-100, 1e-100, 1e-100, 0.1, 1e-6, 1e-100])
MOST_AMPLITUDES = np.array([3e3, 1e30, 1e30, 1e30, 1e6, 1e30, 1e4])


class Prediction(NamedTuple):
    changes: Floats
    """`(points, columns)`."""
    variances: Floats
    """`(points,)`: of the cost."""
    covariances: Floats
    """`(points, genes)`: between the cost there and its slope at the centre."""


class Posterior(Protocol):
    """A fit of what is left of each column after its share of the round bowl."""

    slopes: Floats
    """`(columns, genes)`."""
    curvatures: Floats
    """`(columns, genes, genes)`."""
    slope_covariance: Floats
    misfit: float
    """The mean squared surprise of the answers: about 1 or less where the fit's premises hold."""

    def predict(self, points: Floats) -> Prediction: ...

    def amplitudes(self) -> Floats:
        """The amplitudes that would make these answers likelier."""


def slope_spread(points: Floats, residuals: Floats, sample: Sample) -> float:
    """A prior standard deviation for the slope, wide enough for the nearest answers."""
    near = slice(points.shape[1])
    steepness = np.abs(residuals[near] @ sample.weights) / np.linalg.norm(points[near], axis=1)
    return 3 * float(np.clip(steepness.max(initial=1), 1, 1e6))


def retuned(amplitudes: Floats, used: Floats, expected: Floats) -> Floats:
    """One step of MacKay's fixed point for the marginal likelihood (Bayesian Interpolation, 1992).

    `used` is how much of each part the fit needed, and `expected` how much the prior foresaw.
    """
    factors = (np.maximum(used, 0) + 0.5) / (np.maximum(expected, 0) + 0.5)
    return np.clip(amplitudes * np.clip(factors, 0.2, 10), LEAST_AMPLITUDES, MOST_AMPLITUDES)
