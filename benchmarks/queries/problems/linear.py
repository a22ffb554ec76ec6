"""Linear models on features in their own units: made-up tables, and scikit-learn's real ones."""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from benchmarks.queries.problems.losses import Logistic, Loss, Rows, Squared
from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

LIMIT = 10.0
HIDDEN_ROWS = 2000
Start = Literal["overfit", "zeros"]


def linear(rows: Rows, size: int, loss: Loss, start: Start, limit: float = LIMIT) -> Problem:
    """The first `size` rows train, the next `size` validate, and the rest are hidden."""
    genes = rows.features.shape[1]
    splits = [rows.take(slice(size)), rows.take(slice(size, 2 * size))]
    hidden = rows.take(slice(2 * size, None))
    few = rows.take(slice(genes + 1 + genes // 5))
    return Problem(
        start=Squared().solve([few], limit) if start == "overfit" else np.zeros(genes),
        bounds=(-limit, limit),
        exact=lambda weights: np.array([loss.on(split, weights) for split in splits]),
        solve=lambda: loss.solve(splits, limit),
        test=lambda weights: loss.on(hidden, weights),
    )


def _made_up(rng: Generator, count: int, genes: int, orders: float) -> Rows:
    """An intercept, and correlated, off-centre features whose units span `orders` of magnitude.

    The targets have no noise yet.
    """
    others = genes - 1
    shared = rng.normal(size=(count, 3)) @ rng.normal(size=(3, others)) / 2
    plain = shared + 0.5 * rng.normal(size=(count, others)) + rng.normal(size=others)
    plain = np.column_stack([np.ones(count), plain])
    units = 10 ** np.append(0, rng.permutation(np.linspace(orders, 0, others)))
    return Rows(plain * units, plain @ rng.normal(size=genes))


def regression(
    rng: Generator,
    loss: Loss,
    *,
    genes: int = 11,
    orders: float = 6,
    size: int = 150,
    start: Start = "overfit",
) -> Problem:
    features, signal = _made_up(rng, 2 * size + HIDDEN_ROWS, genes, orders)
    if isinstance(loss, Logistic):
        targets = np.sign(signal - np.median(signal) + rng.logistic(size=len(signal)))
    else:
        targets = signal + 0.7 * rng.standard_t(4, len(signal))
    return linear(Rows(features, targets), size, loss, start)


def on_bound(rng: Generator) -> Problem:
    """Three features are in units so small that their weights would like to pass the bounds."""
    features, signal = _made_up(rng, 300 + HIDDEN_ROWS, 11, 6)
    weights = np.linalg.lstsq(features, signal)[0]
    strongest = 1 + np.argsort(np.abs(weights * features.std(axis=0))[1:])[-3:]
    features[:, strongest] *= np.abs(weights[strongest]) / (2 * LIMIT)
    targets = signal + 0.7 * rng.normal(size=len(signal))
    return linear(Rows(features, targets), 150, Squared(), "overfit")


def inert(rng: Generator) -> Problem:
    """Four of the eleven genes do nothing."""
    features, signal = _made_up(rng, 300 + HIDDEN_ROWS, 7, 6)
    padded = np.column_stack([features, np.zeros((len(signal), 4))])[:, rng.permutation(11)]
    targets = signal + 0.7 * rng.normal(size=len(signal))
    return linear(Rows(padded, targets), 150, Squared(), "overfit")


def failing(rng: Generator) -> Problem:
    """The server fails where the errors blow up, and beyond a wall just past the optimum."""
    sound = regression(rng, Squared())
    ceiling = 100 * sound.cost(sound.start)
    journey = sound.optimum - sound.start
    walled = rng.choice(len(journey), 3, replace=False)

    def exact(weights: Floats) -> Floats:
        errors = sound.exact(weights)
        overshoot = np.mean((weights - sound.optimum)[walled] / journey[walled])
        return np.full(2, np.nan) if errors.sum() > ceiling or overshoot > 0.1 else errors

    return replace(sound, exact=exact)


def table(rng: Generator, rows: Rows, loss: Loss, start: Start, limit: float = LIMIT) -> Problem:
    """A real table with an intercept, split at random into thirds."""
    count = len(rows.targets)
    rows = Rows(np.column_stack([np.ones(count), rows.features]), rows.targets)
    return linear(rows.take(rng.permutation(count)), count // 3, loss, start, limit)


def diabetes() -> Rows:
    """Progress of the disease, in hundreds, from ten raw measurements."""
    from sklearn.datasets import load_diabetes

    features, targets = load_diabetes(return_X_y=True, scaled=False)
    return Rows(features, targets / 100)


def breast_cancer() -> Rows:
    """Benign or not, from the ten raw mean measurements."""
    from sklearn.datasets import load_breast_cancer

    features, targets = load_breast_cancer(return_X_y=True)
    return Rows(features[:, :10], 2.0 * targets - 1)


def wine() -> Rows:
    """Malic acid, from the last ten raw measurements."""
    from sklearn.datasets import load_wine

    columns = load_wine().data
    return Rows(columns[:, 3:], columns[:, 1])
