"""Scores as a competition's server gives them: stepped, rounded, and within natural bounds.

The cost is the negative of the score.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from benchmarks.queries.problems import measures
from benchmarks.queries.problems.datasets import ROWS, Draw, Table, relabelled, standardised
from benchmarks.queries.problems.problem import Bounds, Problem
from ga_vector.core.arrays import Floats

Measure = Callable[[np.ndarray, np.ndarray], float]
SEARCHES, DOCUMENTS = 150, 25


def _board(score: Callable[[Floats], float], start: Floats, bounds: Bounds) -> Problem:
    return Problem(
        start=np.asarray(start, float),
        bounds=bounds,
        exact=lambda weights: np.array([-score(weights)], float),
        digits=5,
        names=("score",),
        unit="gap",
    )


def blend(draw: Draw, table: Table, measure: Measure, models: int, start: float = 0) -> Problem:
    """A weighted mean of predictions, from equal weights that sum to 1 or are all `start`."""
    predictions, targets = draw.predictions(table, models), table.scored.targets
    if targets.dtype == bool:
        predictions = expit(6 * (predictions - 0.5))

    def score(weights: Floats) -> float:
        return measure(weights @ predictions / max(weights.sum(), 1e-12), targets)

    return _board(score, np.full(models, start or 1 / models), (0, 1))


def stack(draw: Draw, table: Table, measure: Measure, models: int) -> Problem:
    """A blend whose weights may be negative, and need not sum to 1."""
    predictions, targets = draw.predictions(table, models), table.scored.targets
    start = np.full(models, 1 / models)
    return _board(lambda weights: measure(weights @ predictions, targets), start, (-1, 1))


def _relevance(draw: Draw, merit: Floats) -> measures.Classes:
    """Grades 0 to 3, by each document's noisy place within its search."""
    judged = standardised(merit.ravel()).reshape(merit.shape) + draw.rng.normal(0, 0.8, merit.shape)
    return np.digitize(np.argsort(np.argsort(judged)), DOCUMENTS - np.array([7, 3, 1]))


def ranker(draw: Draw, measure: Measure, start: Floats, bounds: tuple[float, float]) -> Problem:
    """Documents ordered by a weighted sum of their features, of which some are useless."""
    genes = len(start)
    features = draw.correlated(SEARCHES * DOCUMENTS, genes).reshape(SEARCHES, DOCUMENTS, genes)
    worth = draw.rng.uniform(*bounds, genes) * (draw.rng.random(genes) < 0.7)
    relevance = _relevance(draw, np.tanh(features) @ worth)
    features = features * draw.rng.lognormal(0, 0.4, genes)
    return _board(lambda weights: measure(features @ weights, relevance), start, bounds)


def bm25(draw: Draw, fields: int = 3) -> Problem:
    """BM25F's saturation, and each field's length normalisation and boost, from their defaults."""
    shape = SEARCHES, DOCUMENTS, fields
    merit, lengths = draw.rng.normal(size=shape[:2]), draw.rng.lognormal(-0.3, 0.8, shape)
    telling, verbosity = draw.rng.uniform(0.1, 1, (2, fields))
    rates = np.exp(merit[..., None] * telling) * lengths**verbosity
    counts = draw.rng.poisson(rates * draw.rng.lognormal(0, 0.7, fields), (2, *shape))
    rarities, relevance = draw.rng.uniform(1, 4, (2, SEARCHES, 1)), _relevance(draw, merit)

    def score(weights: Floats) -> float:
        saturation, normalisations, boosts = np.split(weights, [1, 1 + fields])
        matches = counts / (1 + normalisations * (lengths - 1)) @ boosts
        return measures.ndcg(np.sum(rarities * matches / (saturation + matches), 0), relevance)

    bounds = np.array([(0.1, 3)] + [(0, 1)] * fields + [(0, 10)] * fields)
    return _board(score, [1.2] + [0.75] * fields + [1] * fields, bounds)


def cuts(draw: Draw, table: Table, count: int) -> Problem:
    """Where to round a regression's output to grades, from halfway between them."""
    shares = np.cumsum(draw.rng.dirichlet(np.full(count + 1, 8)))[:-1]
    edges = np.quantile(table.train.targets, shares)
    table = relabelled(table, lambda targets: np.digitize(targets, edges))
    output, grades = draw.predictions(table, 5).mean(axis=0), table.scored.targets

    def score(places: Floats) -> float:
        return measures.kappa(np.digitize(output, np.sort(places)), grades)

    return _board(score, np.arange(count) + 0.5, (0, count))


def thresholds(draw: Draw, count: int) -> Problem:
    """One for each of several rare labels, whose chances are badly calibrated."""
    odds = draw.correlated(ROWS, count) * draw.rng.uniform(1, 3, count)
    odds -= draw.rng.uniform(1, 4, count)
    labels = np.asfortranarray(draw.rng.random(odds.shape) < expit(odds))
    chances = np.asfortranarray(expit(odds + draw.rng.normal(0, 0.7, count)))
    start = np.full(count, 0.5)
    return _board(lambda limits: measures.macro_f1(chances > limits, labels), start, (0, 1))


