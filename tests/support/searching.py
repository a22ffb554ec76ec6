"""Drive a vector search by ask and tell, with no store and no server."""

from dataclasses import replace

import numpy as np
from scipy.optimize import lsq_linear

from ga_vector.core.stop import Stop
from ga_vector.mock.settings import CourseSurface
from ga_vector.settings.objective import ObjectiveSettings
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.vector import VectorSettings

COURSE = CourseSurface().build()
NAMES = ("train", "validation")


def new_search(start, bounds=(-10, 10), *, objective=None, seed=1, hints=None, errors=2, **search):
    space = VectorSettings(start=np.array(start, float).tolist(), bounds=bounds).loaded()
    built = ObjectiveSettings(**(objective or {})).build(NAMES[:errors])
    return space.search(SearchSettings(**search), built, seed, hints)


def drive(search, function, budget=200, told=None):
    """The search's stop, or None at the budget. `told` collects each brood and its errors."""
    while len(search.archive) < budget:
        brood = search.ask()
        if isinstance(brood, Stop):
            return brood
        with np.errstate(all="ignore"):
            errors = np.array([np.atleast_1d(function(row)) for row in brood.candidates], float)
        search.tell(brood, errors)
        if told is not None:
            told.append((brood, errors))
    return None


def retell(search, told):
    """As a resume does: only the newest brood has its memory."""
    for brood, errors in told[:-1]:
        search.tell(replace(brood, memory={}), errors)
    search.tell(*told[-1])
    return search


def best_cost(search):
    return search.archive.costs[search.archive.best]


def queries_to(search, cost):
    reached = np.flatnonzero(search.archive.costs <= cost)
    return reached[0] + 1 if len(reached) else np.inf


def least_squares(surface, weights=(1, 1), limit=10):
    """The errors at the true optimum, found with the data in hand."""
    rows = np.vstack([weights[0] ** 0.5 * surface.train, weights[1] ** 0.5 * surface.validation])
    sizes = np.linalg.norm(rows[:, :-1], axis=0)
    bounds = -limit * sizes, limit * sizes
    fit = lsq_linear(rows[:, :-1] / sizes, rows[:, -1], bounds, "bvls", tol=1e-15)
    return np.array(surface(fit.x / sizes))


LEAST = least_squares(COURSE).sum()
