"""A squared-error problem as a plain function of a vector."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.core.arrays import Floats


@dataclass(frozen=True)
class Surface:
    """Each split is a `(rows, genes + 1)` matrix F, whose error at w is |F @ [*w, −1]|²."""

    start: Floats
    """A vector that overfits the train split."""
    train: Floats
    validation: Floats
    test: Floats | None = None
    """Rows that no reply depends on."""

    def __call__(self, vector: ArrayLike) -> tuple[float, float]:
        return squared_error(self.train, vector), squared_error(self.validation, vector)


def squared_error(split: Floats, vector: ArrayLike) -> float:
    with np.errstate(over="ignore", invalid="ignore"):
        residuals = split @ np.append(vector, -1.0)
        return float(residuals @ residuals)


def course() -> Surface:
    fit = json.loads(Path(__file__).with_name("surface-2021.json").read_bytes())
    return Surface(np.array(fit["start"]), np.array(fit["train"]), np.array(fit["validation"]))
