"""The guide on squared errors, where its model can be exact."""

import zlib
from dataclasses import replace

import numpy as np
import pytest

from ga_vector.core.batch import Origin
from ga_vector.core.stop import Stop
from ga_vector.mock.settings import PolynomialSurface, RegressionSurface
from ga_vector.search.guide.tradeoff import predict, predict_front
from tests.support.searching import (
    COURSE,
    LEAST,
    best_cost,
    drive,
    least_squares,
    new_search,
    queries_to,
    retell,
)


@pytest.fixture(scope="module")
def default_run():
    search, told = new_search(COURSE.start), []
    return search, drive(search, COURSE, told=told), told


def test_the_real_surface_is_solved_in_under_half_a_days_quota(default_run):
    search, stop, _ = default_run
    assert pytest.approx(1.3456087621e10, rel=1e-9) == LEAST
    assert queries_to(search, 5.657 * LEAST) <= 35
    assert queries_to(search, 1.01 * LEAST) <= 55
    assert queries_to(search, 1.000001 * LEAST) <= 90
    assert stop == Stop.CONVERGED
    assert len(search.trials) < 110


def test_the_population_has_gathered_by_breeding(default_run):
    search, _, told = default_run
    assert search.trials.costs[search.genetic.population(search.trials)].max() < 1.01 * LEAST
    for batch, errors in told[-3:]:
        assert set(batch.origins) == {Origin.OFFSPRING}
        np.testing.assert_allclose(batch.predicted, errors, rtol=1e-6)


def test_scales_are_measured_and_not_read_from_the_start(default_run):
    curvatures = (COURSE.train[:, :-1] ** 2 + COURSE.validation[:, :-1] ** 2).sum(axis=0)
    true_scales = np.sqrt(sum(COURSE(COURSE.start)) / curvatures)
    strong = true_scales < 1
    measured = default_run[0].trials.findings.scales
    np.testing.assert_allclose(measured[strong], true_scales[strong], rtol=1e-3)


@pytest.mark.parametrize("generations", [1, 2, 4, 9, 12, 13, 30, 70])
def test_a_search_rebuilt_from_its_facts_asks_the_same(default_run, generations):
    told = default_run[2]
    resumed = retell(new_search(COURSE.start), told[:generations])
    np.testing.assert_array_equal(resumed.ask().candidates, told[generations][0].candidates)


