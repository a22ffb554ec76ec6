"""Tabular Q-learning, with many episodes side by side that all update one table."""

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Indices
from ga_vector.learn.machine import ACTIONS, START, STATES, Action, Policy, step_limit
from ga_vector.learn.training_set import LONGEST, TrainingSet

EPISODES_AT_ONCE = 512
STEPS_A_ROUND = 10
LEARNING_RATE = 0.02
DISCOUNT = 0.93
# The chance of a random action falls geometrically from the first to the last.
EXPLORATION = (0.3, 0.05)

# A state hides whether the list is in order, so a stop's reward is noise to most states, and a
# large one drowns what swaps teach.
STOP_REWARD = 30.0
MENDED_PAIR_REWARD = 10.0
# Dearer than mending, so that breaking a pair and mending it again does not pay.
BROKEN_PAIR_COST = 15.0
STEP_COST = 0.5


class QLearner:
    def __init__(self, training_set: TrainingSet, rng: Generator) -> None:
        self.values = np.zeros((STATES, ACTIONS))
        """The Q-table: the discounted reward to expect from each action in each state."""
        self._training_set = training_set
        self._rng = rng
        self._rewards = rewards(training_set)
        self._starts = np.concatenate(training_set.starts)
        # Longer lists have more to teach, but drawn evenly they would crowd the shortest out.
        weights = [
            np.full(len(s), (n + 1) ** 2 / len(s)) for n, s in enumerate(training_set.starts)
        ]
        self._odds = np.cumsum(np.concatenate(weights))
        self._positions = self._fresh_lists(EPISODES_AT_ONCE)
        self._states = training_set.sights[self._positions] + START
        self._ages = np.zeros(EPISODES_AT_ONCE, np.intp)

    def practise(self, progress: float) -> Policy:
        """Train for a round, `progress` of the way through training. Returns the greedy policy."""
        first, last = EXPLORATION
        for _ in range(STEPS_A_ROUND):
            self._step(first * (last / first) ** progress)
        greedy: Policy = self.values.argmax(axis=1).astype(np.uint8)
        return greedy

    def _step(self, exploration: float) -> None:
        actions = self.values.argmax(axis=1)[self._states]
        exploring = self._rng.random(len(actions)) < exploration
        actions[exploring] = self._rng.integers(ACTIONS, size=exploring.sum())
        positions, states = self._training_set.step(self._positions, actions)
        bellman_update(
            self.values, self._states, actions, self._rewards[self._positions, actions], states
        )
        self._ages += 1
        over = (actions == Action.STOP) | (self._ages >= step_limit(LONGEST))
        positions[over] = self._fresh_lists(over.sum())
        states[over] = self._training_set.sights[positions[over]] + START
        self._ages[over] = 0
        self._positions, self._states = positions, states

    def _fresh_lists(self, count: int) -> Indices:
        draws = self._rng.random(count) * self._odds[-1]
        positions: Indices = self._starts[self._odds.searchsorted(draws)]
        return positions


def bellman_update(
    values: Floats, states: Indices, actions: Indices, rewards: Floats, successors: Indices
) -> None:
    """Q(s, a) += α · (r + γ · max Q(s′, ·) − Q(s, a)), in place, for a batch of steps.

    A cell that k steps share moves as far as k updates toward their mean target would take it.
    """
    futures = np.where(actions == Action.STOP, 0, values.max(axis=1)[successors])
    surprises = rewards + DISCOUNT * futures - values[states, actions]
    cells = states * ACTIONS + actions
    counts = np.bincount(cells)
    taken = np.flatnonzero(counts)
    means = np.bincount(cells, surprises)[taken] / counts[taken]
    values.flat[taken] += (1 - (1 - LEARNING_RATE) ** counts[taken]) * means


def rewards(training_set: TrainingSet) -> Floats:
    """`(positions, actions)`."""
    mended = training_set.astray[:, None] - training_set.astray[training_set.moves]
    table: Floats = mended * np.where(mended > 0, MENDED_PAIR_REWARD, BROKEN_PAIR_COST) - STEP_COST
    table[:, Action.STOP] = np.where(training_set.ordered, STOP_REWARD, -STOP_REWARD)
    return table
