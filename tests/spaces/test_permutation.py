from itertools import permutations

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.spaces.permutation.crossover import OrderCrossover, PermutationCrossover, Pmx
from ga_vector.spaces.permutation.mutation import Inversion, PermutationMutation, Swap, Window
from ga_vector.spaces.permutation.space import shuffled
from tests.support.genomes import search_of, solve


@pytest.mark.parametrize("size", [1, 2, 3, 17, 256, 257])
def test_every_operator_keeps_orders_whole(size):
    rng = np.random.default_rng(size)
    first, second = shuffled(rng, 40, size), shuffled(rng, 40, size)
    results = [kind(rate=1).mutate(rng, first) for kind in PermutationMutation.__subclasses__()]
    for kind in PermutationCrossover.__subclasses__():
        results += kind().cross(rng, first, second)
        assert np.array_equal(kind().cross(rng, first, first)[0], first)
    for orders in results:
        assert orders.dtype == first.dtype
        assert (np.sort(orders) == np.arange(size)).all()


@pytest.mark.parametrize(
    ("crossover", "child"),
    [(Pmx(), [7, 1, 6, 3, 4, 5, 0, 2]), (OrderCrossover(), [7, 6, 1, 3, 4, 5, 0, 2])],
)
def test_a_child_worked_by_hand(crossover, child):
    keeper, donor = np.arange(8)[None], np.array([[7, 3, 6, 4, 5, 1, 0, 2]])
    assert crossover.fill(None, keeper, donor, np.isin(keeper, [3, 4, 5])).tolist() == [child]


@pytest.mark.parametrize(
    ("mutation", "orders"),
    [
        (Swap(rate=1), "1023 2103 3120 0213 0321 0132"),
        (Inversion(rate=1), "1023 2103 3210 0213 0321 0132"),
        (Window(rate=1, longest=1), "1023 1203 1230 0213 0231 0132 2013 3012 0312"),
    ],
)
def test_a_mutation_reaches_exactly_its_neighbours(mutation, orders):
    mutants = mutation.mutate(np.random.default_rng(0), np.tile(np.arange(4), (500, 1)))
    assert {"".join(map(str, mutant)) for mutant in mutants} == set(orders.split())


def test_a_black_box_is_solved():
    hidden = np.random.default_rng(0).permutation(15)
    search = search_of({"kind": "permutation", "size": 15})
    solve(search, lambda order: np.abs(order - hidden).sum(), 5000, goal=0)
    assert search.trials.costs.min() == 0


def test_a_small_space_is_used_up_beginning_with_the_start():
    search = search_of({"kind": "permutation", "size": 5, "start": [4, 3, 2, 1, 0]})
    assert solve(search, lambda order: order[0], 1000) is Stop.EXHAUSTED
    tried = search.trials.candidates.tolist()
    assert tried[0] == [4, 3, 2, 1, 0]
    assert sorted(map(tuple, tried)) == list(permutations(range(5)))


def test_mistakes_are_named():
    with pytest.raises(InputError, match="each of 0 to 2 once"):
        search_of({"kind": "permutation", "size": 3, "start": [1, 2, 3]})
    with pytest.raises(InputError, match=r"sbx does not suit.*pmx, order"):
        search_of({"kind": "permutation", "size": 3}, crossover={"kind": "sbx"})
