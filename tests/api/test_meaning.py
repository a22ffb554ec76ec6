"""What a function's answers and bounds are taken to mean, and what the library says of that."""

import json
import logging
import os

import numpy as np
import pytest

from ga_vector import Halt, InputError, Optimiser, Stop, open_run, optimise
from ga_vector.results.saved import SavedRun
from ga_vector.views.export import write_export
from ga_vector.views.report.page import render
from ga_vector.views.status import one_run
from tests.support.fitness import PYTHON
from tests.support.runs import ROOT, finish, spawn
from tests.support.service import service

PLAIN = {"search.guide": "none"}
PROBLEM = {"bounds": (-5, 5), "start": [3.0, -4.0], "settings": PLAIN}
TIMES = np.linspace(-1, 1, 40)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def misfits(genes):
    return (genes[0] - 1) * TIMES + genes[1] + 3.5


def timed(genes):
    return {"loss": genes @ genes, "seconds": 1.0}


def test_weights_of_one_for_some_errors_are_refused_with_the_fix_and_leave_no_run():
    with pytest.raises(InputError, match=r"Leave the others out with \{seconds: 0\}"):
        optimise(timed, **PROBLEM | {"settings": {"objective.loss": 1}}, name="a")
    fixed = PLAIN | {"objective": {"loss": 1, "seconds": 0}}
    run = optimise(timed, **PROBLEM | {"settings": fixed}, name="a", budget=5)
    assert (run.aim, run.best.fitness) == ("minimise loss", run.best.errors["loss"])


@pytest.mark.parametrize(
    ("function", "options", "aim", "level"),
    [
        (timed, {}, "minimise loss + seconds", logging.WARNING),
        (timed, {"settings": {"objective.seconds": 0.1}}, "minimise loss + 0.1·seconds", 30),
        (timed, {"errors": ["loss"], "maximise": True}, "maximise loss", logging.INFO),
        (misfits, {"residuals": True}, "minimise the sum of the squares of 40 residuals", 30),
        (
            lambda genes: misfits(genes) ** 2,
            {"progress": True},
            "minimise the sum of 40 errors",
            30,
        ),
    ],
)
def test_every_run_says_its_aim(caplog, function, options, aim, level):
    caplog.set_level(logging.INFO)
    run = optimise(function, **PROBLEM | options, budget=3)
    assert caplog.record_tuples == [("ga_vector", level, f"The aim: {aim}.")]
    assert aim in repr(run)


def test_residuals_are_squared_by_optimise_and_by_ask_and_tell():
    run = optimise(misfits, **PROBLEM, residuals=True, budget=300)
    optimiser = Optimiser(**PROBLEM, residuals=True, budget=300)
    while len(candidates := optimiser.ask()):
        optimiser.tell(map(misfits, candidates))

    assert run.best.fitness == pytest.approx(np.sum(misfits(run.best.candidate) ** 2))
    assert run.best.candidate == pytest.approx([1, -3.5], abs=0.3)
    assert (optimiser.best.fitness, optimiser.aim) == (run.best.fitness, run.aim)


def test_unnamed_outputs_of_both_signs_are_refused_at_once(tmp_path):
    calls = []
    with pytest.raises(InputError, match=r"40 unnamed numbers of both signs.*residuals=True"):
        optimise(lambda genes: calls.append(genes) or misfits(genes), **PROBLEM)
    assert (len(calls), list(tmp_path.glob("runs/*"))) == (1, [])

    optimiser = Optimiser(**PROBLEM)
    with pytest.raises(InputError, match="both signs"):
        optimiser.tell(map(misfits, optimiser.ask()))


def test_a_run_whose_signs_mix_later_keeps_its_answers_for_when_they_are_explained():
    problem = PROBLEM | {"start": [1.0, -2], "name": "a", "resume": True}
    for _ in range(2):
        with pytest.raises(InputError, match="both signs"):
            optimise(misfits, **problem)
    kept = open_run("runs/a").candidates
    run = optimise(misfits, **problem, residuals=True)
    assert run.candidates[: len(kept)].tolist() == kept.tolist()
    assert len(kept) > 1


