import numpy as np
import pytest

from ga_vector.core.stop import Stop
from ga_vector.search.partition_guide.descent import descended
from ga_vector.search.partition_guide.model import PairModel
from ga_vector.search.partition_guide.state import PartitionState
from tests.support.genomes import search_of, solve

SPACE = {"kind": "partition", "size": 24, "pieces": 3}
TRUTH = np.random.default_rng(0).permutation(24) % 3
POINTS = TRUTH + np.random.default_rng(1).normal(0, 0.05, 24)


def spread(labels):
    return ((POINTS[:, None] - POINTS) ** 2)[labels[:, None] == labels].sum()


def test_the_model_learns_any_sum_over_pairs_from_enough_answers():
    rng = np.random.default_rng(0)
    weights, labels = rng.normal(size=(8, 8)), rng.integers(3, size=(80, 8))
    costs = np.array([weights[row[:, None] == row].sum() for row in labels])
    model = PairModel(labels[:60], costs[:60], np.eye(8), 1e-8)
    assert model.predict(labels[60:]) == pytest.approx(costs[60:], abs=1e-3)
    apart = ~np.eye(8, dtype=bool)
    learned = model.weights * np.ptp(costs[:60])
    assert learned[apart] == pytest.approx((weights + weights.T)[apart], abs=1e-3)


def test_descent_exchanges_two_items_when_no_move_helps():
    loads = np.array([5.0, 4, 3, 2])
    labels = descended(np.array([0, 0, 1, 1]), np.outer(loads, loads), 2, steps=1)
    assert np.bincount(labels, loads).tolist() == [7, 7]


@pytest.mark.parametrize("factor", [1e-200, 1, 1e200])
def test_the_guide_saves_queries_at_any_scale(factor):
    guided, plain = search_of(SPACE), search_of(SPACE, guide="none")
    goal = factor * spread(TRUTH)
    solve(guided, lambda labels: factor * spread(labels), 200, goal)
    solve(plain, lambda labels: factor * spread(labels), len(guided.trials), goal)
    assert guided.trials.costs.min() == goal < plain.trials.costs.min()


def test_an_accurate_model_with_nothing_left_to_find_converges():
    search = search_of(SPACE, population=30)
    assert solve(search, spread, 3000) is Stop.CONVERGED
    assert search.trials.costs.min() == spread(TRUTH)


def test_a_cost_that_the_model_cannot_predict_never_converges():
    search, noise = search_of(SPACE, population=30), np.random.default_rng(0)
    assert solve(search, lambda labels: noise.random() + (len(search.trials) > 0), 1200) is None


def test_the_model_gets_fewer_generations_when_its_children_lose():
    losing, level = (PartitionState(model_survival=x, plain_survival=0.4) for x in (0.05, 0.4))
    assert losing.model_share < 0.25 < 0.85 < level.model_share


@pytest.mark.parametrize(
    "cost",
    [
        lambda labels: 1,
        lambda labels: np.nan,
        lambda labels: np.nan if labels[1] else spread(labels),
        lambda labels: 1.7e308 * (-1) ** labels[1],
        lambda labels: 1e12 if labels[1] else spread(labels),
    ],
)
def test_awkward_answers_do_not_stop_the_search(cost):
    assert solve(search_of(SPACE), cost, 150) is None
