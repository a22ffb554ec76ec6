"""Ask and tell with several trials pending, told in any order."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

from ga_vector import Choice, Float, InputError, Int, Optimiser, Stop, optimise
from tests.support.runs import ROOT

PROBLEM = {"bounds": (-5, 5), "start": [3.0, -4.0, 1.0]}
PLAIN = {"search.guide": "none"}
ORDERS = {"space": {"kind": "permutation", "size": 3}}


def paraboloid(x):
    return 10 + ((x - np.array([1, -2, 4])) ** 2 * [1, 10, 100]).sum()


def valley(x):
    return 1 + ((x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()


def shuffled_run(optimiser, function, seed=0, rounds=1000):
    """Keeps six pending, and tells a few of them at random. Returns all that was asked."""
    rng, asked = np.random.default_rng(seed), []
    for _ in range(rounds):
        asked += optimiser.ask(6 - len(optimiser.pending)).tolist()
        if not len(pending := optimiser.pending):
            break
        chosen = rng.permutation(pending)[: rng.integers(1, 4)]
        optimiser.tell(chosen, map(function, chosen))
    return asked


@pytest.mark.parametrize("settings", [{}, PLAIN])
def test_each_ask_gives_so_many_new_candidates_within_the_budget(settings):
    optimiser = Optimiser(**PROBLEM, budget=40, settings=settings)
    asked = [optimiser.ask(count) for count in (1, 7, 0, 25, 25, 1)]
    assert [each.shape for each in asked] == [(count, 3) for count in (1, 7, 0, 25, 7, 0)]
    assert len(np.unique(np.vstack(asked), axis=0)) == 40
    assert optimiser.pending.tolist() == np.vstack(asked).tolist()
    assert optimiser.stop is Stop.BUDGET


@pytest.mark.parametrize("seed", range(3))
def test_answers_in_any_order_lead_to_the_optimum(seed):
    optimiser = Optimiser(**PROBLEM, budget=60, seed=seed)
    asked = shuffled_run(optimiser, paraboloid, seed)
    history = optimiser.history
    assert optimiser.best.fitness < 10.1
    assert sorted(asked) == sorted(each.candidate.tolist() for each in history)
    assert len(set(map(tuple, asked))) == optimiser.queries == len(history)
    assert all(
        each.fitness == each.errors["value"] == paraboloid(each.candidate) for each in history
    )


@pytest.mark.parametrize("glitch", [6, 9, 12, 15])
def test_no_answer_makes_a_counted_ask_repeat_a_candidate(glitch):
    optimiser, asked = Optimiser(**PROBLEM, budget=35), []
    while len(candidates := optimiser.ask(1)):
        asked += map(tuple, candidates)
        optimiser.tell(
            candidates, paraboloid(candidates[0]) * (0.01 if len(asked) == glitch else 1)
        )
    assert len(set(asked)) == len(asked) == 35


def test_one_candidate_may_be_told_with_any_form_of_answer():
    optimiser = Optimiser(**PROBLEM)
    first, second, third, _ = optimiser.ask(4)
    optimiser.tell(third, None)
    optimiser.tell(list(second), {"loss": 2, "size": 3})
    optimiser.tell(candidates=first, answers=(1, 0))
    optimiser.tell(answers=[(7, 7)])
    history = optimiser.history
    assert [each.state for each in history] == ["failed", "answered", "answered", "answered"]
    np.testing.assert_equal([each.fitness for each in history], [np.nan, 5, 1, 14])
    assert optimiser.best.errors == {"loss": 1, "size": 0}
    assert not len(optimiser.pending)


@pytest.mark.parametrize("settings", [{}, PLAIN])
@pytest.mark.parametrize("rounds", [0, 2, 8])
def test_a_point_that_was_never_proposed_is_taken_up(settings, rounds):
    optimiser = Optimiser(**PROBLEM, budget=50, settings=settings)
    asked = shuffled_run(optimiser, valley, rounds=rounds)
    own = np.array([[1.01, 1.02, 1.04], [5, -5, 0]])
    optimiser.tell(own, map(valley, own))
    assert [each.origin for each in optimiser.history[-2:]] == ["given"] * 2
    assert optimiser.best.fitness == valley(own[0])

    later = shuffled_run(optimiser, valley)
    assert (len(asked + later), optimiser.queries) == (50, 52)
    assert (np.abs(later - own[0]).max(axis=1) < 0.5).any()


def test_a_candidate_told_again_has_a_second_answer():
    optimiser = Optimiser(**PROBLEM)
    optimiser.tell([[0, 0, 0], [1, 1, 1], [-0.0, 0, 0]], [1, 2, 3])
    assert [each.origin for each in optimiser.history] == ["given", "given", "check"]
    assert optimiser.best.fitness == 2
    assert len(optimiser.ask()) == 1


@pytest.mark.parametrize(
    ("candidates", "answers", "message"),
    [
        ([[0, 0, 0], [0, 9, 0]], [1, 2], "tell: vector 2: gene 1 is 9.0, outside"),
        ([0, np.nan, 0], 1, "NaN"),
        ([0, 0], 1, "has 2 genes"),
        ([[0, 0, 0], [1, 1, 1]], [1], "2 candidates, and 1 answers"),
        ([[0, 0, 0], [1, 1, 1]], [1, "two"], "expected one number"),
        ([[0, 0, 0], [1]], [1, 2], "one candidate or a list"),
        (7, 1, "one candidate or a list"),
        ({"x": 1}, 1, "not one of the parameters"),
    ],
)
def test_a_wrong_tell_changes_nothing(candidates, answers, message):
    optimiser = Optimiser(**PROBLEM)
    with pytest.raises(InputError, match=message):
        optimiser.tell(candidates, answers)
    assert (optimiser.history, optimiser.queries) == ([], 0)
    assert optimiser.ask(3).tolist() == Optimiser(**PROBLEM).ask(3).tolist()


@pytest.mark.parametrize("count", [-1, 1.5, True, "3", 10**9])
def test_a_wrong_count_is_refused(count):
    with pytest.raises(InputError, match="candidates"):
        Optimiser(**PROBLEM).ask(count)


def test_a_small_space_is_used_up_and_takes_only_its_own_candidates():
    optimiser = Optimiser(settings=ORDERS)
    orders = optimiser.ask(10)
    assert (len(orders), len(optimiser.ask(1)), optimiser.stop) == (6, 0, Stop.EXHAUSTED)
    optimiser.tell(orders[::-1].tolist(), range(6))
    assert optimiser.best.candidate.tolist() == orders[-1].tolist()
    with pytest.raises(InputError, match="only a vector space"):
        optimiser.tell([0, 1, 258], 1)


@pytest.mark.parametrize("count", [None, 1])
def test_a_target_ends_the_asking(count):
    optimiser = Optimiser(**PROBLEM, target=-11, maximize=True)
    while len(candidates := optimiser.ask(count)):
        optimiser.tell(candidates, [-paraboloid(x) for x in candidates])
    assert (optimiser.stop, optimiser.history[-1].fitness >= -11) == (Stop.TARGET, True)


@pytest.mark.parametrize("errors", [None, ["value"]])
def test_a_history_leads_to_what_optimise_asks(tmp_path, errors):
    rows, log = np.random.default_rng(1).uniform(-5, 5, (30, 3)), tmp_path / "log.csv"
    np.savetxt(log, [[*x, paraboloid(x)] for x in rows], delimiter=",")
    arguments = PROBLEM | {"budget": 8, "history": log, "errors": errors}
    optimiser = Optimiser(**arguments)
    while len(candidates := optimiser.ask()):
        optimiser.tell(map(paraboloid, candidates))
    run = optimise(paraboloid, **arguments, runs=tmp_path)
    assert [each.candidate.tolist() for each in optimiser.history] == run.candidates.tolist()
    assert optimiser.best.fitness < 10.1
    with pytest.raises(InputError, match="is no file"):
        Optimiser(**PROBLEM, history=optimiser.history)


@pytest.mark.parametrize("settings", [{}, PLAIN])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_at_any_moment_proposes_the_same(settings, clone):
    original, copied = (Optimiser(**PROBLEM, settings=settings) for _ in range(2))
    for seed in range(20):
        copied = clone(copied)
        assert shuffled_run(copied, valley, seed, 1) == shuffled_run(original, valley, seed, 1)


def test_a_pickle_goes_on_in_another_process():
    optimiser = Optimiser(**PROBLEM, budget=40)
    shuffled_run(optimiser, valley, rounds=8)
    program = (
        "import pickle, sys; from tests.api.test_optimiser import shuffled_run, valley;"
        "print(shuffled_run(pickle.load(sys.stdin.buffer), valley))"
    )
    other = subprocess.check_output(
        [sys.executable, "-c", program], input=pickle.dumps(optimiser), cwd=ROOT
    )
    assert other.decode().strip() == str(shuffled_run(optimiser, valley))


def test_named_parameters_are_asked_and_told_as_dicts():
    space = {"rate": Float(1e-5, 1, log=True), "depth": Int(1, 8), "kernel": Choice(["a", "b"])}
    optimiser, mine = Optimiser(space, budget=40), {"rate": 0.1, "depth": 2, "kernel": "a"}
    optimiser.tell(mine, 2.0)
    while asked := optimiser.ask(4):
        optimiser = pickle.loads(pickle.dumps(optimiser))
        for each in reversed(asked):
            loss = (np.log10(each["rate"]) + 2) ** 2 + (each["depth"] - 3) ** 2
            optimiser.tell(each, loss - (each["kernel"] == "b"))
    assert optimiser.history[0].parameters == mine
    assert optimiser.best.parameters == {
        "rate": pytest.approx(0.01, 0.3),
        "depth": 3,
        "kernel": "b",
    }