@pytest.mark.parametrize(
    ("count", "options"),
    [(4, {}), (5, {"errors": list("abcde")}), (5, {"settings": {"objective.error1": 2}})],
)
def test_few_or_named_or_weighted_outputs_may_have_both_signs(count, options):
    run = optimise(lambda genes: np.resize(genes, count), **PROBLEM | options, budget=3)
    assert run.stop is Stop.BUDGET


@pytest.mark.parametrize("name", ["gap", "goal", "residuals"])
def test_an_error_named_like_a_key_of_the_objective_is_refused_by_name(name):
    with pytest.raises(InputError, match=f"An error is named {name}"):
        optimise(lambda genes: {name: 1.0}, **PROBLEM)


def test_an_error_named_like_a_column_is_weighted_and_exported_apart(tmp_path):
    settings = PLAIN | {"objective": {"objective": 2, "gene_0": 3}}
    run = optimise(
        lambda x: {"objective": 1, "gene_0": 10}, (0, 1), [0], budget=2, settings=settings
    )
    write_export(SavedRun.open(run.folder), tmp_path)
    headings = (tmp_path / "evaluations.csv").read_text().splitlines()[0].split(",")
    assert (run.best.fitness, len(set(headings))) == (32, len(headings))


@pytest.mark.parametrize("kind", ["command", "http"])
def test_a_count_names_many_errors_and_every_view_stays_short(tmp_path, kind):
    with service(lambda request: misfits(request.genes()).tolist()) as server:
        command = [*PYTHON, "-c", "import sys; print(*[float(sys.argv[1]) - n for n in range(40)])"]
        source = {"command": command} if kind == "command" else {"url": server.url}
        settings = {
            "budget": 4,
            "space": {"start": [3, -4], "bounds": [-5, 5]},
            "evaluator": {"kind": kind, "errors": 40} | source,
            "objective": {"residuals": True},
            "search": {"guide": "none"},
        }
        (tmp_path / "a.yaml").write_text(json.dumps(settings))
        terminal = {"FORCE_COLOR": "1", "TERM": "xterm"}
        status, out, err = finish(spawn("--config", "a.yaml", "--name", "a", environment=terminal))

    assert (status, open_run("runs/a").names[-1]) == (0, "error40")
    assert "squares of 40 residuals" in out
    assert "error9" not in out + err + "".join(one_run(tmp_path / "runs" / "a", "ga-vector"))


@pytest.mark.parametrize("count", [0, -1, 10**9, True])
def test_a_silly_count_of_errors_is_refused(count):
    with pytest.raises(InputError, match=r"evaluator\.errors"):
        optimise(sum, **PROBLEM, errors=count)


@pytest.mark.parametrize("key", [None, "my-own-key"])
def test_the_mock_is_announced(caplog, key):
    optimise(config=ROOT / "configs" / "sbx.yaml", key=key, budget=1)
    assert "the mock's" in caplog.text
    assert ("The key is not used" in caplog.text) == bool(key)


@pytest.mark.parametrize(
    ("bounds", "start"),
    [
        ([(0, None), (None, None), (None, 5)], [0, 0, 0]),
        (np.array([(0, np.inf), (-np.inf, np.inf)]), [0, 0]),
        ([(3, None), (-np.inf, -0.5), (2, 4)], [6, -1, 3]),
    ],
)
def test_a_bound_may_be_left_open(bounds, start):
    assert Optimiser(bounds).ask()[0].tolist() == start


@pytest.mark.parametrize("bounds", [(np.inf, None), (0, -np.inf), (0, np.nan), (None,)])
def test_a_bound_that_means_nothing_is_refused(bounds):
    with pytest.raises(InputError, match=r"space\.bounds"):
        Optimiser(bounds, [0])


