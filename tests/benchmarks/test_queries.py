"""The benchmark's own claims: its optima are optima, and it counts right. No peer is needed."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.queries import entrants
from benchmarks.queries.entrants import Entrant, peers_for
from benchmarks.queries.meter import Meter, Run, Spent
from benchmarks.queries.problems.families import FAMILIES, Family, Group
from benchmarks.queries.problems.problem import Problem
from benchmarks.queries.scores import Score, best_at
from benchmarks.queries.task import Task

NEED_AN_EXTRA = ("bbob", "diabetes", "wine", "cancer")


def bowl(**changes):
    """Costs 1 + x², and fails above 5."""

    def exact(vector):
        return np.full(2, np.nan if vector[0] > 5 else (1 + vector[0] ** 2) / 2)

    problem = Problem(np.array([3.0]), (-10, 10), exact, lambda: np.zeros(1), lambda x: x[0])
    return replace(problem, **changes)


def metered(problem, places):
    meter = Meter(problem, len(places), seed=0)
    replies = [meter.errors(np.array([place], float)).sum() for place in places]
    return meter, replies


@pytest.mark.parametrize("name", [name for name in FAMILIES if not name.startswith(NEED_AN_EXTRA)])
def test_no_step_of_any_size_improves_on_the_stated_optimum(name):
    problem = FAMILIES[name].problem(FAMILIES[name].reporting[0])
    assert problem.excess(problem.cost(problem.start)) > 0.1
    rng = np.random.default_rng(0)
    reach = np.abs(problem.optimum - problem.start)
    directions = np.vstack([np.diag(reach)[:11], reach * rng.normal(size=(10, len(reach)))])
    for size in [1e-1, -1e-1, 1e-3, -1e-3, 1e-6, -1e-6]:
        for vector in np.clip(problem.optimum + size * directions, *problem.box.T):
            assert not problem.cost(vector) < problem.least * (1 - 1e-9)


@pytest.mark.parametrize("name", ["surface", "surface-disguised"])
def test_the_real_surface_has_its_known_least_cost(name):
    assert FAMILIES[name].problem(1).least == pytest.approx(1.3456087621e10, rel=1e-9)


def test_no_instance_is_both_tuned_on_and_reported():
    assert not any(set(family.tuning) & set(family.reporting) for family in FAMILIES.values())


def test_repeats_and_failures_are_charged_and_the_budget_is_exact():
    meter, _ = metered(bowl(), [3, 3, 6, 1, 2])
    with pytest.raises(Spent):
        meter.errors(np.zeros(1))
    run = meter.run(finished=False)
    assert run.costs == [10, 10, 10, 2, 2]
    assert run.tests[0] == 1


def test_noise_is_scored_by_the_true_cost_of_the_lowest_reply():
    places = np.linspace(0, 0.3, 50)
    meter, replies = metered(bowl(noise=0.2), places)
    luckiest = places[np.argmin(replies)]
    assert luckiest > 0
    assert meter.run(finished=False).costs[-1] == pytest.approx(1 + luckiest**2)


def test_rounding_hides_a_small_gain():
    meter, replies = metered(bowl(digits=2), [0.02, 0.01])
    assert replies == [1, 1]
    assert meter.run(finished=False).costs[-1] == pytest.approx(1.0004)


def test_a_scaled_peer_asks_in_units_of_the_start_and_reads_failure_as_the_worst_answer():
    task = Task(bowl(), Meter(bowl(), 3, seed=0), seed=0, scaled=True)
    assert [task.cost(np.array([place])) for place in (1, 0, 2)] == [10, 1, 10]
    assert not any(peer.scaled for peer in peers_for(bowl(start=np.zeros(1))))


def test_scores_count_from_one_and_own_up_to_a_cap():
    family = Family("bowl", Group.SHAPES, lambda _: bowl(), targets=(1, 0.01))
    cut = Score(Entrant("cut"), family, [1], [Run([10, 1.5, 1.5], [], 0, finished=False)])
    done = Score(Entrant("done"), family, [1], [Run([10, 10, 1], [], 0, finished=True)])
    assert [*cut.queries_to(1), *cut.queries_to(0.01), *done.queries_to(0.01)] == [2, np.inf, 3]
    assert cut.progress[:4].tolist() == [0, 0.5, 0.5, 0.5]
    assert [cut.capped(3), cut.capped(4), done.capped(1000)] == [False, True, False]
    assert [best_at([cut, done], queries) for queries in (2, 200)] == [cut, done]


def test_a_saved_run_serves_only_the_same_problem_and_the_same_source(tmp_path, monkeypatch):
    monkeypatch.setattr(entrants, "CACHE", tmp_path)
    entrant = Entrant("guide off")
    run = entrant.run(bowl(), seed=1, budget=25)
    assert len(run.costs) == 25
    assert entrant.run(bowl(), seed=1, budget=10) == run
    assert entrant.run(bowl(), seed=1, budget=40).costs[:25] == run.costs
    assert entrant.recall(bowl(noise=0.1), seed=1) is None
    monkeypatch.setattr(entrants, "_release", lambda _: "edited")
    assert entrant.recall(bowl(), seed=1) is None
