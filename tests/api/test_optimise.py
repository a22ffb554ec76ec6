import threading

import numpy as np
import pytest

import ga_vector
from ga_vector import Halt, InputError, Optimiser, Stop, open_run, optimise
from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import MockSettings, RegressionSurface

PROBLEM = {"bounds": (-5, 5), "start": np.array([3.0, -4.0, 1.0])}
PLAIN = {"search.guide": "none"}
FORMS = {
    ("value",): lambda x: x @ x,
    ("train", "validation"): lambda x: (x @ x, abs(x).sum()),
    ("error1", "error2", "error3"): lambda x: x**2,
    ("loss", "size"): lambda x: {"loss": x @ x, "size": abs(x).max(), "note": "fine"},
}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def counted(function):
    def wrapper(genes):
        wrapper.calls.extend(np.atleast_2d(genes).tolist())
        return function(genes)

    wrapper.calls = []
    return wrapper


def test_every_exported_name_exists():
    assert all(getattr(ga_vector, name) for name in dir(ga_vector))


@pytest.mark.parametrize("names", FORMS)
def test_errors_need_no_declaration_and_cost_no_extra_call(names):
    function = counted(FORMS[names])
    run = optimise(function, **PROBLEM, budget=np.int64(14))
    assert run.names == tuple(run.best.errors) == names
    assert function.calls == run.candidates.tolist()
    assert run.queries == len(run) == 14
    assert run.best.fitness == run.fitness.min() < run.fitness[0]


def test_a_batch_is_asked_once_for_each_row():
    function = counted(lambda rows: {"a": (rows**2).sum(axis=1), "b": rows[:, 0]})
    run = optimise(function, **PROBLEM, budget=25, batch=True, settings=PLAIN)
    assert function.calls == run.candidates.tolist()
    assert run.errors[:, 1].tolist() == run.candidates[:, 0].tolist()


def test_a_batch_may_be_a_list_of_dicts_whose_first_fails():
    def batch(rows):
        return [None if x[0] == 3 else {"loss": x @ x} for x in rows]

    run = optimise(batch, **PROBLEM, budget=25, batch=True, settings=PLAIN)
    assert run.names == ("loss",)
    np.testing.assert_equal(run.fitness, [np.nan if x[0] == 3 else x @ x for x in run.candidates])


@pytest.mark.parametrize("errors", [None, ["train", "validation"]])
@pytest.mark.parametrize(
    "function",
    [lambda rows: [rows[:, 0], rows[:, 1]], lambda rows: tuple(row[:2] for row in rows), np.sum],
)
def test_a_batch_of_the_wrong_shape_ends_the_run(function, errors):
    with pytest.raises(InputError, match="rows, each with"):
        optimise(function, **PROBLEM, batch=True, errors=errors)


@pytest.mark.parametrize(
    "failure",
    [lambda: None, lambda: np.inf, lambda: 1 / 0, lambda: np.array(np.nan), lambda: (None, None)],
)
def test_a_start_that_fails_is_not_asked_twice(failure, caplog):
    function = counted(lambda x: failure() if x[0] == 3 else (x @ x, 1))
    run = optimise(function, **PROBLEM, budget=25)
    assert function.calls == run.candidates.tolist()
    assert np.isnan(run.errors[0]).all()
    assert run.best.errors["validation"] == 1
    assert "No answer: the function" in caplog.text


def test_a_function_with_a_bug_raises_its_own_exception(tmp_path):
    with pytest.raises(IndexError):
        optimise(lambda x: x[7], **PROBLEM)
    with pytest.raises(InputError, match="returned None"):
        optimise(lambda x: None, **PROBLEM)
    assert not list(tmp_path.glob("runs/*"))
    with pytest.raises(Halt, match="IndexError"):
        optimise(lambda x: x[7], **PROBLEM, errors=["loss"])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"start": [9, 0]}, "outside its bounds"),
        ({"budget": 0}, "budget"),
        ({"settings": {"search.populaton": 5}}, "population"),
        ({"key": "secret"}, "for an error server"),
        ({"resume": True}, "needs the name"),
        ({"name": "taken"}, "already holds a run"),
    ],
)
def test_a_mistake_costs_no_call(mistake, message):
    optimise(sum, **PROBLEM, budget=1, name="taken")
    function = counted(sum)
    with pytest.raises(InputError, match=message):
        optimise(function, **PROBLEM | mistake)
    assert not function.calls


def test_maximising_with_weights():
    weights = {"objective": {"gain": 2, "cost": -1}}
    run = optimise(
        lambda x: {"gain": x[0], "cost": x @ x}, **PROBLEM, maximise=True, settings=weights
    )
    assert run.best.fitness == run.fitness.max() == pytest.approx(1, abs=0.5)


