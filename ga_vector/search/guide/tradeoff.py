"""The best vector for any weights on the errors, predicted by a trusted model for no query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ga_vector.facts import Floats, Hints
from ga_vector.search.archive import Archive
from ga_vector.search.guide.descent import Descent
from ga_vector.search.guide.history import History
from ga_vector.search.guide.notes import Notes, Shape, Stage
from ga_vector.spaces.vector.box import Box

FRONT_POINTS = 41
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


def predict_front(archive: Archive, box: Box, hints: Hints | None = None) -> Front | None:
    """The front of two errors, from all weight on the first to all on the second."""
    second = np.linspace(0, 1, FRONT_POINTS)
    return _predict(archive, box, hints, np.column_stack([1 - second, second]))


def predict_best(
    archive: Archive, box: Box, weights: Sequence[float], hints: Hints | None = None
) -> tuple[Floats, Floats] | None:
    """The best vector for a weighted sum of the errors, and those errors."""
    front = _predict(archive, box, hints, np.array([weights], float))
    return front and (front.candidates[0], front.errors[0])


def _predict(archive: Archive, box: Box, hints: Hints | None, weights: Floats) -> Front | None:
    notes = Notes.recall(archive.memory)
    if not notes or notes.shape != Shape.EXACT or notes.stage == Stage.SURVEY:
        return None
    with np.errstate(all="ignore"):
        history = hints and History.of(hints, archive.objective)
        descent = Descent(archive, box, notes, history)
        whole = len(notes.genes) == np.count_nonzero(box.width)
        if not (whole and descent.complete and notes.shape == Shape.EXACT and not notes.misfits):
            return None
        candidates = np.array([descent.lowest(archive.objective.sign * row) for row in weights])
        errors = descent.predict(candidates)
        trusted = descent.spreads(candidates) < TRUSTED_WITHIN * np.abs(errors).sum(axis=1)
    return Front(weights[trusted], candidates[trusted], errors[trusted]) if trusted.any() else None
