"""The machine that a policy drives: a list, two pointers, six actions and 324 states."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ga_vector.core.arrays import Indices, Mask

Lists = NDArray[np.int8]
"""`(count, length)` ranks. An item belongs after another if its rank is higher."""
Policy = NDArray[np.uint8]
"""`(STATES,)`: the action to take in each state. Several policies are `(count, STATES)`."""


class Action(IntEnum):
    STOP = 0
    ADVANCE_I = 1
    ADVANCE_J = 2
    RESET_I = 3
    RESET_J = 4
    SWAP = 5

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


ACTIONS = len(Action)
# Nothing follows a stop, so as the last action it is free to mean that there was none.
START = Action.STOP
# A state says: whether item i belongs after item j; whether i is below, at or above j; for i and
# for j, whether it is at 0, between or at the end; and the last action.
SHAPE = (2, 3, 3, 3, ACTIONS)
FEATURES = np.indices(SHAPE, np.int8).reshape(len(SHAPE), -1)
"""`(features, STATES)`: what each state says."""
STATES = FEATURES.shape[1]


def step_limit(length: int) -> int:
    """A policy that has not stopped by now has failed. Insertion sort needs half as many."""
    return 2 * length**2 + 8


def in_order(lists: Lists) -> Mask:
    return np.asarray((lists[:, :-1] <= lists[:, 1:]).all(axis=1))


@dataclass(frozen=True)
class Machines:
    """Machines side by side, one for each of some lists of one length."""

    lists: Lists
    i: Indices
    j: Indices

    def __getitem__(self, rows: Mask) -> "Machines":
        return Machines(self.lists[rows], self.i[rows], self.j[rows])

    def sights(self) -> Indices:
        """The states but for the last action, which is to be added."""
        rows = self._in_range()
        after = np.zeros(len(self.i), np.intp)
        after[rows] = self.lists[rows, self.i[rows]] > self.lists[rows, self.j[rows]]
        features = after, np.sign(self.i - self.j) + 1, self._place(self.i), self._place(self.j), 0
        return np.asarray(np.ravel_multi_index(features, SHAPE))

    def after(self, actions: Policy) -> "Machines":
        """Each machine after its action. A swap with a pointer at the end does nothing."""
        rows = self._in_range()
        rows = rows[actions[rows] == Action.SWAP]
        lists, i, j = self.lists.copy(), self.i[rows], self.j[rows]
        lists[rows, i], lists[rows, j] = lists[rows, j], lists[rows, i]
        return Machines(
            lists,
            self._moved(self.i, actions == Action.ADVANCE_I, actions == Action.RESET_I),
            self._moved(self.j, actions == Action.ADVANCE_J, actions == Action.RESET_J),
        )

    def _in_range(self) -> Indices:
        return np.flatnonzero(np.maximum(self.i, self.j) < self.lists.shape[1])

    def _place(self, pointer: Indices) -> Indices:
        # On an empty list 0 is also the end. It counts as the end, or no policy could stop there.
        return np.where(pointer == self.lists.shape[1], 2, pointer > 0)

    def _moved(self, pointer: Indices, advanced: Mask, reset: Mask) -> Indices:
        return np.where(reset, 0, np.minimum(pointer + advanced, self.lists.shape[1]))


def follow(policy: Policy, lists: Lists) -> Iterator[tuple[Machines, Indices]]:
    """Before each step up to the limit, the machines that are still running and their states."""
    zeros = np.zeros(len(lists), np.intp)
    machines, actions = Machines(lists, zeros, zeros), np.full(len(lists), START, np.uint8)
    for _ in range(step_limit(lists.shape[1])):
        states = machines.sights() + actions
        yield machines, states
        actions = policy[states]
        running = actions != Action.STOP
        if not running.any():
            return
        if not running.all():
            machines, actions = machines[running], actions[running]
        machines = machines.after(actions)
