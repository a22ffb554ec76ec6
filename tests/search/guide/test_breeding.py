"""The GA carries the search: its children are real, and by themselves reach the optimum."""

from pathlib import Path

import numpy as np
import pytest

from ga_vector.core.batch import Origin
from ga_vector.mock.settings import PolynomialSurface
from ga_vector.search.genetic.breeding import Breeder
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from tests.support.searching import COURSE, LEAST, drive, least_squares, new_search, queries_to

CONFIGS = Path(__file__).parents[3] / "configs"


def preset(name, start=COURSE.start, seed=1):
    search = load(Settings, CONFIGS / f"{name}.yaml").settings.search
    return new_search(start, seed=seed, **search.model_dump())


def origins_after_the_probes(told):
    return [
        origin
        for batch, _ in told
        for origin in batch.origins
        if batch.activity not in ("asking the start", "measuring each gene's scale")
    ]


def test_half_of_the_default_searchs_queries_are_children():
    for seed in range(1, 4):
        search, told = preset("sbx", seed=seed), []
        drive(search, COURSE, 60, told)
        origins = origins_after_the_probes(told[: queries_to(search, 1.01 * LEAST)])
        assert origins.count(Origin.OFFSPRING) >= len(origins) / 2 > 5


@pytest.mark.parametrize(("name", "ratio"), [("sbx-bred", 1.01), ("roulette-bred", 5.66)])
def test_children_alone_solve_the_real_surface_and_a_polynomial(name, ratio):
    search, told = preset(name), []
    drive(search, COURSE, 100, told)
    assert queries_to(search, ratio * LEAST) <= 90
    assert set(origins_after_the_probes(told)) == {Origin.OFFSPRING}

    surface = PolynomialSurface(degree=10, seed=3).build()
    drive(search := preset(name, surface.start), surface)
    assert queries_to(search, 1.001 * least_squares(surface).sum()) <= 160


def rugged(vector):
    return np.abs(vector - [1, 2, 3]).sum() + np.sin(3 * vector).sum(), 1


@pytest.mark.parametrize(
    ("name", "function", "start"),
    [("sbx", COURSE, COURSE.start), ("sbx", rugged, [0, 0, 0]), ("sbx-bred", rugged, [0, 0, 0])],
)
def test_each_child_is_rebuilt_from_its_parents_and_operators(name, function, start, monkeypatch):
    """Each litter's generator is kept as it stood, and the operators are run again by hand."""
    litters, litter = [], Breeder.litter

    def recorded(breeder, count):
        litters.append((breeder, count, breeder.rng.bit_generator.state))
        return litter(breeder, count)

    monkeypatch.setattr(Breeder, "litter", recorded)
    search, children = preset(name, start), 0
    while len(search.trials) < 70:
        litters.clear()
        drive(search, function, len(search.trials) + 1, told := [])
        [(batch, _)] = told
        if batch.origins[0] is not Origin.OFFSPRING:
            continue
        breeder, count, state = litters[-1]
        (rng := np.random.default_rng()).bit_generator.state = state
        costs, space = search.trials.costs[breeder.population], breeder.space
        couples = breeder.population[breeder.selection.select(rng, costs, count)].reshape(-1, 2)
        twins = space.crossover.cross(rng, *search.trials.candidates[couples.T])
        crossed = np.stack(twins, axis=1).reshape(count, -1).clip(-10, 10)
        mutated = space.mutation.mutate(rng, crossed, space.encoding.box, space.scales).clip(
            -10, 10
        )

        rows = np.flatnonzero((mutated == batch.candidates[0]).all(axis=1))
        assert any(
            sorted(couples[row // 2]) == sorted(batch.parents[0])
            and (crossed[row] == batch.crossed[0]).all()
            for row in rows
        )
        children += 1
    assert children > 3
