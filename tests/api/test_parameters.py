"""Named parameters and constraints, through `optimise` and `Optimiser`."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import Bounds

from ga_vector import Choice, Float, InputError, Int, Optimiser, Stop, open_run, optimise

SPACE = {"rate": Float(1e-6, 1, log=True), "depth": Int(1, 9), "kernel": Choice(["rbf", None, 2])}
GUIDES = ["auto", "screen", "none"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loss(p):
    return 1 + np.log10(p["rate"] / 3e-5) ** 2 + abs(p["depth"] - 7) + (p["kernel"] is not None)


def recorded(function):
    def call(argument):
        calls.append(argument)
        return function(argument)

    calls = []
    return call, calls


@pytest.mark.parametrize("seed", range(3))
def test_a_function_gets_typed_values_from_the_middle_on(seed):
    function, calls = recorded(loss)
    run = optimise(function, SPACE, budget=40, seed=seed)

    assert calls[0] == {"rate": 1e-3, "depth": 5, "kernel": "rbf"}
    assert {(type(p["rate"]), type(p["depth"])) for p in calls} == {(float, int)}
    assert run.best.parameters == min(calls, key=loss)
    assert run.best.fitness < 1.5
    assert open_run(run.folder).parameters == calls


def test_a_batch_is_a_list_of_dicts():
    run = optimise(lambda rows: [*map(loss, rows)], SPACE, batch=True, budget=12)
    assert run.fitness.tolist() == [*map(loss, run.parameters)]


def test_ask_and_tell_propose_the_same_dicts():
    run, optimiser, asked = optimise(loss, SPACE, budget=15), Optimiser(SPACE, budget=15), []
    while candidates := optimiser.ask():
        asked += candidates
        optimiser.tell([*map(loss, candidates)])
    assert asked == run.parameters
    assert optimiser.best.parameters == run.best.parameters


def test_starts_are_sent_exactly_as_given():
    starts = [{"kernel": None, "depth": 2, "rate": 0.1 / 3}, {"rate": 1, "depth": 9, "kernel": 2}]
    assert optimise(loss, SPACE, starts, budget=3).parameters[:2] == starts


@pytest.mark.parametrize("guide", GUIDES)
@pytest.mark.parametrize("most", [0, 3])
def test_a_small_grid_is_asked_once_over(guide, most):
    function, calls = recorded(lambda p: 5 + abs(p["n"] - 1) + "xyz".index(p["k"]) / 2)
    space = {"n": Int(0, most), "k": Choice(list("xyz"))}
    run = optimise(function, space, settings={"search.guide": guide})

    assert run.stop is Stop.EXHAUSTED
    assert sorted((p["n"], p["k"]) for p in calls) == [*product(range(most + 1), "xyz")]


@pytest.mark.parametrize("guide", GUIDES)
def test_no_query_breaks_a_constraint(guide):
    aim, rng = np.array([0.9, 0.4, -0.2, 0.1, 0]), np.random.default_rng(0)
    function, calls = recorded(lambda x: 1 + ((x - aim) ** 2).sum() + rng.normal(0, 1e-4))
    constraints, settings = ["sum == 1", "gene_0 <= 2 * gene_3"], {"search.guide": guide}
    optimise(function, [(0, 1)] * 5, constraints=constraints, budget=70, settings=settings)

    sent = np.array(calls)
    assert len(sent) == 70
    assert sent.sum(axis=1) == pytest.approx(1, abs=1e-11)
    assert (sent >= 0).all()
    assert (sent[:, 0] <= 2 * sent[:, 3]).all()


def test_an_optimum_on_a_constraint_between_log_scales_is_found():
    space = dict.fromkeys("ab", Float(1e-5, 1, log=True))
    optimiser = Optimiser(space, constraints=["b <= 2 * a"], budget=40)
    while candidates := optimiser.ask():
        assert all(p["b"] <= 2 * p["a"] for p in candidates)
        optimiser.tell(
            [np.log(p["a"] / 0.01) ** 2 + np.log(p["b"] / 0.08) ** 2 for p in candidates]
        )
    assert optimiser.best.parameters == pytest.approx({"a": 0.02, "b": 0.04}, rel=0.05)


@pytest.mark.parametrize(
    ("bounds", "best"), [(Bounds([0, 1], [2, np.inf]), [2, 3]), (Bounds(-1, 2), [2, 2])]
)
def test_scipys_bounds_are_bounds(bounds, best):
    run = optimise(lambda x: 1 + ((x - 3) ** 2).sum(), bounds, [1, 1.5], budget=40)
    assert run.best.candidate == pytest.approx(best, abs=0.05)


@pytest.mark.parametrize("guide", GUIDES)
def test_wider_bounds_on_resume_are_searched(guide):
    def search(high, budget):
        space = {"x": (0, high), "n": Int(0, high)}
        options = {"name": "a", "resume": True, "settings": {"search.guide": guide}}
        return optimise(
            lambda p: 1 + abs(p["x"] - 6) + abs(p["n"] - 6), space, budget=budget, **options
        )

    narrow, wide = search(2, 40).parameters, search(8, 100)
    assert wide.parameters[: len(narrow)] == narrow
    assert wide.best.fitness < 6  # 9 is the least within the old bounds


@pytest.mark.parametrize(
    ("space", "message"),
    [
        (SPACE | {"depth": Int(1, 6)}, r"not narrow, and depth had \[1, 9\]"),
        (SPACE | {"depth": Int(1, 3)}, r"not narrow, and depth had \[1, 9\]"),
        (SPACE | {"more": Float(0, 1)}, "only a low or a high can change"),
        (SPACE | {"depth": Float(1, 9)}, "only a low or a high can change"),
        (SPACE | {"kernel": Choice(["rbf", 2, None])}, "only a low or a high can change"),
        ({"rate": SPACE["rate"]}, "cannot be dropped"),
    ],
)
def test_a_resume_refuses_a_space_that_would_change_its_answers(space, message):
    optimise(loss, SPACE, name="a", budget=2)
    with pytest.raises(InputError, match=message):
        optimise(loss, space, name="a", resume=True, budget=4)


@pytest.mark.parametrize(
    ("space", "start", "message"),
    [
        ({"a": Float(0, 1, log=True)}, None, "space.parameters.a: is log-scaled"),
        ({"a": Int(0.5, 3)}, None, "must be whole numbers"),
        ({"a": Float(2, 1)}, None, "low 2 above high 1"),
        ({"a": Choice([])}, None, "has 0"),
        ({"a": Choice(["x", "x"])}, None, "'x' twice"),
        ({"a": Choice([print])}, None, "Give it a name"),
        ({"a": [1, 2]}, None, r"should be Float\(low, high\)"),
        (SPACE, {"rate": 0.1, "depth": 2}, "kernel has no value"),
        (SPACE, {"rate": 2, "depth": 2, "kernel": 2}, "rate is 2.0, outside its bounds"),
        (SPACE, [0.1, 2, 2], "cannot say which choice"),
    ],
)
def test_a_mistake_is_refused_before_any_call(space, start, message):
    with pytest.raises(InputError, match=message):
        optimise(pytest.fail, space, start)


@pytest.mark.parametrize("guide", GUIDES)
@pytest.mark.parametrize(
    ("space", "constraints", "count"),
    [
        ({"a": Float(0, 1), "b": Float(0, 1)}, ["sum == 1", "a == b"], 1),
        ({"a": Int(0, 3), "b": Float(0, 10)}, ["a + 3 * b == 8.5"], 4),
    ],
)
def test_equalities_that_leave_a_few_points_get_a_query_for_each(guide, space, constraints, count):
    settings = {"search.guide": guide}
    run = optimise(lambda p: 9 + p["b"], space, constraints=constraints, settings=settings)
    assert (run.stop, run.queries) == (Stop.EXHAUSTED, count)


def test_the_start_is_not_asked_again_for_a_rounding_of_its_constraint():
    optimiser = Optimiser([(0, 1)] * 3, constraints=["sum == 1"])
    optimiser.tell(optimiser.ask(1), [None])
    optimiser.tell([1 / 3] * 3, 1.0)
    assert [told.origin for told in optimiser.history] == ["start", "check"]


def test_a_space_of_one_point_has_no_front_to_predict():
    run = optimise(lambda p: (1, 2), {"a": Int(0, 3)}, constraints=["a == 1"], name="a")
    assert run.predict_front() is None


def test_a_resume_keeps_the_goal_unless_it_is_given_another():
    options = {"name": "a", "resume": True, "budget": 4}
    aims = [optimise(loss, SPACE, maximize=each, **options).aim for each in (True, None, False)]
    assert aims == ["maximise value", "maximise value", "minimise value"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"history": "lost.csv"}, "is no file"), ({"maximize": True, "residuals": True}, "minimised")],
)
def test_a_mistake_that_no_answer_could_mend_costs_no_call(options, message):
    function, calls = recorded(loss)
    with pytest.raises(InputError, match=message):
        optimise(function, SPACE, **options)
    assert not calls


def test_a_tiny_gene_is_tuned_within_an_equality():
    def error(w):
        return 1 + (w[0] - 0.7) ** 2 + (w[1] - 0.3) ** 2 + (1e12 * w[2] - 2) ** 2

    start = [0.5, 0.5 - 1e-12, 1e-12]
    run = optimise(error, (-10, 10), start, constraints=["sum == 1"], budget=60, seed=0)
    assert run.best.fitness < 1.01
