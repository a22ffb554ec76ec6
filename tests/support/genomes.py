"""Searches over partitions, permutations and tours, driven by ask and tell."""

import numpy as np

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.stop import Stop
from tests.support import searching


def search_of(space, seed=1, **search):
    search = searching.search_of(space, seed=seed, names=("cost",), **search)
    search.scrutiny = Scrutiny.NONE
    return search


def solve(search, cost, budget, goal=-np.inf):
    """Search until the budget or the goal, or return why the search stopped by itself."""
    while len(search.trials) < budget and search.trials.costs.min(initial=np.inf) > goal:
        batch = search.ask()
        if isinstance(batch, Stop):
            return batch
        costs = [[cost(candidate.astype(int))] for candidate in batch.candidates]
        search.tell(search.trials.add(batch), np.array(costs, float))
    return None


def instance(points, rule="EUC_2D"):
    """The text of a TSPLIB file."""
    rows = "".join(f"{number} {x} {y}\n" for number, (x, y) in enumerate(points, 1))
    return f"DIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: {rule}\nNODE_COORD_SECTION\n{rows}"
