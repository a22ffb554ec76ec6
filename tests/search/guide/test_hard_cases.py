"""Failures, penalties, outliers, noise and hidden basins, after reports on other optimisers."""

import numpy as np
import pytest

from ga_vector.core.stop import Stop
from tests.support.searching import COURSE, LEAST, best_cost, best_of, drive, new_search

OPTIMUM = np.array([1, -2, 0.5, 3, -1])
SEEDS = range(1, 4)


def bowl(vector):
    return 1 + np.sum((vector - OPTIMUM) ** 2)


def runs(make_function, start=(0,) * 5, bounds=(-5, 5), budget=150, errors=1):
    """Each seed's search and its stop."""
    for seed in SEEDS:
        search = new_search(start, bounds, errors=errors, seed=seed)
        yield search, drive(search, make_function(np.random.default_rng(seed)), budget)


@pytest.mark.parametrize("beyond", [np.nan, 1e10], ids=["no answer", "a penalty"])
def test_an_optimum_against_a_wall_is_found_and_not_called_converged(beyond):
    found = list(runs(lambda rng: lambda w: beyond if w.sum() > 0.5 else bowl(w)))
    assert np.median([best_cost(search) for search, _ in found]) < 1.22
    assert all(stop is None or best_cost(search) < 1.201 for search, stop in found)


def test_one_answer_in_ten_is_far_too_high():
    found = runs(lambda rng: lambda w: bowl(w) + 1e4 * (rng.random() < 0.1))
    assert max(best_cost(search) for search, _ in found) < 1.001


@pytest.mark.parametrize(("noise", "within"), [(0.1, 1.05), (1, 1.5)])
def test_under_noise_the_best_is_near_the_optimum_and_its_figure_is_fair(noise, within):
    bests = [
        best_of(search) for search, _ in runs(lambda rng: lambda w: rng.normal(bowl(w), noise))
    ]
    truths = np.array([bowl(best.candidate) for best in bests])
    misses = np.array([best.fitness for best in bests]) - truths
    assert np.median(truths) < within
    assert abs(misses.mean()) < 0.5 * noise
    assert all(0 < best.standard_error < noise for best in bests)


def test_the_real_surface_with_one_percent_of_noise():
    def noisy(rng):
        return lambda vector: COURSE(vector) * rng.normal(1, 0.01, 2)

    found = runs(noisy, COURSE.start, (-10, 10), 200, errors=2)
    assert max(sum(COURSE(best_of(search).candidate)) for search, _ in found) < 1.1 * LEAST


@pytest.mark.parametrize("limit", [1e4, 1e6, 1e9, 1e100])
def test_rosenbrock_within_very_wide_bounds(limit):
    def rosenbrock(w):
        return 100 * (w[1] - w[0] ** 2) ** 2 + (1 - w[0]) ** 2

    found = runs(lambda rng: rosenbrock, [-1.2, 1], (-limit, limit))
    assert np.median([best_cost(search) for search, _ in found]) < 1e-8


def test_a_quadratic_that_may_hide_a_lower_basin_is_not_soon_called_converged():
    def two_basins(w):
        return min(w @ w + 5, 10 * np.sum((w - 3) ** 2))

    for search, stop in runs(lambda rng: two_basins, [0, 0, 0], (-10, 10)):
        assert stop is None or best_cost(search) < 1e-6 or len(search.trials) >= 90


def test_a_start_that_fails_where_little_of_the_box_answers():
    def corner(w):
        return bowl(w) if w[0] > 0 and w[1] < 0 and w[3] > 5 / 3 and w[4] < 0 else np.nan

    assert np.median([best_cost(search) for search, _ in runs(lambda rng: corner)]) < 1.01


def test_a_hundred_genes_gain_on_the_plain_ga_within_a_day():
    optimum = np.random.default_rng(0).uniform(-3, 3, 100)
    costs = []
    for guide in "auto", "none":
        search = new_search(np.zeros(100), (-5, 5), errors=1, guide=guide)
        drive(search, lambda w: 1 + np.sum((w - optimum) ** 2), 130)
        costs.append(best_cost(search))
    assert costs[0] < costs[1]


def glitch_at(position, factor):
    calls = iter(range(10_000))
    return lambda vector: np.array(COURSE(vector)) * (factor if next(calls) == position else 1)


@pytest.mark.parametrize("factor", [0, 0.5, 1000])
@pytest.mark.parametrize("position", [0, 9, 20, 41, 66, 88])
def test_one_wrong_reply_changes_nothing_that_is_reported(position, factor):
    search = new_search(COURSE.start)
    assert drive(search, glitch_at(position, factor), 135) == Stop.CONVERGED
    best = best_of(search)
    assert tuple(best.errors.values()) == COURSE(best.candidate)
    assert best.fitness < 1.001 * LEAST


def test_four_rejections_in_passing_cost_a_few_queries():
    calls = iter(range(10_000))
    search = new_search(COURSE.start)
    stop = drive(search, lambda w: (np.nan,) * 2 if 2 <= next(calls) <= 5 else COURSE(w), 125)
    assert (stop, best_cost(search)) == (Stop.CONVERGED, pytest.approx(LEAST))