@pytest.mark.parametrize("guide", ["none", "auto"])
def test_a_search_with_open_bounds_finds_an_ordinary_optimum(guide):
    def paraboloid(genes):
        return 1 + np.sum((genes - [2, -1]) ** 2)

    run = optimise(
        paraboloid, [(0, None), (None, None)], budget=300, settings={"search.guide": guide}
    )
    assert run.best.fitness < 1.05
    assert optimise(paraboloid, (0, None), [1, 1], budget=1).best.fitness == 6


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("failure", [lambda: None, lambda: float("no licence"), lambda: 1 / 0])
def test_a_function_that_seldom_answers_is_not_given_up(failure, seed):
    def rare(genes):
        return genes @ genes if genes[0] > 5 - 10 / 24 else failure()

    run = optimise(rare, (-5, 5), [0] * 5, budget=150, seed=seed, settings=PLAIN)
    assert (run.queries, np.isfinite(run.fitness[:10]).any()) == (150, False)
    assert run.best.candidate[0] > 4


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("body", "error", "count"),
    [
        (lambda genes: undefined, NameError, 10),  # noqa: F821
        (lambda genes: genes + "1" * len(None), TypeError, 10),
        (lambda genes: genes @ np.ones(7), ValueError, 10),
        (lambda genes: 1 / 0, ZeroDivisionError, 40),
    ],
)
def test_a_function_that_never_answers_raises_and_soon_if_it_has_a_bug(body, error, count, workers):
    calls = []
    with pytest.raises(error):
        optimise(lambda x: calls.append(x) or body(x), **PROBLEM, budget=40, workers=workers)
    assert len(calls) == count


def test_with_no_budget_the_looking_still_ends():
    with pytest.raises(InputError, match="first 1,000 candidates failed"):
        optimise(lambda genes: None, **PROBLEM | {"settings": PLAIN | {"budget": None}})


@pytest.mark.parametrize(
    ("code", "count"), [("print(1, 2)", 10), ("undefined", 10), ("raise SystemExit(1)", 12)]
)
def test_a_command_is_given_up_soon_only_for_a_bug(code, count):
    section = {"kind": "command", "command": [*PYTHON, "-c", code]}
    with pytest.raises(Halt):
        optimise(**PROBLEM | {"settings": PLAIN | {"evaluator": section}}, budget=12, name="a")
    assert open_run("runs/a").queries == count


def test_only_the_call_that_names_the_errors_stays_in_this_process():
    def process(genes):
        return {"pid": os.getpid()}

    run = optimise(process, **PROBLEM, budget=6, workers={"processes": 2})
    assert (run.fitness == os.getpid()).tolist() == [True] + [False] * 5


def test_a_run_cut_off_before_its_errors_have_names_is_read_and_resumed():
    calls = []

    def late(genes):
        calls.append(genes)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return timed(genes) if len(calls) > 4 else None

    problem = PROBLEM | {"settings": PLAIN | {"objective.seconds": 0}, "name": "a", "resume": True}
    with pytest.raises(KeyboardInterrupt):
        optimise(late, **problem)
    assert open_run("runs/a").names == ()
    assert "<h1" in render([SavedRun.open("runs/a")])

    for budget in 20, 30:
        run = optimise(late, **problem, budget=budget)
        assert (run.names, run.aim, run.queries) == (("loss", "seconds"), "minimise loss", budget)


@pytest.mark.parametrize("guide", ["none", "auto"])
def test_a_history_is_used_though_the_errors_are_named_late(guide):
    rows = np.random.default_rng(1).uniform(-1, 1, (30, 2))
    np.savetxt("log.csv", [[*x, x @ x + 1] for x in rows], delimiter=",")
    problem = PROBLEM | {"settings": {"search.guide": guide}}
    run = optimise(lambda x: x @ x + 1, **problem, budget=12, history="log.csv")
    assert run.best.fitness <= min(x @ x + 1 for x in rows)


@pytest.mark.parametrize("change", [{"objective.goal": "maximise"}, {"search.guide": "none"}])
def test_a_noisy_runs_estimate_does_not_outlive_its_aim_or_its_model(change):
    def noisy(x):
        return 1 + x @ x + rng.normal(0, 0.3)

    rng = np.random.default_rng(0)
    problem = {"bounds": (-5, 5), "start": [3, 3], "budget": 60, "name": "a", "resume": True}
    assert optimise(noisy, **problem).best.standard_error

    run = optimise(noisy, **problem, settings=change)
    assert run.best.standard_error is None
    assert (run.best.fitness > 10) == ("objective.goal" in change)
