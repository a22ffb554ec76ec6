"""The best vector for any weights on the errors, predicted by a trusted model for no query."""

from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Origin
from ga_vector.search import constants
from ga_vector.search.guide import fitting
from ga_vector.search.guide.guide import VectorGuide
from ga_vector.search.search import Search

FRONT_POINTS = 61
"""So that the weights 1:1, 1:2, 1:3 and 1:4 are among them."""


@dataclass(frozen=True)
class Front:
    """Predictions, none of which the server has answered."""

    weights: Floats
    """`(points, errors)`."""
    candidates: Floats
    """`(points, genes)`: the best vector for each row of weights, with any gap and shrinkage."""
    errors: Floats
    """`(points, errors)`."""


def predict_front(search: Search) -> Front | None:
    """From all weight on the first of two errors to all on the second. The weights sum to 1."""
    second = np.linspace(0, 1, FRONT_POINTS)
    total = sum(map(abs, search.trials.objective.weights)) or 1
    return predict(search, np.column_stack([1 - second, second]), total)


def predict(search: Search, weights: Floats, factor: float = 1) -> Front | None:
    """For each row of weights, times the factor. None unless one quadratic fits every answer."""
    trials, guide = search.trials, search.strategy
    if not isinstance(guide, VectorGuide) or trials.lowest is None:
        return None
    with np.errstate(all="ignore"):
        if not (state := guide.state_of(trials)).axes.size:
            return None
        fit = fitting.trusted(guide.observe(trials, state, 1, np.random.default_rng(0)), state)
        if fit is None:
            return None
        signed = trials.objective.sign * factor * weights
        steps = np.array([fit.minimum(fit.frame.region, row)[0] for row in signed])
        errors, spreads = fit.errors(steps), fit.level * np.sqrt(fit.model.variance(steps))
        candidates = fit.frame.batch(steps, Origin.MODEL).candidates
    sure = spreads < constants.TRUSTED_WITHIN * np.abs(errors).sum(axis=1)
    return Front(weights[sure], candidates[sure], errors[sure]) if sure.any() else None
