"""The guide where no one quadratic holds, and on degenerate problems."""

import numpy as np
import pytest
from scipy.optimize import minimize

from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.search.guide.tradeoff import predict_front
from tests.support.searching import best_cost, drive, new_search, retell


def rosenbrock(vector):
    return np.sum(100 * (vector[1:] - vector[:-1] ** 2) ** 2 + (1 - vector[:-1]) ** 2)


def rastrigin(vector):
    return np.sum(vector**2 + 10 - 10 * np.cos(2 * np.pi * vector))


@pytest.mark.parametrize(
    "loss",
    [
        lambda predictions, targets: np.logaddexp(0, -np.sign(targets) * predictions),
        lambda predictions, targets: np.sqrt(0.01 + (predictions - targets) ** 2),
    ],
    ids=["logistic", "nearly absolute"],
)
def test_other_losses_on_badly_scaled_features(loss):
    rng, units = np.random.default_rng(5), np.geomspace(1, 1e8, 5)
    features = rng.normal(size=(2, 80, 5)) + 1
    targets = features @ rng.normal(size=5) + 2 * rng.normal(size=(2, 80))

    def errors(weights):
        return loss(features @ weights, targets).mean(axis=1)

    search = new_search(np.zeros(5))
    drive(search, lambda weights: errors(weights * units), 120)
    assert best_cost(search) < 1.001 * minimize(lambda w: errors(w).sum(), np.zeros(5)).fun
    assert predict_front(search) is None


def test_a_curved_valley_and_a_resume_within_it():
    search, told = new_search([-1.2, 1], errors=1), []
    drive(search, rosenbrock, 200, told)
    assert best_cost(search) < 1e-8
    for generations in range(5, len(told), 17):
        resumed = retell(new_search([-1.2, 1], errors=1), told[:generations])
        np.testing.assert_array_equal(resumed.ask().candidates, told[generations][0].candidates)


def test_a_new_objective_is_pursued_from_the_best_answer():
    def errors(vector):
        return np.log1p(((vector - [[1, 1], [3, -2]]) ** 2).sum(axis=1))

    told = []
    drive(new_search([0.5, 0.5], objective={"validation": 0}), errors, 100, told)
    search = retell(new_search([0.5, 0.5], objective={"train": 0}), told)
    drive(search, errors, len(search.trials) + 80)
    np.testing.assert_allclose(search.trials.candidates[search.trials.lowest], [3, -2], atol=1e-3)


def test_many_minima_get_restarts_and_no_claim_of_convergence():
    search = new_search([3.2, 2.1], (-5, 5), errors=1)
    assert drive(search, rastrigin, 400) is None
    assert best_cost(search) < rastrigin(np.array([3, 2])) / 2


def test_one_minimum_converges_once_restarts_agree():
    search = new_search([2, -1], errors=1)
    assert drive(search, lambda vector: np.cosh(vector / 3 - 1).sum(), 600) == Stop.CONVERGED
    assert best_cost(search) == pytest.approx(2, rel=1e-9)


def test_a_quadratic_that_hides_a_lower_basin_is_not_trusted():
    def two_basins(vector):
        beyond = min(abs(vector - [2, 2])) > 0.5 and abs(vector - [1, 1]).max() > 1.5
        return 0.1 * np.sum((vector + 5) ** 2) if beyond else 1 + np.sum((vector - 1) ** 2)

    search = new_search([2, 2], errors=1)
    drive(search, two_basins, 300)
    assert best_cost(search) < 0.01


@pytest.mark.parametrize(
    ("function", "start", "bounds", "least"),
    [
        (lambda vector: 0.0, [0, 0], (-1, 1), 0),
        (lambda vector: 3.0, [1, 2], (-5, 5), 3),
        (lambda vector: 1 + (vector[0] - 3) ** 2, [0], (-10, 10), 1),
        (lambda vector: vector @ vector, [0, 0, 0], (-1, 1), 0),
        (lambda vector: vector @ vector, [1, 2, 3], (-1e100, 1e100), 0),
        (lambda vector: vector @ vector, [1, 2, 3], [(1, 1), (-5, 5), (3, 3)], 10),
        (lambda vector: 1e6 + np.sum((vector - 0.5) ** 2), [0, 0], (-1, 1), 1e6),
        (lambda vector: (vector.sum() - 1) ** 2 + 1, [0, 0, 0], (-5, 5), 1),
    ],
    ids=[
        *["zero", "constant", "one gene", "at the optimum", "boundless", "fixed genes"],
        *["large offset", "singular"],
    ],
)
def test_degenerate_problems_converge(function, start, bounds, least):
    search = new_search(start, bounds, errors=1)
    assert drive(search, function, 400) == Stop.CONVERGED
    assert best_cost(search) == pytest.approx(least, abs=1e-5)


def test_a_slope_is_followed_exactly_into_the_corner():
    search = new_search([0, 0], (-1, 1), errors=1)
    drive(search, np.sum, 30)
    assert search.trials.candidates[search.trials.lowest].tolist() == [-1, -1]


def test_many_genes_are_tuned_a_block_at_a_time():
    units = np.geomspace(1, 1e6, 150)
    search = new_search(np.zeros(150), errors=1)
    assert drive(search, lambda vector: 1 + np.sum((units * vector - 1) ** 2), 800) is None
    assert best_cost(search) < 5  # from 151; processors give 1.1 to 2.8


@pytest.mark.parametrize("seed", range(12))
def test_any_black_box_gets_only_new_vectors_within_bounds(seed):
    rng = np.random.default_rng(seed)
    genes = rng.integers(1, 5)
    high = 10 ** rng.uniform(-8, 8, genes)

    def wild(vector):
        return rng.choice([np.nan, 0, 1, rng.normal() * 10 ** rng.uniform(-200, 200)], 2)

    def kinked(vector):
        return np.floor(5 * np.sin(vector / high).sum()), np.abs(vector / high - 0.3).max()

    search = new_search(
        high * rng.choice([0, 0.5, 1], genes), [(0, top) for top in high], seed=seed
    )
    drive(search, wild if seed % 2 else kinked, 80)
    ids = search.trials.proposed
    candidates = search.trials.candidates[ids[search.trials.states[ids] != State.STALE]]
    assert search.genetic.space.encoding.box.holds(candidates).all()
    assert len(np.unique(candidates, axis=0)) == len(candidates) > 5
