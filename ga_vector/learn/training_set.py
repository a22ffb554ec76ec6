"""The short lists that policies train on, with every move worked out beforehand."""

import numpy as np

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.learn.lists import every, varied
from ga_vector.learn.machine import (
    ACTIONS,
    START,
    STATES,
    Action,
    Lists,
    Machines,
    Policy,
    in_order,
    step_limit,
)

LONGEST = 6
# Mean steps are taken over the varied lists from this length up: for sorting, 870 permutations.
SHORTEST_MEASURED = 3


class TrainingSet:
    """A position is a list and its two pointers. Positions are numbered, so a step is a look-up."""

    def __init__(self, groups: int | None) -> None:
        lists_by_length = [every(length, groups) for length in range(LONGEST)] + [
            varied(LONGEST, groups)
        ]
        self.starts: list[Indices] = []
        """For each length, its lists' positions with both pointers at 0."""
        blocks, first = [], 0
        for lists in lists_by_length:
            machines = _all_positions(lists)
            moves = first + _moves(machines)
            blocks.append((machines.sights(), moves, in_order(machines.lists), _astray(machines)))
            self.starts.append(first + np.flatnonzero(machines.i + machines.j == 0))
            first += len(moves)
        sights, moves, ordered, astray = map(np.concatenate, zip(*blocks, strict=True))
        self.sights: Indices = sights
        """Each position's state, but for the last action."""
        self.moves: Indices = moves
        """`(positions, actions)`: the position that each action leads to."""
        self.ordered: Mask = ordered
        """Whether each position's list is in order."""
        self.astray: Indices = astray
        """How many of its pairs are the wrong way round."""
        self._measured = [
            len(varied(length, groups)) if length >= SHORTEST_MEASURED else 0
            for length in range(LONGEST + 1)
        ]
        self.measured = sum(self._measured)
        """How many lists the mean steps are taken over."""

    def step(self, positions: Indices, actions: Indices) -> tuple[Indices, Indices]:
        """The positions and the states that actions lead to."""
        positions = self.moves[positions, actions]
        return positions, self.sights[positions] + actions

    def score(self, policies: Policy) -> Floats:
        """`(policies, 3)`: the share failed, the mean steps (0 if any failed), and the states met.

        Each length is an equal share, and a policy that fails one is spared the longer ones.
        """
        passed, steps = np.zeros((2, len(policies)))
        met = np.zeros(policies.shape, bool)
        alive = np.arange(len(policies))
        for length, measured in enumerate(self._measured):
            taken = self._steps(policies, alive, length, met)
            passed[alive] += (taken > 0).mean(axis=1)
            steps[alive] += taken[:, :measured].sum(axis=1)
            alive = alive[taken.all(axis=1)]
        failed = 1 - passed / len(self.starts)
        return np.column_stack([failed, (failed == 0) * steps / self.measured, met.sum(axis=1)])

    def _steps(self, policies: Policy, rows: Indices, length: int, met: Mask) -> Indices:
        """`(rows, lists)`: the steps taken on each list, or 0 for a failure. Fills in `met`."""
        starts = self.starts[length]
        tables, positions = np.repeat(rows * STATES, len(starts)), np.tile(starts, len(rows))
        runs, taken = np.arange(len(tables)), np.zeros(len(tables), np.intp)
        actions = np.full(len(runs), START, np.uint8)
        for step in range(1, step_limit(length) + 1):
            cells = tables + self.sights.take(positions) + actions
            met.reshape(-1)[cells] = True
            actions = policies.take(cells)
            stopping = actions == Action.STOP.value
            if stopping.any():
                stopped, running = np.flatnonzero(stopping), np.flatnonzero(~stopping)
                taken[runs[stopped]] = step * self.ordered[positions[stopped]]
                runs, tables = runs[running], tables[running]
                positions, actions = positions[running], actions[running]
            if not len(runs):
                break
            positions = self.moves.take(positions * ACTIONS + actions)
        return taken.reshape(len(rows), len(starts))


def _all_positions(lists: Lists) -> Machines:
    places = lists.shape[1] + 1
    rows, i, j = np.indices((len(lists), places, places)).reshape(3, -1)
    return Machines(lists[rows], i, j)


def _moves(machines: Machines) -> Indices:
    """`(positions, actions)`: the row of `machines` that each action leads to."""
    codes = _codes(machines)
    order = np.argsort(codes)
    results = [machines.after(np.full(len(codes), action, np.uint8)) for action in Action]
    return order[np.searchsorted(codes[order], np.column_stack(list(map(_codes, results))))]


def _codes(machines: Machines) -> Indices:
    digits = np.column_stack([machines.lists, machines.i, machines.j])
    codes: Indices = digits @ (LONGEST + 1) ** np.arange(digits.shape[1])
    return codes


def _astray(machines: Machines) -> Indices:
    lists = machines.lists
    inversions: Indices = np.triu(lists[:, :, None] > lists[:, None, :]).sum(axis=(1, 2))
    return inversions
