"""A policy as a genome, so that the GA can repair and shorten what Q-learning found."""

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Indices
from ga_vector.learn.machine import ACTIONS, FEATURES, START, STATES, Action, Policy, step_limit
from ga_vector.learn.training_set import TrainingSet
from ga_vector.spaces.base import Space

# Lists of this length are the shortest on which a policy meets nearly all of its states.
WALK_LENGTH = 4
# For each feature of a state, the chance that a mutation applies whatever that feature says.
IGNORING = np.array([0.2, 0.2, 0.8, 0.8, 0.35])
# The chance that a mutation goes on to the state that its new action leads to.
DETOUR = 0.7
CROSSING = 0.3


class PolicySpace(Space):
    """A gene is one state's action.

    Policies that differ only in states they never reach are kept apart: a mutation may lead there.
    """

    def __init__(self, training_set: TrainingSet, starts: Policy) -> None:
        self.starts = starts
        self._training_set = training_set

    def seed(self, rng: Generator, count: int) -> Policy:
        return self.mutate(rng, rng.choice(self.starts, count))

    def random(self, rng: Generator, count: int) -> Policy:
        return rng.integers(ACTIONS, size=(count, STATES), dtype=np.uint8)

    def cross(self, rng: Generator, first: Policy, second: Policy) -> tuple[Policy, Policy]:
        """Exchange all the states that share one value of one feature."""
        count = len(first)
        features, states = rng.integers(len(FEATURES), size=count), rng.integers(STATES, size=count)
        exchanged = FEATURES[features] == FEATURES[features, states, None]
        exchanged &= rng.random((count, 1)) < CROSSING
        return np.where(exchanged, second, first), np.where(exchanged, first, second)

    def mutate(self, rng: Generator, children: Policy) -> Policy:
        """Send each on a detour: new actions for a few steps, from a state that it really meets.

        A policy meets about a tenth of its states, and a better one is seldom one gene away.
        """
        mutants, rows = children.copy(), np.arange(len(children))
        positions, states = self._somewhere_on_the_way(rng, children)
        while len(rows):
            actions = (mutants[rows, states] + rng.integers(1, ACTIONS, len(rows))) % ACTIONS
            ignored = rng.random((len(rows), len(FEATURES))) < IGNORING
            alike = (FEATURES.T[states, :, None] == FEATURES) | ignored[:, :, None]
            mutants[rows] = np.where(
                alike.all(axis=1), actions[:, None].astype(np.uint8), mutants[rows]
            )
            positions, states = self._training_set.step(positions, actions)
            onward = (rng.random(len(rows)) < DETOUR) & (actions != Action.STOP)
            rows, positions, states = rows[onward], positions[onward], states[onward]
        return mutants

    def _somewhere_on_the_way(self, rng: Generator, policies: Policy) -> tuple[Indices, Indices]:
        """Each policy's position and state at a random step of its work on a random list."""
        rows = np.arange(len(policies))
        positions = rng.choice(self._training_set.starts[WALK_LENGTH], len(rows))
        states = self._training_set.sights[positions] + START
        way, steps, running = [], np.zeros(len(rows), np.intp), np.ones(len(rows), bool)
        for _ in range(step_limit(WALK_LENGTH) // 2):
            way.append((positions, states))
            steps += running
            actions = policies[rows, states].astype(np.intp)
            running &= actions != Action.STOP
            positions, states = self._training_set.step(positions, actions)
        positions, states = np.array(way)[rng.integers(steps), :, rows].T
        return positions, states
