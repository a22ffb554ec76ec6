"""Policies written by hand, to test the parts of `learn` that take one."""

import numpy as np

from ga_vector.learn.machine import FEATURES, START, Action

AT = 1  # i against j
END = 2  # a pointer's place


def policy_of(choose):
    return np.array([choose(*state) for state in FEATURES.T], np.uint8)


def _insert_each(after, side, i, j, last):
    if i == END:
        return Action.RESET_J if last == Action.ADVANCE_I else Action.STOP
    if last in (START, Action.RESET_J):
        return Action.ADVANCE_I
    if side == AT:
        return Action.RESET_J
    return Action.ADVANCE_J if after or last == Action.SWAP else Action.SWAP


def _insert_strays(after, side, i, j, last):
    if j == END:
        return Action.STOP
    if side == AT:
        return Action.ADVANCE_J
    if not after:
        return Action.ADVANCE_I
    return Action.RESET_I if last == Action.ADVANCE_J and i else Action.SWAP


def _stumble_on_ties(after, side, i, j, last):
    """Swaps until item i is strictly after item j, which for tied items is never."""
    action = _insert_each(after, side, i, j, last)
    return Action.SWAP if last == Action.SWAP and not after else action


# Insertion sort that scans for every item, and one that scans only for an item out of place.
SLOW = policy_of(_insert_each)
FAST = policy_of(_insert_strays)
LOOPS_ON_TIES = policy_of(_stumble_on_ties)
