"""Breeding with the model as judge: of many children, only the promising are worth a query."""

from dataclasses import replace

import numpy as np

from ga_vector.facts import Brood
from ga_vector.search.breeding import Nursery
from ga_vector.search.guide.model import Model
from ga_vector.spaces.vector.space import VectorSpace

LITTER = 200


def screened(nursery: Nursery, space: VectorSpace, model: Model, count: int) -> Brood:
    """The `count` children that are predicted to be best."""
    litter = replace(nursery, space=space).offspring(LITTER)
    predicted = model.errors(litter.candidates)
    costs = nursery.archive.costs_of(predicted, litter.candidates)
    kept = np.sort(np.argsort(costs, kind="stable")[:count])
    assert litter.crossed is not None
    return Brood(
        "breeding, with the model choosing among the children",
        litter.candidates[kept],
        litter.origins[: len(kept)],
        litter.parents[kept],
        litter.crossed[kept],
        predicted[kept],
    )
