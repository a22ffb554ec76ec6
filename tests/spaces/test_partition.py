import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.spaces.partition.crossover import Alternate, Matched
from ga_vector.spaces.partition.labels import canonical
from ga_vector.spaces.partition.mutation import Move
from tests.support.genomes import search_of, solve


def test_renamings_are_one_candidate():
    labels = canonical(np.array([[4, 4, 0, 2, 0], [1, 1, 3, 0, 3]]), 5)
    assert labels.tolist() == [[0, 0, 1, 2, 1]] * 2
    assert labels.dtype == np.uint8


@pytest.mark.parametrize(("size", "pieces"), [(1, 1), (2, 5), (9, 1), (9, 2), (30, 7), (600, 256)])
@pytest.mark.parametrize(("crossover", "mutation"), [("matched", "regroup"), ("alternate", "move")])
def test_every_operator_gives_canonical_labels(size, pieces, crossover, mutation):
    operators = {"crossover": {"kind": crossover}, "mutation": {"kind": mutation}}
    space = search_of(
        {"kind": "partition", "size": size, "pieces": pieces}, **operators
    ).genetic.space
    rng = np.random.default_rng(size)
    first, second = space.seed(rng, 60), space.random(rng, 60)
    for labels in first, second, *space.cross(rng, first, second), space.mutate(rng, second):
        assert labels.dtype == np.uint8
        assert labels.max() < pieces
        highest = np.maximum.accumulate(labels.astype(int), axis=1)
        assert (np.diff(highest, prepend=-1) <= 1).all()


def test_the_classic_operators():
    rng = np.random.default_rng(0)
    one, other = Alternate().cross(rng, np.array([[0, 0, 0, 0]]), np.array([[0, 1, 2, 3]]))
    assert (one.tolist(), other.tolist()) == ([[0, 1, 0, 3]], [[0, 0, 2, 0]])
    moved = Move().mutate(rng, np.tile([0, 0, 1], (200, 1)), 5)
    assert {"".join(map(str, row)) for row in moved} == {"101", "201", "011", "021", "000", "002"}


def test_matched_crossover_keeps_what_parents_agree_on():
    # The parents differ only in the first item, which changes the name of every piece.
    first, second = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 1, 1, 0, 0, 0])
    children = Matched().cross(np.random.default_rng(0), *np.tile([[first], [second]], (1, 50, 1)))
    assert {tuple(row) for row in canonical(np.vstack(children), 2)} == {(*first,), (*second,)}


@pytest.mark.parametrize("guide", ["auto", "none"])
@pytest.mark.parametrize(
    ("size", "pieces", "count"), [(1, 1, 1), (6, 1, 1), (6, 3, 122), (6, 9, 203)]
)
def test_a_small_space_is_used_up(size, pieces, count, guide):
    search = search_of({"kind": "partition", "size": size, "pieces": pieces}, guide=guide)
    assert solve(search, np.sum, 1000) is Stop.EXHAUSTED
    assert len(search.trials) == count


def test_a_start_may_use_any_labels_but_not_too_many():
    space = {"kind": "partition", "size": 4, "pieces": 2}
    assert search_of(space | {"start": [7, -1, 7, 7]}).ask().candidates[0].tolist() == [0, 1, 0, 0]
    for start in [0, 1, 2, 0], [0, 1], []:
        with pytest.raises(InputError, match="4 labels, with at most 2"):
            search_of(space | {"start": start})
