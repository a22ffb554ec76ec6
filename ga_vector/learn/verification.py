"""The verification that a policy must pass before it is written out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Mask
from ga_vector.learn.lists import every, varied
from ga_vector.learn.machine import STATES, Action, Lists, Policy, follow, in_order

# Every list is tried up to this length, and every one without needless ties at the next.
LONGEST_WITH_TIES = 7
LONG_LENGTHS = (9, 10, 15, 100)
LONG_LISTS = 20


@dataclass(frozen=True)
class Verification:
    fault: str | None
    """What the policy got wrong first, if anything."""
    lists: int
    """How many lists it arranged."""
    met: Mask
    """`(STATES,)`: the states that it met. Its actions in the others do not matter."""


def verify(policy: Policy, groups: int | None, rng: Generator) -> Verification:
    met, passed = np.zeros(STATES, bool), 0
    for lists in _test_lists(groups, rng):
        arranged = 0
        for machines, states in follow(policy, lists):
            met[states] = True
            stopping = policy[states] == Action.STOP
            if stopping.any():
                arranged += int(in_order(machines.lists[stopping]).sum())
        if arranged < len(lists):
            fault = f"{len(lists) - arranged:,} of {len(lists):,} lists of {lists.shape[1]} items"
            return Verification(fault, passed, met)
        passed += arranged
    return Verification(None, passed, met)


def _test_lists(groups: int | None, rng: Generator) -> Iterator[Lists]:
    for length in range(LONGEST_WITH_TIES + 1):
        yield every(length, groups)
    yield varied(LONGEST_WITH_TIES + 1, groups)
    for length in LONG_LENGTHS:
        ranks = min(length, groups or length)
        ascending = np.arange(length) * ranks // length
        shuffled = rng.permuted(np.tile(ascending, (LONG_LISTS, 1)), axis=1)
        tied = rng.integers(rng.integers(2, ranks + 1, (LONG_LISTS, 1)), size=shuffled.shape)
        yield np.vstack([ascending, ascending[::-1], 0 * ascending, shuffled, tied]).astype(np.int8)
