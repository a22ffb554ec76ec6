"""The best vector for any weights on the errors, predicted by a trusted model for no query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Hints
from ga_vector.core.trials import Trials
from ga_vector.search.guide.history import History
from ga_vector.search.guide.model import Model
from ga_vector.search.guide.notes import Notes, Shape, Stage
from ga_vector.search.guide.steps import Stepper
from ga_vector.search.guide.trust import refit
from ga_vector.spaces.vector.box import Box

FRONT_POINTS = 41
FLATTEST = 1e-12
REWEIGHTINGS = 30
# A prediction is offered only if its standard deviation is below this share of it.
TRUSTED_WITHIN = 0.02


@dataclass(frozen=True)
class Front:
    """Predictions, none of which the server has answered."""

    weights: Floats
    """`(points, errors)`."""
    candidates: Floats
    """`(points, genes)`: the best vector for each row of weights."""
    errors: Floats
    """`(points, errors)`."""


def predict_front(trials: Trials, box: Box, hints: Hints | None = None) -> Front | None:
    """The front of two errors, from all weight on the first to all on the second."""
    second = np.linspace(0, 1, FRONT_POINTS)
    return _predict(trials, box, hints, np.column_stack([1 - second, second]))


def predict_best(
    trials: Trials, box: Box, weights: Sequence[float], hints: Hints | None = None
) -> tuple[Floats, Floats] | None:
    """The best vector for a weighted sum of the errors, and those errors."""
    front = _predict(trials, box, hints, np.array([weights], float))
    return (front.candidates[0], front.errors[0]) if front else None


def _predict(trials: Trials, box: Box, hints: Hints | None, weights: Floats) -> Front | None:
    with np.errstate(all="ignore"):
        model = _trusted_model(trials, box, hints)
        if model is None:
            return None
        sample = model.sample
        stepper = Stepper(model, sample.room(box), np.ones(len(sample.genes), bool), 0, FLATTEST)
        steps = np.array([_lowest(stepper, trials.objective.sign * row) for row in weights])
        candidates = box.clamp(sample.vectors(steps))
        errors = model.errors(candidates)
        spreads = sample.level * np.sqrt(model.predict(steps).variances)
    sure = spreads < TRUSTED_WITHIN * np.abs(errors).sum(axis=1)
    return Front(weights[sure], candidates[sure], errors[sure]) if sure.any() else None


def _trusted_model(trials: Trials, box: Box, hints: Hints | None) -> Model | None:
    """The model, if it is one quadratic of all the genes that every answer bears out."""
    notes = Notes.recall(trials.state)
    if not notes or notes.stage == Stage.SURVEY or len(notes.genes) < np.count_nonzero(box.width):
        return None
    if notes.shape != Shape.EXACT:
        return None
    model = refit(trials, box, notes, History.of(hints, trials.objective) if hints else None)
    borne_out = notes.shape == Shape.EXACT and not notes.misfits and not len(notes.waiting)
    return model if borne_out and model.sample.fixes_a_quadratic else None


def _lowest(stepper: Stepper, weights: Floats) -> Floats:
    model, sample = stepper.model, stepper.model.sample
    shrinkage = sample.weights[len(weights) :]
    weights = np.append(weights, shrinkage) / np.abs(weights).sum()
    step = stepper.lowest(weights)
    # Roots of quadratics are minimised by reweighting the quadratics until the two agree.
    for _ in range(REWEIGHTINGS if sample.power == 2 else 0):
        values = sample.unpowered(model.predict(step[None]).changes)[0]
        step = stepper.lowest(weights / np.maximum(values / sample.values, 1e-9))
    return step
