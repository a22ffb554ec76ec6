"""What the acquisition needs of any surrogate."""

from typing import Protocol

import numpy as np
from scipy.linalg import lapack

from ga_vector.core.arrays import Floats
from ga_vector.search import constants


class Surrogate(Protocol):
    """A posterior of the cost's change from the centre. Arrays have a row for each step."""

    def mean(self, steps: Floats) -> Floats: ...

    def variance(self, steps: Floats) -> Floats: ...

    def covariance(self, steps: Floats, others: Floats) -> Floats: ...

    def noise(self, steps: Floats) -> Floats:
        """The variance that an answer there would have about the truth."""


def inverse_root(covariance: Floats) -> Floats:
    """The inverse of the Cholesky factor, with as little jitter as round-off allows."""
    spreads = np.sqrt(np.diag(covariance))
    correlation, jitter = covariance / spreads / spreads[:, None], constants.JITTER
    while jitter < 1:
        root, failed = lapack.dpotrf(correlation + jitter * np.eye(len(spreads)), lower=True)
        if not failed:
            inverse: Floats = lapack.dtrtri(root, lower=True)[0] / spreads
            return inverse
        jitter *= 30
    raise np.linalg.LinAlgError("the covariance is not finite")


def reestimated(amplitudes: Floats, used: Floats, expected: Floats) -> Floats:
    """One step of MacKay's fixed point for the marginal likelihood (Bayesian Interpolation, 1992).

    `used` is how much of each kernel the fit needed, and `expected` how much its prior foresaw.
    """
    used, expected = (
        np.maximum(amplitudes * each, 0) + constants.INERTIA for each in (used, expected)
    )
    updated: Floats = amplitudes * np.clip(used / expected, 0.1, 10)
    return updated
