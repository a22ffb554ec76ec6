"""The strategies that `search.guide` can name. Each is built from the GA that it guides."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from ga_vector.search.genetic.algorithm import GeneticAlgorithm
from ga_vector.search.search import Strategy
from ga_vector.search.stagnation import UntilStagnation
from ga_vector.spaces.partition.space import PartitionSpace
from ga_vector.spaces.permutation.mutation import Window
from ga_vector.spaces.vector.space import VectorSpace

# The partition guide has a weight for each pair of items. Past this many it is too slow to pay.
MOST_GUIDED_ITEMS = 200
# A search for a tour has converged after this many kicks for each city with no gain.
KICKS_A_CITY = 100


def automatic(genetic: GeneticAlgorithm, only_children: bool = False) -> Strategy:
    """The guide for this kind of space, imported only when needed: scipy and numba load slowly."""
    space = genetic.space
    if isinstance(space, VectorSpace):
        from ga_vector.search.guide.guide import VectorGuide

        return VectorGuide(genetic, space, only_children)
    if isinstance(space, PartitionSpace) and space.starts.shape[1] <= MOST_GUIDED_ITEMS:
        from ga_vector.search.partition_guide.guide import PartitionGuide

        return PartitionGuide(genetic, space.pieces)
    if getattr(space, "kicks", None) is not None:
        from ga_vector.spaces.tour.space import TourSpace

        tours, cities = cast(TourSpace, space), space.starts.shape[1]
        patience = KICKS_A_CITY * cities // (tours.kicks or cities)
        quick = replace(tours, mutation=Window(rate=1), kicks=None).at(tours.merged_by)
        return UntilStagnation(genetic, patience, 2 * tours.merged_by, quick)
    return genetic


STRATEGIES: dict[str, Callable[[GeneticAlgorithm], Strategy]] = {
    "auto": automatic,
    "screen": partial(automatic, only_children=True),
    "none": lambda genetic: genetic,
}
