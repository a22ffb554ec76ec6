import numpy as np
import pytest

from ga_vector.learn import learner
from ga_vector.learn.genome import PolicySpace
from ga_vector.learn.learner import NotLearned, evolve, learn_policy
from ga_vector.learn.machine import ACTIONS, STATES, Action
from ga_vector.learn.qlearning import DISCOUNT, LEARNING_RATE, bellman_update
from ga_vector.learn.settings import TrainingSettings
from ga_vector.learn.training_set import TrainingSet
from ga_vector.learn.verification import verify
from tests.support.policies import FAST, LOOPS_ON_TIES, SLOW


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_bellman_update():
    values = np.zeros((STATES, ACTIONS))
    values[9] = [1, 8, 2, 0, 0, -20]
    expected = values.copy()
    expected[1, Action.SWAP] = LEARNING_RATE * (10 + DISCOUNT * 8)
    for _ in range(2):
        expected[2, Action.STOP] += LEARNING_RATE * (30 - expected[2, Action.STOP])
    actions = np.array([Action.SWAP, Action.STOP, Action.STOP])
    bellman_update(values, np.array([1, 2, 2]), actions, np.array([10, 20, 40]), np.full(3, 9))
    assert values == pytest.approx(expected)


def test_q_learning_alone_finds_a_sorter():
    learned = learn_policy(None, TrainingSettings(attempts=1, patience=0), seed=1)
    assert learned.best is learned.by_q_learning
    assert learned.best.steps <= 33.54


def test_without_training_nothing_is_known():
    with pytest.raises(NotLearned, match=r"fails on \d+ of \d+ lists of [0-3] items"):
        learn_policy(None, TrainingSettings(rounds=1, patience=0), seed=1)


def test_a_seed_gives_one_policy():
    training = TrainingSettings(attempts=1, rounds=100, patience=3)
    first, again, other = (learn_policy(2, training, seed).best.policy for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_ga_repairs(rng):
    *_, best = evolve(TrainingSet(None), LOOPS_ON_TIES[None], 2, rng)
    assert best.failed == 0


def test_operators_make_valid_policies_and_spare_their_parents(rng):
    space = PolicySpace(TrainingSet(2), FAST[None])
    parents = space.random(rng, 400).reshape(2, 200, STATES)
    before = parents.copy()
    children = np.array(space.cross(rng, *parents))
    assert np.array_equal(np.sort(children, axis=0), np.sort(parents, axis=0))
    assert not np.array_equal(children, parents)
    mutants = space.mutate(rng, parents[0])
    assert mutants.dtype == np.uint8
    assert mutants.max() < ACTIONS
    assert (mutants != parents[0]).any(axis=1).mean() > 0.9
    assert np.array_equal(parents, before)


def test_the_checks_catch_ties_and_the_empty_list(rng):
    assert verify(LOOPS_ON_TIES, None, rng).fault == "1 of 3 lists of 2 items"
    restless = np.where(FAST == Action.STOP, Action.RESET_I, FAST)
    assert verify(restless, None, rng).fault == "1 of 1 lists of 0 items"


def test_a_policy_that_suits_only_short_lists_is_refused(monkeypatch):
    # Trained on no more than two items, the shortest policy makes one comparison and stops.
    monkeypatch.setattr("ga_vector.learn.training_set.LONGEST", 2)
    monkeypatch.setattr("ga_vector.learn.training_set.SHORTEST_MEASURED", 2)
    monkeypatch.setattr("ga_vector.learn.genome.WALK_LENGTH", 2)
    with pytest.raises(NotLearned, match="lists of 3 items"):
        learn_policy(None, TrainingSettings(attempts=1, rounds=100, patience=2), seed=1)


def test_a_finalist_that_fails_gives_way_to_one_that_passes(monkeypatch):
    flattered = learner.ScoredPolicy(LOOPS_ON_TIES, cost=0, failed=0, steps=0)
    sound = learner.ScoredPolicy(SLOW, cost=1, failed=0, steps=1)
    results = iter([flattered, sound])
    monkeypatch.setattr(learner, "evolve", lambda *_: [next(results)])
    assert learn_policy(2, TrainingSettings(attempts=2, rounds=1), seed=1).best is sound
