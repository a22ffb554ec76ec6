"""Searches over partitions, permutations and tours, driven by ask and tell."""

import numpy as np
from pydantic import TypeAdapter

from ga_vector.core.stop import Stop
from ga_vector.search.objective import Objective
from ga_vector.settings.run import AnySpace
from ga_vector.settings.search import SearchSettings

_SPACES = TypeAdapter(AnySpace)


def search_of(space, seed=1, **search):
    settings = _SPACES.validate_python(space).loaded()
    return settings.search(SearchSettings(**search), Objective(("cost",), (1.0,)), seed)


def solve(search, cost, budget, goal=-np.inf):
    """Search until the budget or the goal, or return why the search stopped by itself."""
    while len(search.archive) < budget and search.archive.costs.min(initial=np.inf) > goal:
        brood = search.ask()
        if isinstance(brood, Stop):
            return brood
        costs = [[cost(candidate.astype(int))] for candidate in brood.candidates]
        search.tell(brood, np.array(costs, float))
    return None


def instance(points, rule="EUC_2D"):
    """The text of a TSPLIB file."""
    rows = "".join(f"{number} {x} {y}\n" for number, (x, y) in enumerate(points, 1))
    return f"DIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: {rule}\nNODE_COORD_SECTION\n{rows}"
