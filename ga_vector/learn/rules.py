"""A policy as a few rules, with the conditions that do not matter merged away."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ga_vector.core.arrays import Mask
from ga_vector.learn.machine import FEATURES, START, STATES, Action, Policy

# How many unfinished lists of rules the search for the shortest keeps.
BEAM = 40

States = int
"""A set of states, as bits."""


@dataclass(frozen=True)
class Condition:
    code: str
    """A Python expression in `after`, `i`, `j`, `n` and `last`."""
    states: States


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition | None, ...]
    """One for each feature of a state; None where the feature does not matter."""
    action: Action
    states: States
    """Those of the states that matter in which all the conditions hold."""

    @property
    def tests(self) -> list[str]:
        return [condition.code for condition in self.conditions if condition]


def merge(policy: Policy, met: Mask, *, in_turn: bool) -> tuple[Rule, ...]:
    """Few and short rules that do as the policy does in the states that it met.

    If they are to be read `in_turn`, a rule need only be right where no earlier one applies.
    """
    everywhere = _bits(met)
    taking = {action: _bits(met & (policy == action)) for action in Action}
    choices = _conjunctions(everywhere)
    beam: dict[States, tuple[Rule, ...]] = {everywhere: ()}
    while 0 not in beam:
        longer: dict[States, tuple[Rule, ...]] = {}
        for left, rules in beam.items():
            for rule in _right(choices, taking, left, left if in_turn else everywhere):
                rest, candidate = left & ~rule.states, (*rules, rule)
                longer[rest] = min(longer.get(rest, candidate), candidate, key=size)
        ranked = sorted(longer, key=lambda left: (left.bit_count(), size(longer[left])))
        beam = {left: longer[left] for left in ranked[:BEAM]}
    return beam[0]


def size(rules: tuple[Rule, ...]) -> int:
    """How much there is to read."""
    return sum(1 + len(rule.tests) for rule in rules)


def last_label(action: Action) -> str:
    """An action's name as the last one taken."""
    return "start" if action == START else action.label


def _right(
    choices: dict[States, tuple[Condition | None, ...]],
    taking: dict[Action, States],
    left: States,
    binding: States,
) -> Iterator[Rule]:
    """The rules that settle some of the states `left` and are right in all the `binding` ones."""
    for action, states in taking.items():
        wanted, forbidden = left & states, binding & ~states
        for covered, conditions in choices.items():
            if covered & wanted and not covered & forbidden:
                yield Rule(conditions, action, covered)


def _conjunctions(within: States) -> dict[States, tuple[Condition | None, ...]]:
    """For each set of states that conditions can pick out, the fewest that do."""
    found: dict[States, tuple[Condition | None, ...]] = {}
    combinations = product(*([None, *conditions] for conditions in _vocabulary()))
    for conditions in sorted(combinations, key=lambda chosen: -chosen.count(None)):
        covered = within
        for condition in filter(None, conditions):
            covered &= condition.states
        found.setdefault(covered, conditions)
    return found


@cache
def _vocabulary() -> list[list[Condition]]:
    """What a rule may ask about each feature."""
    after, side, i, j, last = FEATURES
    questions = [
        {"after": after == 1, "not after": after == 0},
        {"i < j": side == 0, "i == j": side == 1, "i > j": side == 2}
        | {"i >= j": side != 0, "i != j": side != 1, "i <= j": side != 2},
        _places("i", i),
        _places("j", j),
        {f'last == "{last_label(action)}"': last == action for action in Action}
        | {f'last != "{last_label(action)}"': last != action for action in Action},
    ]
    return [[Condition(code, _bits(mask)) for code, mask in asked.items()] for asked in questions]


def _places(name: str, place: NDArray[np.int8]) -> dict[str, Mask]:
    # A pointer that starts at the end is on an empty list, so it is at 0 too.
    at_zero = (place == 0) | (FEATURES[-1] == START)
    return {
        f"{name} == n": place == 2,
        f"{name} < n": place != 2,
        f"{name} == 0": at_zero,
        f"{name} > 0": ~at_zero,
        f"0 < {name} < n": (place == 1) & ~at_zero,
    }


def _bits(mask: Mask) -> States:
    return sum(1 << state for state in range(STATES) if mask[state])
