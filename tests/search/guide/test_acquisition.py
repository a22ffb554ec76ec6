from dataclasses import dataclass

import numpy as np
import pytest
from scipy.stats import norm

from ga_vector.search.guide import acquisition

NONE_PENDING = np.empty((0, 1))


@dataclass
class Prior:
    """A process on a line, with unit variance, whose mean falls gently."""

    slope: float = 0.0

    def mean(self, steps):
        return self.slope * steps[:, 0]

    def variance(self, steps):
        return np.ones(len(steps))

    def covariance(self, steps, others):
        return np.exp(-((steps - others.T) ** 2))

    def noise(self, steps):
        return np.full(len(steps), 1e-9)


@pytest.mark.parametrize(("mean", "spread"), [(0, 1), (1, 2), (-3, 0.5)])
def test_expected_improvement_is_its_integral(mean, spread):
    expected = norm(mean, spread).expect(lambda cost: -cost, ub=0)
    worth = acquisition.expected_improvement(np.array([mean]), np.array([spread]))
    assert worth == pytest.approx([expected])


def for_gain(steps, pending, count, bonus=1.0):
    steps, bonus = np.array(steps)[:, None], np.broadcast_to(bonus, len(steps))
    criterion = acquisition.optimistic_gain
    return acquisition.for_gain(Prior(-0.01), steps, pending, count, criterion, bonus).tolist()


def test_a_batch_does_not_ask_twice_in_one_place():
    assert for_gain([5, 9.99, 10], NONE_PENDING, 2) == [2, 0]


def test_a_pending_trial_counts_as_answered():
    assert for_gain([5, 9.99], np.array([[10.0]]), 1) == [0]


def test_a_bonus_decides_between_near_equals():
    assert for_gain([5, 10], NONE_PENDING, 1, [1.1, 1]) == [0]


def test_information_is_sought_where_the_targets_are():
    steps, targets = np.array([[3.0], [6], [9], [12]]), np.array([[6.0], [6], [12]])
    chosen = acquisition.for_information(Prior(), steps, NONE_PENDING, 2, targets, np.ones(4))
    assert chosen.tolist() == [1, 3]


def test_a_maximin_design_halves_the_widest_gap():
    assert acquisition.farthest(np.arange(9.0)[:, None], np.zeros((1, 1)), 2).tolist() == [8, 4]