def test_ctrl_c_saves_the_run_and_resume_goes_on():
    def sphere(x):
        if len(calls := function.calls) == 15 and not interrupted:
            interrupted.append(calls.pop())
            raise KeyboardInterrupt
        return x @ x

    function, interrupted = counted(sphere), []
    arguments = PROBLEM | {"name": "cut", "resume": True, "budget": 30, "settings": PLAIN}
    with pytest.raises(KeyboardInterrupt):
        optimise(function, **arguments)
    assert open_run("runs/cut").stop is Stop.INTERRUPTED
    resumed = optimise(function, **arguments)
    unbroken = optimise(FORMS["value",], **arguments | {"name": "whole"})
    is_new = np.array(resumed.origins) != "check"
    assert resumed.candidates[is_new].tolist() == unbroken.candidates[:-1].tolist()
    with pytest.raises(InputError, match="only that program has it"):
        optimise(name="cut", resume=True)


def test_threads_really_work_at_once():
    together = threading.Barrier(8, timeout=30)

    def sphere(x):
        together.wait()
        return x @ x

    settings = PLAIN | {"search.population": 8}
    run = optimise(sphere, **PROBLEM, budget=8, workers=8, errors=["value"], settings=settings)
    assert np.isfinite(run.fitness).sum() == 8


def test_a_server_with_a_key_a_quota_and_its_own_start(caplog):
    with MockServer(MockSettings(surface=RegressionSurface(genes=3)), keys=["right"]) as mock:
        arguments = {"bounds": (-10, 10), "start": "server", "name": "paid", "resume": True}
        with pytest.raises(Halt, match="key in GA_VECTOR_KEY is wrong"):
            optimise(mock.url, **arguments, key="wrong")
        run = optimise(mock.url, **arguments, key="right", settings={"evaluator.daily_quota": 5})
        assert (run.stop, len(mock.requests)) == (Stop.QUOTA, 6)
        assert "resume=True" in caplog.text
        raised = {"evaluator.daily_quota": 50, "budget": 9}
        assert optimise(mock.url, **arguments, key="right", settings=raised).stop is Stop.BUDGET
        assert len(mock.requests) == 9


def test_a_saved_run_is_arrays_with_lineage():
    folder = optimise(FORMS["value",], **PROBLEM, budget=25, settings=PLAIN).folder
    run = open_run(str(folder))
    assert (run.candidates.shape, run.errors.shape, run.parents.shape) == (
        (25, 3),
        (25, 1),
        (25, 2),
    )
    assert (run.origins[0], run.origins[-1]) == ("start", "offspring")
    assert (run.generations[run.parents[-1]] < run.generations[-1]).all()
    assert run.fitness.tolist() == [x @ x for x in run.candidates]


@pytest.mark.parametrize("names", [("value",), ("loss", "size")])
def test_ask_and_tell_propose_what_optimise_does(names):
    def function(x):
        return None if x[0] == 3 else FORMS[names](x)

    optimiser, asked = Optimiser(**PROBLEM, budget=33, seed=4), []
    while len(candidates := optimiser.ask()):
        assert optimiser.ask().tolist() == candidates.tolist()
        asked += candidates.tolist()
        optimiser.tell(map(function, candidates))
    run = optimise(function, **PROBLEM, budget=33, seed=4)
    assert asked == run.candidates.tolist()
    assert (optimiser.stop, optimiser.queries) == (run.stop, run.queries)
    assert optimiser.best.errors == run.best.errors


def test_a_prediction_is_what_the_function_then_answers():
    def errors(x):
        return 1 + ((x - 1) ** 2).sum(), 2 + ((x + 1) ** 2).sum()

    run = optimise(errors, **PROBLEM)
    candidate, predicted = run.predict_best(validation=3)
    assert candidate == pytest.approx([-0.5] * 3)
    assert tuple(predicted.values()) == pytest.approx(errors(candidate))
    front = run.predict_front()
    np.testing.assert_allclose(front.errors, list(map(errors, front.candidates)), rtol=1e-6)
    with pytest.raises(InputError, match="test is not one of the errors"):
        run.predict_best(test=1)
    unguided = optimise(errors, **PROBLEM, budget=12, settings=PLAIN)
    assert unguided.predict_front() is unguided.predict_best() is None


def test_a_history_costs_no_extra_call(tmp_path):
    rows = np.random.default_rng(1).uniform(-1, 1, (30, 3))
    np.savetxt("log.csv", [[*x, x @ x + 1] for x in rows], delimiter=",")
    function = counted(lambda x: x @ x + 1)
    run = optimise(function, **PROBLEM, budget=10, history=tmp_path / "log.csv")
    assert function.calls == run.candidates.tolist()


def test_a_wrong_tell_can_be_corrected():
    optimiser = Optimiser(**PROBLEM, settings=PLAIN)
    with pytest.raises(InputError, match="Call ask first"):
        optimiser.tell([1])
    with pytest.raises(LookupError, match="no best"):
        _ = optimiser.best
    count = len(optimiser.ask())
    with pytest.raises(InputError, match=f"ask gave {count} candidates"):
        optimiser.tell([1])
    for answers in 1.0, dict.fromkeys(range(count), 5.0):
        with pytest.raises(InputError, match="takes a list"):
            optimiser.tell(answers)
    with pytest.raises(InputError, match="expected one number"):
        optimiser.tell([1] + [(1, 2)] * (count - 1))
    optimiser.tell(np.arange(2.0 * count).reshape(count, 2))
    assert optimiser.best.errors == {"train": 0, "validation": 1}
