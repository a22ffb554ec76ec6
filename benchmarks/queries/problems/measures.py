"""The measures that leaderboards use. More is better, and labels are booleans."""

import numpy as np
from numpy.typing import NDArray

from ga_vector.core.arrays import Floats

Labels = NDArray[np.bool_]
Classes = NDArray[np.intp]


def auc(scores: Floats, labels: Labels) -> float:
    negatives, positives = np.sort(scores[~labels]), np.sort(scores[labels])
    beaten = sum(np.searchsorted(negatives, positives, side).mean() for side in ("left", "right"))
    return beaten / (2 * len(negatives))


def log_likelihood(chances: Floats, labels: Labels) -> float:
    return np.log(np.clip(np.where(labels, chances, 1 - chances), 1e-15, 1)).mean()


def spearman(scores: Floats, targets: Floats) -> float:
    """Ties go by position."""
    first, second = (np.argsort(np.argsort(one, stable=True)) for one in (scores, targets))
    return 1 - 6 * np.mean((first - second) ** 2.0) / (len(scores) ** 2 - 1)


def negative_rmse(predictions: Floats, targets: Floats) -> float:
    return -np.sqrt(np.mean((predictions - targets) ** 2))


def negative_mae(predictions: Floats, targets: Floats) -> float:
    return -np.mean(np.abs(predictions - targets))


def accuracy(guesses: Labels, labels: Labels) -> float:
    return np.mean(guesses == labels)


def matthews(guesses: Labels, labels: Labels) -> float:
    spread = guesses.std() * labels.std()
    return (np.mean(guesses & labels) - guesses.mean() * labels.mean()) / spread if spread else 0


def macro_f1(guesses: Labels, labels: Labels) -> float:
    """Both are `(rows, labels)`."""
    return np.mean(2 * (guesses & labels).sum(0) / (guesses.sum(0) + labels.sum(0)))


def kappa(guesses: Classes, grades: Classes) -> float:
    """Cohen's, with quadratic weights."""
    by_chance = guesses.var() + grades.var() + (guesses.mean() - grades.mean()) ** 2
    return 1 - np.mean((guesses - grades) ** 2) / by_chance


def _ranked(scores: Floats, relevance: np.ndarray) -> np.ndarray:
    """Each search's relevances, best score first. Ties go by position."""
    return np.take_along_axis(relevance, np.argsort(-scores, stable=True), -1)


def ndcg(scores: Floats, relevance: Classes, depth: int = 10) -> float:
    """Both are `(searches, documents)`."""
    gains = 2.0**relevance - 1
    discounts = 1 / np.log2(np.arange(depth) + 2)
    found, ideal = _ranked(scores, gains), -np.sort(-gains)
    return np.mean((found[:, :depth] @ discounts) / (ideal[:, :depth] @ discounts))


def average_precision(scores: Floats, relevance: Labels | Classes) -> float:
    """Of one list, or the mean of several."""
    hits = _ranked(scores, relevance > 0)
    precisions = hits.cumsum(-1) / np.arange(1, hits.shape[-1] + 1)
    return np.mean((precisions * hits).sum(-1) / hits.sum(-1))


def reciprocal_rank(scores: Floats, relevance: Classes) -> float:
    """Of each search's most relevant document."""
    return np.mean(1 / (_ranked(scores, relevance).argmax(-1) + 1))