def multipliers(draw: Draw) -> Problem:
    """One for each digit's chance, before the likeliest is chosen."""
    digits = np.arange(10)
    table = relabelled(draw.real("digits"), lambda targets: targets[:, None] == digits)
    chances = np.exp(6 * draw.predictions(table, 3).mean(axis=0) + draw.rng.normal(0, 0.4, 10))

    def score(weights: Floats) -> float:
        guesses = np.argmax(chances * weights, axis=1)[:, None] == digits
        return measures.macro_f1(guesses, table.scored.targets)

    return _board(score, np.ones(10), (0, 3))


def classifier(draw: Draw, table: Table, measure: Measure, genes: int, limit: float) -> Problem:
    """An intercept and weights for some columns, from zeros."""
    features, labels = table.scored
    chosen = draw.rng.choice(features.shape[1], genes - 1, replace=False)
    features = np.column_stack([np.ones(len(labels)), features[:, chosen]])
    start, bounds = np.zeros(genes), (-limit, limit)
    return _board(lambda weights: measure(features @ weights > 0, labels), start, bounds)


def neighbours(draw: Draw, count: int = 7) -> Problem:
    """Each column's weight in the distance of a nearest-neighbour regression."""
    train, scored = _diabetes(draw)
    squares = (scored.features[:, None] - train.features) ** 2

    def score(weights: Floats) -> float:
        nearest = np.argpartition(squares @ weights, count)[:, :count]
        return measures.negative_rmse(train.targets[nearest].mean(axis=1), scored.targets)

    return _board(score, np.full(squares.shape[-1], 0.5), (0, 1))


def trading(draw: Draw, signals: int) -> Problem:
    """The Sharpe ratio of going long or short by a weighted vote, after the cost of trades."""
    votes = draw.correlated(ROWS, signals)
    edge = standardised(votes @ draw.rng.normal(0.3, 1, signals))
    returns = 0.2 * edge + draw.rng.standard_t(5, ROWS)

    def score(weights: Floats) -> float:
        positions = np.where(votes @ weights > 0, 1.0, -1.0)
        gains = positions * returns - 0.02 * np.abs(np.diff(positions, prepend=0))
        return np.sqrt(252) * gains.mean() / gains.std()

    return _board(score, np.full(signals, 1 / signals), (-1, 1))


def _diabetes(draw: Draw) -> Table:
    return relabelled(draw.real("diabetes"), lambda progress: progress / 100)


def _cancer(draw: Draw) -> Table:
    return relabelled(draw.real("breast_cancer"), lambda benign: benign == 1)


def _odd_digits(draw: Draw) -> Table:
    return relabelled(draw.real("digits"), lambda digits: digits % 2 == 1)


MAKERS: dict[str, Callable[[Draw], Problem]] = {
    "blend-auc": lambda d: blend(d, d.labels(), measures.auc, 12),
    "blend-auc-30": lambda d: blend(d, d.labels(20), measures.auc, 30, start=0.5),
    "blend-auc-digits": lambda d: blend(d, _odd_digits(d), measures.auc, 8),
    "blend-log-loss": lambda d: blend(d, d.labels(), measures.log_likelihood, 6, start=1),
    "blend-log-loss-cancer": lambda d: blend(d, _cancer(d), measures.log_likelihood, 10),
    "blend-spearman": lambda d: blend(d, d.numbers(), measures.spearman, 16),
    "blend-spearman-diabetes": lambda d: blend(d, _diabetes(d), measures.spearman, 5, start=0.5),
    "blend-precision": lambda d: blend(d, d.labels(share=0.08), measures.average_precision, 9),
    "stack-rmse": lambda d: stack(d, d.numbers(), measures.negative_rmse, 20),
    "stack-mae-diabetes": lambda d: stack(d, _diabetes(d), measures.negative_mae, 4),
    "ranker-ndcg": lambda d: ranker(d, measures.ndcg, np.full(10, 0.1), (-1, 1)),
    "ranker-ndcg-24": lambda d: ranker(d, measures.ndcg, np.ones(24), (0, 5)),
    "ranker-map": lambda d: ranker(d, measures.average_precision, np.zeros(14), (-1, 1)),
    "ranker-mrr": lambda d: ranker(d, measures.reciprocal_rank, np.eye(6)[0], (0, 2)),
    "ranker-bm25": bm25,
    "cuts-kappa": lambda d: cuts(d, d.numbers(), 5),
    "cuts-kappa-diabetes": lambda d: cuts(d, _diabetes(d), 3),
    "thresholds-f1": lambda d: thresholds(d, 12),
    "multipliers-f1-digits": multipliers,
    "classifier-accuracy": lambda d: classifier(d, d.labels(10), measures.accuracy, 11, 1),
    "classifier-accuracy-cancer": lambda d: classifier(d, _cancer(d), measures.accuracy, 7, 5),
    "classifier-mcc-digits": lambda d: classifier(d, _odd_digits(d), measures.matthews, 18, 3),
    "neighbours-diabetes": neighbours,
    "trading-sharpe": lambda d: trading(d, 8),
}
