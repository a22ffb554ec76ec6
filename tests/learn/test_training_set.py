from itertools import permutations, product

import numpy as np
import pytest

from ga_vector.learn.lists import every, varied
from ga_vector.learn.machine import STATES, Action, follow
from ga_vector.learn.training_set import TrainingSet
from tests.support.policies import FAST, LOOPS_ON_TIES, SLOW


@pytest.fixture(scope="module")
def training_set():
    return TrainingSet(None)


@pytest.mark.parametrize("length", range(6))
@pytest.mark.parametrize("groups", [None, 2, 3])
def test_every_pattern_of_ties_comes_once(length, groups):
    lists = product(range(groups or length), repeat=length)
    patterns = {tuple(sorted(set(items)).index(item) for item in items) for items in lists}
    assert sorted(map(tuple, every(length, groups).tolist())) == sorted(patterns)


def test_varied_lists_are_the_permutations():
    assert sorted(map(tuple, varied(5, None).tolist())) == list(permutations(range(5)))


def test_steps_are_counted_as_in_the_published_figures(training_set):
    assert (STATES, training_set.measured) == (324, 870)
    failed, steps, _ = training_set.score(np.array([SLOW, FAST])).T
    assert failed.tolist() == [0, 0]
    assert steps.round(2).tolist() == [33.54, 28.67]
    ascending = np.arange(100, dtype=np.int8)[None]
    assert [len(list(follow(policy, ascending))) for policy in (SLOW, FAST)] == [5151, 200]


def test_a_policy_that_gets_further_fails_less(training_set):
    never_stops, stops_at_once = (np.full(STATES, action) for action in (Action.SWAP, Action.STOP))
    policies = np.array([never_stops, LOOPS_ON_TIES, stops_at_once, SLOW], np.uint8)
    failed = training_set.score(policies)[:, 0]
    # Of the three lists of two items, each of the middle policies arranges two.
    assert failed == pytest.approx([1, 1 - (2 + 2 / 3) / 7, 1 - (2 + 2 / 3) / 7, 0])


def test_the_numbered_moves_are_the_machines(training_set):
    rng = np.random.default_rng(0)
    for policy in rng.integers(1, len(Action), size=(5, STATES), dtype=np.uint8):
        positions = training_set.starts[4]
        expected = training_set.sights[positions]
        for _, states in follow(policy, every(4, None)):
            assert states.tolist() == expected.tolist()
            positions, expected = training_set.step(positions, policy[states])
