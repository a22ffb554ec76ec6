"""Ending a run early: at a target, or when a callback says so."""

import json

import numpy as np
import pytest

from ga_vector import InputError, Optimizer, Stop, open_run, optimise, optimize
from tests.support.runs import KEY, START, error_server, truth

PROBLEM = {"bounds": (-5, 5), "start": [3.0, -4.0, 1.0]}
PLAIN = {"search.guide": "none"}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def paraboloid(x):
    return 10 + ((x - [1, -2, 4]) ** 2).sum()


def test_american_spellings_are_the_same():
    run = optimize(lambda x: -paraboloid(x), **PROBLEM, budget=8, maximize=True)
    assert run.aim == "maximise value"
    assert Optimizer(**PROBLEM, maximize=True, errors=["value"]).aim == run.aim


def test_a_function_or_an_address_may_still_be_called_the_target():
    assert optimise(target=paraboloid, **PROBLEM, budget=3).fitness[0] == 27
    assert optimise(target="mock", bounds=(-9, 9), start=[0] * 11, budget=2).queries == 2
    with pytest.raises(InputError, match="target: should be a number"):
        optimise(paraboloid, **PROBLEM, target=paraboloid)


@pytest.mark.parametrize("settings", [{}, PLAIN])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_first_answer_at_the_target_ends_the_run(settings, sign):
    arguments = PROBLEM | {"maximize": sign < 0, "settings": settings, "budget": 2000}
    run = optimise(lambda x: sign * paraboloid(x), **arguments, target=sign * 20)
    assert run.stop is Stop.TARGET
    assert len({*map(tuple, run.candidates[sign * run.fitness <= 20])}) == 1
    assert run.fitness[-1] == run.best.fitness


def test_a_run_at_its_target_goes_on_to_a_lower_one():
    arguments = PROBLEM | {"name": "run", "resume": True}
    first = optimise(paraboloid, **arguments, target=26)
    again = optimise(paraboloid, **arguments)
    assert (again.stop, again.origins[len(first) :]) == (Stop.TARGET, ["check"])
    assert (
        optimise(paraboloid, **arguments, target=10.001).best.fitness <= 10.001 < first.best.fitness
    )


def test_workers_finish_what_they_have_at_the_target():
    calls = []
    run = optimise(lambda x: calls.append(x) or paraboloid(x), **PROBLEM, target=11, workers=4)
    assert (run.stop, run.queries) == (Stop.TARGET, len(calls))
    assert run.best.fitness <= 11


@pytest.mark.parametrize("glitch", [1, 2, 5])
def test_a_servers_glitch_does_not_reach_the_target(glitch):
    with error_server(lambda number, vector: "[0.5, 0.5]" if number == glitch else None) as server:
        run = optimise(server.url, (-10, 10), START, key=KEY, target=4.6)
    assert (run.stop, run.confirmed) == (Stop.TARGET, True)
    assert 4.5 <= run.best.fitness == sum(truth(run.best.candidate)) <= 4.6


def test_a_functions_glitch_does_not_reach_the_target():
    calls = []
    run = optimise(
        lambda x: calls.append(x) or paraboloid(x) * (len(calls) != 3), **PROBLEM, target=11
    )
    assert 10 <= run.best.fitness <= 11


def test_a_servers_last_query_cannot_bear_itself_out():
    with error_server() as server:
        arguments = {"key": KEY, "target": 100, "name": "run", "resume": True}
        assert optimise(server.url, (-10, 10), START, budget=1, **arguments).stop is Stop.BUDGET
        run = optimise(server.url, (-10, 10), START, budget=9, **arguments)
    assert (run.stop, server.vectors) == (Stop.TARGET, [tuple(START)] * 2)


def test_the_target_is_a_setting(cli, tmp_path):
    settings = {"space": {"start": [0] * 11, "bounds": [-9, 9]}, "evaluator": {"url": "mock"}}
    (tmp_path / "mock.yaml").write_text(json.dumps(settings))
    status, out, err = cli("--config mock.yaml --set target=1e30 --json")
    assert (status, json.loads(out)["stop"], json.loads(out)["queries"]) == (0, "target", 2)
    assert "Target reached" in err


def stop_iteration():
    raise StopIteration


@pytest.mark.parametrize("stop", [lambda: True, lambda: np.True_, stop_iteration])
def test_a_callback_sees_every_answer_and_stops_a_run_that_can_be_resumed(stop):
    seen = []

    def callback(answer, best):
        seen.append((answer.candidate.tolist(), answer.fitness, best.fitness))
        return stop() if len(seen) == 17 else len(seen)

    arguments = PROBLEM | {"name": "run", "resume": True, "budget": 30, "settings": PLAIN}
    run = optimise(paraboloid, **arguments, callback=callback)
    assert (run.stop, run.queries) == (Stop.CALLBACK, 17)
    run = optimise(paraboloid, **arguments, callback=callback)
    assert (run.stop, run.queries) == (Stop.BUDGET, 30)
    bests = np.minimum.accumulate(run.fitness)
    assert sorted(fitness for _, fitness, _ in seen) == sorted(map(paraboloid, run.candidates))
    assert [best for *_, best in seen[:17]] == bests[:17].tolist()


def test_a_callback_that_raises_loses_no_answer():
    with pytest.raises(ZeroDivisionError):
        optimise(paraboloid, **PROBLEM, name="run", callback=lambda answer, best: 1 / 0)
    assert open_run("runs/run").fitness.tolist() == [27]


@pytest.mark.parametrize("callback", [lambda answer: None, 3])
def test_a_callback_of_the_wrong_form_costs_no_call(callback):
    with pytest.raises(InputError, match="two arguments"):
        optimise(pytest.fail, **PROBLEM, callback=callback)
