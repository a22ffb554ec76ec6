from itertools import permutations, product

import numpy as np
import pytest

from ga_vector.learn.course import Course
from ga_vector.learn.lists import every, varied
from ga_vector.learn.machine import STATES, Action, follow
from tests.support.policies import FAST, LOOPS_ON_TIES, SLOW


@pytest.fixture(scope="module")
def course():
    return Course(None)


@pytest.mark.parametrize("length", range(6))
@pytest.mark.parametrize("groups", [None, 2, 3])
def test_every_pattern_of_ties_comes_once(length, groups):
    lists = product(range(groups or length), repeat=length)
    patterns = {tuple(sorted(set(items)).index(item) for item in items) for items in lists}
    assert sorted(map(tuple, every(length, groups).tolist())) == sorted(patterns)


def test_varied_lists_are_the_permutations():
    assert sorted(map(tuple, varied(5, None).tolist())) == list(permutations(range(5)))


def test_steps_are_counted_as_in_the_published_figures(course):
    assert (STATES, course.measured) == (324, 870)
    failed, steps, _ = course.mark(np.array([SLOW, FAST])).T
    assert failed.tolist() == [0, 0]
    assert steps.round(2).tolist() == [33.54, 28.67]
    ascending = np.arange(100, dtype=np.int8)[None]
    assert [len(list(follow(policy, ascending))) for policy in (SLOW, FAST)] == [5151, 200]


def test_a_policy_that_gets_further_fails_less(course):
    never_stops, stops_at_once = (np.full(STATES, action) for action in (Action.SWAP, Action.STOP))
    policies = np.array([never_stops, LOOPS_ON_TIES, stops_at_once, SLOW], np.uint8)
    failed = course.mark(policies)[:, 0]
    # Of the three lists of two items, each of the middle policies arranges two.
    assert failed == pytest.approx([1, 1 - (2 + 2 / 3) / 7, 1 - (2 + 2 / 3) / 7, 0])


def test_the_numbered_moves_are_the_machines(course):
    rng = np.random.default_rng(0)
    for policy in rng.integers(1, len(Action), size=(5, STATES), dtype=np.uint8):
        positions = course.starts[4]
        expected = course.sights[positions]
        for _, states in follow(policy, every(4, None)):
            assert states.tolist() == expected.tolist()
            positions, expected = course.step(positions, policy[states])
