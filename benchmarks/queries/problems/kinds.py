"""The kinds of problem, their targets, and the two halves of each."""

from enum import StrEnum

import numpy as np

COARSE = (0.3, 0.1, 0.03, 0.01)
FINE = (1e-1, 1e-3, 1e-5, 1e-7)
BBOB = tuple(10 ** np.linspace(2, -8, 51))
RATIOS = (1e-1, 1e-2, 1e-3, 1e-6)


class Half(StrEnum):
    TUNING = "tuning"
    REPORTING = "reporting"

    @classmethod
    def of(cls, instance: int) -> "Half":
        return cls.TUNING if instance <= 100 else cls.REPORTING


class Kind(StrEnum):
    heading: str
    targets: tuple[float, ...]
    """Excesses to reach, easiest first."""

    def __new__(cls, name: str, heading: str, targets: tuple[float, ...]) -> "Kind":
        kind = str.__new__(cls, name)
        kind._value_, kind.heading, kind.targets = name, heading, targets
        return kind

    LEADERBOARD = "leaderboard", "Leaderboard scores", COARSE
    BASINS = "basins", "Many basins", COARSE
    SMOOTH = "smooth", "CUTEst", FINE
    NOISY = "noisy", "CUTEst, 1% noise", FINE
    KINKED = "kinked", "Absolute residuals", FINE
    RESIDUALS = "residuals", "Residuals told", FINE
    BBOB = "bbob", "BBOB", BBOB
    SURFACES = "surfaces", "Real surface, polynomials", RATIOS
    NON_QUADRATIC = "non-quadratic", "Other losses and curves", RATIOS
    SHAPES = "shapes", "Sizes, bounds and failures", RATIOS


FITTING = (Kind.SURFACES, Kind.NON_QUADRATIC, Kind.SHAPES)
"""Train and validation errors of a model whose weights have unknown scales."""
