"""The plain GA: its operators, its bookkeeping, and the classic presets."""

from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML

from ga_vector.core.batch import Origin
from ga_vector.core.objective import Objective
from ga_vector.core.stop import Stop
from ga_vector.search.genetic.selection import Rank, Roulette, Tournament
from ga_vector.search.genetic.survival import Elitist, Generational
from tests.support.searching import COURSE, LEAST, best_cost, drive, new_search

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.mark.parametrize(
    ("selection", "costs", "chances"),
    [
        (Rank(pool=2, pressure=1), [1, 2, 3], [1 / 2, 1 / 2, 0]),
        (Rank(pressure=2), [1, 2, 300], [2 / 3, 1 / 3, 0]),
        (Roulette(), [1, 3, 4], [3 / 4, 1 / 4, 0]),
        (Roulette(), [5, 5, 5], [1 / 2, 1 / 2, 0]),
        (Roulette(cut=0), [-1e308, 0, 1e308], [2 / 3, 1 / 3, 0]),
        (Tournament(size=2), [1, 2, 3], [5 / 9, 3 / 9, 1 / 9]),
        (Rank(), [1], [1]),
        (Roulette(cut=0.9), [1], [1]),
    ],
)
def test_selection_chances(selection, costs, chances):
    places = selection.select(np.random.default_rng(0), np.array(costs, float), 20_000)
    shares = np.bincount(places, minlength=len(costs)) / len(places)
    np.testing.assert_allclose(shares, chances, atol=0.015)


@pytest.mark.parametrize(
    ("survival", "survivors"),
    [(Elitist(), [0, 1, 3]), (Elitist(parents=1), [0, 3, 4]), (Generational(), [3, 4, 5])],
)
def test_survival(survival, survivors):
    costs = np.array([1.0, 2, 5, 3, 4, 6])
    assert survival.order(np.arange(3), np.arange(3, 6), costs)[:3].tolist() == survivors


def test_the_gap_is_a_penalty_whichever_way_fitness_goes():
    errors, candidates = np.array([[1.0, 4], [np.nan, 1]]), np.zeros((2, 1))
    costs = [
        Objective(("a", "b"), (2, 1), maximise, gap=10).costs(errors, candidates).tolist()
        for maximise in (False, True)
    ]
    assert costs == [[36, np.inf], [24, np.inf]]


def test_every_start_joins_the_first_population_once():
    batch = new_search([[0.0, 1], [-0.0, 1], [2, 3]], guide="none").ask()
    assert list(batch.origins) == [Origin.START] * 2 + [Origin.SEED] * 8
    assert batch.candidates[:2].tolist() == [[0, 1], [2, 3]]


def test_children_are_new_and_descend_from_the_population():
    search, told = new_search(COURSE.start, guide="none"), []
    drive(search, COURSE, 300, told)
    assert len(np.unique(search.trials.candidates, axis=0)) == len(search.trials)
    for batch, _ in told[1:]:
        assert np.isin(batch.parents, batch.population).all()
        assert len(batch.crossed) == len(batch) == 10


@pytest.mark.parametrize("guide", ["auto", "none"])
def test_only_the_seed_decides_and_the_global_generator_is_untouched(guide):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    runs = [new_search([1, 2], seed=seed, guide=guide, errors=1) for seed in (1, 1, 2)]
    for search in runs:
        drive(search, lambda vector: 1.0, 60)
    first, same, other = (search.trials.candidates.tolist() for search in runs)
    assert first == same != other
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


@pytest.mark.parametrize("guide", ["auto", "none"])
def test_a_space_of_one_vector_is_used_up(guide):
    search = new_search([1, 2], [(1, 1), (2, 2)], guide=guide, errors=1)
    assert drive(search, np.sum) == Stop.EXHAUSTED
    assert len(search.trials) == 1


def test_regrouping_draws_on_every_answer():
    search = new_search(COURSE.start, guide="none", survival={"kind": "generational"})
    drive(search, COURSE, 100)
    assert search.genetic.population(search.trials).min() >= 90
    search.trials.epoch = len(search.trials)
    assert (
        search.genetic.population(search.trials).tolist()
        == np.argsort(search.trials.costs)[:10].tolist()
    )


@pytest.mark.parametrize(
    ("preset", "budget", "least", "most"),
    [("rank", 200, 13, 22), ("rank", 2000, 6, 12), ("roulette", 200, 10, 25)],
)
def test_the_classic_presets_improve_as_published(preset, budget, least, most):
    settings = YAML(typ="safe").load(CONFIGS / f"{preset}-classic.yaml")["search"]
    searches = [new_search(COURSE.start, seed=seed, **settings) for seed in range(11)]
    for search in searches:
        drive(search, COURSE, budget)
    assert least < np.median([best_cost(search) for search in searches]) / LEAST < most
