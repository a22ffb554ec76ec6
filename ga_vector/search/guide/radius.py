"""How the trust region changes: its radius after each answer, and its shape after each fit."""

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.search import constants


def updated(radius: float, length: float, has_gained: bool, was_step: bool) -> float:
    """After a trial at this distance. One that was not expected to gain proves little by not."""
    if has_gained:
        return max(radius * (constants.DECAY if was_step else 1), constants.GROWTH * length)
    if was_step:
        return constants.SHRINKAGE * min(radius, max(length, radius / 2))
    return radius * constants.IDLE_SHRINKAGE


def reshaped(scales: Floats, whitener: Floats, relevances: Floats) -> Floats:
    """Shorter where the cost is rough or strongly curved, at the same volume.

    The first is a step of automatic relevance determination; the second leads toward the scaling
    of Marquardt (1963).
    """
    relevances = np.nan_to_num(relevances - relevances.mean())
    curvatures = np.log(np.linalg.norm(whitener, axis=0))
    change = constants.RELEVANCE_RATE * relevances / max(1, np.abs(relevances).max())
    change += constants.CURVATURE_RATE * (curvatures - curvatures.mean())
    reshaped: Floats = scales * np.exp(-change)
    return reshaped