def test_notes_of_another_release_cost_a_survey_and_no_answer(default_run):
    *earlier, (newest, errors) = default_run[2][:30]
    foreign = replace(newest, state={"edition": np.array(-1.0)})
    search = retell(new_search(COURSE.start), [*earlier, (foreign, errors)])
    assert drive(search, COURSE) == Stop.CONVERGED
    assert best_cost(search) < 1.000001 * LEAST


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_flipped_and_rescaled_genes_cost_no_more(seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(11)
    factors = rng.choice([-1, 1], 11) * 10 ** rng.uniform(-9, 9, 11)
    bounds = np.outer(np.abs(factors), [-10, 10]).tolist()
    search = new_search(COURSE.start[order] * factors, bounds)
    drive(search, lambda vector: COURSE((vector / factors)[np.argsort(order)]), 65)
    assert best_cost(search) < 1.01 * LEAST


@pytest.mark.parametrize("factor", [1e-18, 1e100, -1])
def test_the_errors_units_and_sign_do_not_matter(factor):
    goal = "minimise" if factor > 0 else "maximise"
    search = new_search(COURSE.start, objective={"goal": goal})
    drive(search, lambda vector: factor * np.array(COURSE(vector)), 55)
    assert best_cost(search) < 1.01 * LEAST * abs(factor)


@pytest.mark.parametrize("overfit", [True, False])
def test_an_ill_conditioned_polynomial(overfit):
    surface = PolynomialSurface(degree=10, seed=7).build()
    search = new_search(surface.start * overfit)
    drive(search, surface, 90)
    assert best_cost(search) < 1.001 * least_squares(surface).sum()


def test_more_genes_than_the_precise_fit_holds():
    surface = RegressionSurface(genes=22, seed=3).build()
    search = new_search(surface.start)
    drive(search, surface, 300)
    assert best_cost(search) < 1.01 * least_squares(surface).sum()


@pytest.mark.parametrize(
    ("blur", "budget"),
    [
        (lambda error, rng: float(f"{error:.6g}"), 100),
        (lambda error, rng: error * rng.normal(1, 0.001), 200),
    ],
    ids=["rounded", "noisy"],
)
def test_blurred_replies(blur, budget):
    rng, search = np.random.default_rng(0), new_search(COURSE.start)
    drive(search, lambda vector: [blur(error, rng) for error in COURSE(vector)], budget)
    assert sum(COURSE(search.trials.candidates[search.trials.lowest])) < 1.01 * LEAST


def test_a_root_mean_square_is_modelled_by_its_square():
    search = new_search(COURSE.start)
    assert drive(search, lambda vector: np.sqrt(COURSE(vector)), 120) == Stop.CONVERGED
    on_the_front = [least_squares(COURSE, (1, weight)) for weight in np.geomspace(1, 10, 50)]
    assert best_cost(search) <= np.sqrt(on_the_front).sum(axis=1).min()


@pytest.mark.parametrize("gap", [0.3, 3])
def test_a_gap_term_is_minimised_on_its_kink_too(gap):
    search = new_search(COURSE.start, objective={"gap": gap})
    assert drive(search, COURSE) == Stop.CONVERGED
    front = np.array([least_squares(COURSE, (1, weight)) for weight in np.geomspace(1e-3, 1, 200)])
    assert best_cost(search) <= 1.0001 * (front.sum(axis=1) + gap * np.ptp(front, axis=1)).min()


def test_shrinkage_is_ridge_regression_on_equalised_features():
    rng = np.random.default_rng(0)
    features, targets = rng.normal(size=(20, 3)) * [1, 1e4, 1e8], rng.normal(size=20)
    search = new_search([0, 0, 0], objective={"shrinkage": 0.5}, errors=1)
    drive(search, lambda weights: np.mean((features @ weights - targets) ** 2))
    gram = features.T @ features
    ridge = np.linalg.solve(gram + 0.5 * np.diag(np.diag(gram)), features.T @ targets)
    np.testing.assert_allclose(search.trials.candidates[search.trials.lowest], ridge, rtol=1e-4)


def test_new_weights_reuse_the_model(default_run):
    told = default_run[2]
    search = retell(new_search(COURSE.start, objective={"validation": 5}), told)
    search.trials.epoch = len(search.trials)
    drive(search, COURSE, len(default_run[0].trials) + 2)
    assert best_cost(search) == pytest.approx(least_squares(COURSE, (1, 5)) @ [1, 5], rel=1e-6)


def test_the_predicted_trade_off_is_the_true_one(default_run):
    front = predict_front(default_run[0])
    for weights, vector, errors in zip(front.weights, front.candidates, front.errors, strict=True):
        assert weights @ errors == pytest.approx(weights @ least_squares(COURSE, weights), rel=0.05)
        np.testing.assert_allclose(COURSE(vector), errors, rtol=0.05)
    predicted = predict(default_run[0], np.array([[1.0, 3.0]])).errors[0]
    np.testing.assert_allclose(predicted, least_squares(COURSE, (1, 3)), rtol=1e-4)


def test_an_unfinished_model_predicts_no_trade_off(default_run):
    search = retell(new_search(COURSE.start), default_run[2][:30])
    assert predict_front(search) is None


@pytest.mark.parametrize("digits", [17, 6])
def test_a_probe_that_lands_on_the_mirror_image_of_the_start(digits):
    search = new_search([0, 0, 0], (-5, 5), errors=1)
    drive(search, lambda vector: float(f"{1 + np.sum((vector - [1, -2, 3]) ** 2):.{digits}g}"), 30)
    assert [2, 0, 0] in search.trials.candidates.tolist()
    assert best_cost(search) < 1.001


@pytest.mark.parametrize("seed", [1, 5])
def test_a_start_so_poor_that_it_hides_most_genes(seed):
    search = new_search(np.ones(11), seed=seed)
    assert drive(search, COURSE) == Stop.CONVERGED
    assert best_cost(search) < 1.000001 * LEAST


@pytest.mark.parametrize(
    "fails",
    [
        lambda vector: np.array_equal(vector, COURSE.start),
        lambda vector: vector[3] < 0,
        lambda vector: vector[0] > 5,
        lambda vector: zlib.crc32(vector.astype("f4")[6:].tobytes()) % 20 == 0,
    ],
    ids=["the start", "beside the start", "around the optimum", "at random"],
)
def test_vectors_that_the_server_rejects(fails):
    search = new_search(COURSE.start)
    drive(search, lambda vector: (np.nan, np.nan) if fails(vector) else COURSE(vector))
    assert best_cost(search) < 1.01 * LEAST
    assert 0 < np.isinf(search.trials.costs).sum() < 80


def test_a_batch_takes_fewer_generations(default_run):
    search = new_search(COURSE.start)
    assert drive(search, COURSE, count=8) == Stop.CONVERGED
    assert best_cost(search) < 1.000001 * LEAST
    assert len(search.trials.generations) < len(default_run[0].trials.generations) / 2
