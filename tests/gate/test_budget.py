"""The budget is exact, however the queries are split over resumes and workers."""

import random
import threading
import time

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.results.saved import SavedRun
from tests.support.runs import (
    START,
    begin,
    checks,
    error_server,
    new_user,
    proposed,
    resume,
    same_best,
    truth,
)


@pytest.mark.parametrize("budget", [1, 5, 19, 21])
def test_a_partial_generation_is_paid_exactly_and_counts(tmp_path, server, budget):
    outcome = begin(tmp_path / "a", server.url, budget=budget, search__population=20)

    assert (outcome.stop, outcome.queries, len(server.vectors)) == (Stop.BUDGET, budget, budget)
    best = min(server.vectors, key=lambda vector: sum(truth(vector)))
    assert tuple(outcome.best.candidate) == best
    assert list(outcome.best.errors.values()) == truth(best)
    assert outcome.start.candidate.tolist() == START


@pytest.mark.parametrize("step", [2, 3, 4, 7])
@pytest.mark.parametrize("guide", ["none", "auto"])
def test_a_run_stopped_again_and_again_proposes_what_an_unbroken_one_does(
    tmp_path, server, monkeypatch, step, guide
):
    begin(tmp_path / "whole" / "a", server.url, budget=40, search__guide=guide)
    unbroken, folder = proposed(tmp_path / "whole" / "a"), tmp_path / "broken" / "a"
    server.vectors.clear()
    new_user(monkeypatch, tmp_path)

    begin(folder, server.url, budget=1, search__guide=guide)
    for budget in range(1 + step, 40, step):
        assert resume(folder, budget=budget).queries == len(server.vectors) == budget

    broken = proposed(folder)
    assert broken == unbroken[: len(broken)] == list(dict.fromkeys(server.vectors))
    assert len(broken) == budget - checks(folder) > 6


def test_the_budget_is_the_total_over_resumes(tmp_path, server):
    begin(tmp_path / "a", server.url, budget=30)
    assert resume(tmp_path / "a", budget=50).queries == len(server.vectors) == 50
    assert resume(tmp_path / "a").stop == Stop.BUDGET
    assert resume(tmp_path / "a", budget=10).queries == len(server.vectors) == 50


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"space__bounds": [-5, 5]}, "space.bounds"),
        ({"space__start": [1, 1, 1]}, "space.start"),
        ({"evaluator__url": "mock"}, "evaluator.url"),
        ({"evaluator__mock__surface__kind": "regression"}, "evaluator.mock.surface.kind"),
    ],
)
def test_a_resume_refuses_another_problem(tmp_path, server, change, field):
    begin(tmp_path / "a", server.url, budget=3)
    before = (tmp_path / "a" / "journal.sqlite").read_bytes()

    with pytest.raises(InputError, match=f"^{field}: (cannot change|can widen)"):
        resume(tmp_path / "a", budget=9, **change)

    assert len(server.vectors) == 3
    assert (tmp_path / "a" / "journal.sqlite").read_bytes() == before


def test_a_new_objective_rescores_old_answers_for_free(tmp_path, server):
    begin(tmp_path / "a", server.url, budget=22)
    ranked = sorted(set(server.vectors), key=lambda vector: -truth(vector)[1])
    rescored = resume(tmp_path / "a", objective__train=0, objective__goal="maximise")

    assert len(server.vectors) == 22
    assert tuple(rescored.best.candidate) == ranked[0]

    resume(tmp_path / "a", budget=25)
    saved = SavedRun.open(tmp_path / "a")
    assert saved.trials.answered(range(len(saved.trials))).sum() == 25
    population = saved.trials.candidates[saved.trials.previous.population]
    assert list(map(tuple, population)) == ranked[:5]


def test_new_operators_do_not_pay_for_the_old_ones_candidates(tmp_path, server):
    begin(tmp_path / "a", server.url, budget=7)
    trials = SavedRun.open(tmp_path / "a").trials
    stale = trials.candidates[trials.pending]
    resume(tmp_path / "a", budget=15, search__crossover__kind="blend", evaluator__timeout=5)

    assert len(stale) == 4
    assert len(server.vectors) == 15
    assert not set(map(tuple, stale)) & set(server.vectors)


def test_a_changed_search_withdraws_only_what_was_not_answered(tmp_path, server):
    server.script = lambda number, vector: (500, "oops") if 7 <= number <= 9 else None
    begin(tmp_path / "a", server.url, budget=12)
    assert SavedRun.open(tmp_path / "a").trials.states[5:10].tolist() == [1, 0, 1, 1, 0]
    resume(tmp_path / "a", budget=19, seed=2)

    trials = SavedRun.open(tmp_path / "a").trials
    kept = trials.states == State.ANSWERED
    assert np.flatnonzero(~kept).tolist() == [6, 9]
    assert set(trials.states[~kept]) == {State.WITHDRAWN}
    assert trials.errors[kept].tolist() == list(map(truth, trials.candidates[kept]))


@pytest.mark.parametrize("guide", ["none", "auto"])
@pytest.mark.parametrize("quota", [1, 2, 5, 12])
def test_no_unsent_candidate_is_ever_told_as_a_failure(tmp_path, server, guide, quota):
    begin(tmp_path / "a", server.url, search__guide=guide, evaluator__daily_quota=quota)
    changes = {"objective__train": 3, "search__guide": "auto", "evaluator__daily_quota": None}
    resume(tmp_path / "a", budget=quota + 6, **changes)

    assert len(set(server.vectors)) == len(server.vectors) - checks(tmp_path / "a") > quota
    assert State.FAILED not in SavedRun.open(tmp_path / "a").trials.states


def test_a_space_smaller_than_the_budget_is_used_up(tmp_path, server):
    outcome = begin(
        tmp_path / "a", server.url, space={"start": [1, -0.0], "bounds": [[1, 1], [0, 0]]}
    )

    assert server.vectors == [(1.0, 0.0)]
    assert outcome.stop == Stop.EXHAUSTED
    assert "used up" in outcome.reason


def test_workers_fly_together_and_buy_what_one_would(tmp_path, server):
    one = begin(tmp_path / "one" / "a", server.url, budget=23)
    together = threading.Barrier(4, timeout=60)

    def script(number, vector):
        if 2 <= number <= 5:
            together.wait()
        time.sleep(random.uniform(0, 0.01))

    with error_server(script) as crowded:
        many = begin(tmp_path / "many" / "a", crowded.url, budget=23, workers=4)

    assert sorted(crowded.vectors) == sorted(server.vectors)
    assert same_best(one, many)


def test_charged_failures_of_many_workers_stay_within_the_budget(tmp_path, server):
    server.script = lambda number, vector: (500, "oops") if number % 3 == 0 else None
    outcome = begin(tmp_path / "a", server.url, budget=10, workers=8, search__population=20)

    assert outcome.queries == len(server.vectors) == 10
    saved = SavedRun.open(tmp_path / "a")
    answered = saved.trials.states == State.ANSWERED
    assert answered.sum() == 10 - outcome.failed < 10
    assert saved.trials.errors[answered].tolist() == list(
        map(truth, saved.trials.candidates[answered])
    )
    assert np.isnan(saved.trials.errors[~answered]).all()


def test_the_time_limit_stops_a_run_that_has_no_budget(tmp_path, server):
    limitless = {"budget": None, "evaluator__daily_quota": None}
    outcome = begin(tmp_path / "a", server.url, seconds=0.3, **limitless)

    assert (outcome.stop, outcome.queries) == (Stop.TIME, len(server.vectors))
