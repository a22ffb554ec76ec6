"""Linear regressions as surfaces: made from a seed, or from a user's table."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.inputs.files import read_table
from ga_vector.mock.surfaces import Surface

SPLITS = 3
ROWS_A_GENE = 3
LIMIT = 10
"""Starts and true weights are within ± this, so that the default bounds suit every surface."""


def scaled_regression(genes: int, orders: float, rows: int | None, seed: int) -> Surface:
    rng = np.random.default_rng(seed)
    count = SPLITS * (rows or ROWS_A_GENE * genes)
    shared = rng.standard_normal((count, 1)) * rng.uniform(-1, 1, genes)
    features = rng.standard_normal((count, genes)) + shared
    target = _noisy(rng, features @ rng.standard_normal(genes))
    scales = 10 ** rng.permutation(np.linspace(0, orders, genes))
    return _split(features * scales, target)


def polynomial_regression(degree: int, rows: int | None, seed: int) -> Surface:
    rng = np.random.default_rng(seed)
    position = rng.uniform(-1, 1, SPLITS * (rows or ROWS_A_GENE * (degree + 1)))
    # A wave is no polynomial, so every power has something to add.
    wave = np.sin(rng.uniform(2, 5) * position + rng.uniform(0, 2 * np.pi))
    x = (position + rng.uniform(0, 0.5)) * rng.uniform(10, 30)
    return _split(np.vander(x, degree + 1, increasing=True), _noisy(rng, wave))


def table_regression(file: Path, seed: int) -> Surface:
    table = read_table(file)
    if table.shape[1] < 2 or len(table) < SPLITS:
        raise InputError(
            f"{file}: needs at least {SPLITS} rows, each with its features and then the target."
        )
    shuffled = np.random.default_rng(seed).permutation(table)
    return _split(shuffled[:, :-1], shuffled[:, -1])


def _noisy(rng: Generator, signal: Floats) -> Floats:
    unit: Floats = signal / signal.std()
    return unit + 0.3 * rng.standard_normal(len(signal))


def _split(features: Floats, target: Floats) -> Surface:
    parts = np.array_split(np.column_stack([features, target]), SPLITS)
    train, validation, test = (_compact(part) for part in parts)
    return Surface(_overfit(train), train, validation, test)


def _compact(rows: Floats) -> Floats:
    """R of a QR has the rows' mean squared errors, at a size that does not grow with the rows."""
    return np.asarray(np.linalg.qr(rows / np.sqrt(len(rows)), mode="r"))


def _overfit(train: Floats) -> Floats:
    """The weights within ± LIMIT that fit the train split best."""
    sizes = np.linalg.norm(train[:, :-1], axis=0)
    sizes[sizes == 0] = 1
    features, target = train[:, :-1] / sizes, train[:, -1]
    weights: Floats = np.linalg.lstsq(features, target)[0]
    if (np.abs(weights / sizes) > LIMIT).any():
        from scipy.optimize import lsq_linear

        weights = lsq_linear(features, target, (-LIMIT * sizes, LIMIT * sizes), "bvls").x
    weights /= sizes
    return weights.clip(-LIMIT, LIMIT)
