"""Drive a vector search by ask and tell, with no store and no server."""

import numpy as np
from scipy.optimize import lsq_linear

from ga_vector.assembly.searches import build_search
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.mock.settings import CourseSurface
from ga_vector.search import recommend
from ga_vector.settings.run import Settings

COURSE = CourseSurface().build()
NAMES = ("train", "validation")


def search_of(space, *, objective=None, seed=1, hints=None, names=NAMES, **search):
    settings = Settings.model_validate(
        {
            "seed": seed,
            "space": space,
            "evaluator": {"kind": "function", "function": "tests:function"},
            "objective": objective or {},
            "search": search,
        }
    ).loaded()
    return build_search(settings, Trials(settings.objective.build(names)), hints)


def new_search(start, bounds=(-10, 10), *, errors=2, **options):
    space = {"kind": "vector", "start": np.array(start, float).tolist(), "bounds": bounds}
    return search_of(space, **{"names": NAMES[:errors]} | options)


def drive(search, function, budget=200, told=None, count=1):
    """The search's stop, or None at the budget. `told` collects each batch and its errors."""
    while len(search.trials) < budget:
        batch = search.ask(count)
        if isinstance(batch, Stop):
            return batch
        with np.errstate(all="ignore"):
            errors = np.array([np.atleast_1d(function(row)) for row in batch.candidates], float)
        search.tell(search.trials.add(batch), errors)
        if told is not None:
            told.append((batch, errors))
    return None


def retell(search, told):
    for batch, errors in told:
        search.tell(search.trials.add(batch), errors)
    return search


def best_of(search):
    return recommend.scored(search.trials, recommend.best(search.trials))


def best_cost(search):
    return search.trials.costs[search.trials.lowest]


def queries_to(search, cost):
    reached = np.flatnonzero(search.trials.costs <= cost)
    return reached[0] + 1 if len(reached) else np.inf


def least_squares(surface, weights=(1, 1), limit=10):
    """The errors at the true optimum, found with the data in hand."""
    rows = np.vstack([weights[0] ** 0.5 * surface.train, weights[1] ** 0.5 * surface.validation])
    sizes = np.linalg.norm(rows[:, :-1], axis=0)
    bounds = -limit * sizes, limit * sizes
    fit = lsq_linear(rows[:, :-1] / sizes, rows[:, -1], bounds, "bvls", tol=1e-15)
    return np.array(surface(fit.x / sizes))


LEAST = least_squares(COURSE).sum()
