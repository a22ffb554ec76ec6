"""Noise against a glitch, from the replies for one candidate."""

import numpy as np
import pytest

from ga_vector.core.objective import Objective
from ga_vector.core.trials import Trials
from ga_vector.search.repeats import agree, contradicted, is_borne_out, scatter
from tests.support.trials import VALUE, answer, ask_again, propose, trials_of


def replied(first, *others, **options):
    return ask_again(trials_of(first, **options), 0, *others)


@pytest.mark.parametrize("unit", [1, -1, 1e-200, 1e300])
@pytest.mark.parametrize(
    ("answers", "borne_out", "wrong"),
    [
        ((5,), False, []),
        ((5, 5), True, []),
        ((5, 5 + 1e-12), True, []),
        ((5, 5.001), False, []),
        ((0, 5, 5), True, [0]),
        ((5, 5000, 5), True, [1]),
        ((5, 5, 0), False, []),
        ((5, 5, 6, 6), True, [0, 1]),
        ((5, 5.1, 4.9), True, []),
        ((5, 5.1, 4.9, 5000), False, []),
        ((5, 5.1, 4.9, 5000, 5.2), True, [3]),
        ((5, 0.005, 5000, 5), True, [1, 2]),
    ],
)
def test_what_replies_say_of_each_other_in_any_unit(answers, borne_out, wrong, unit):
    trials = replied(*unit * np.array(answers, float))
    assert (is_borne_out(trials, 0), contradicted(trials, 0)) == (borne_out, wrong)


def test_failures_neither_bear_an_answer_out_nor_contradict_it():
    trials = replied(5, None, None)
    assert (is_borne_out(trials, 0), contradicted(trials, 0)) == (False, [])


def test_noise_that_one_candidate_showed_is_allowed_for_the_others():
    trials = ask_again(trials_of(10, 1000), 1, 1020)
    assert not agree(trials, 1, 2)
    ask_again(trials, 0, 10.1, 9.9)
    assert scatter(trials) == pytest.approx((0.2, 0.2 / 10.1))
    assert agree(trials, 1, 2)


def test_an_error_that_the_objective_ignores_may_differ():
    trials = replied((5, 0.1), (5, 9.9), objective=Objective(("loss", "seconds"), (1, 0)))
    assert is_borne_out(trials, 0)


@pytest.mark.parametrize(
    ("predicted", "borne_out"), [(5 + 1e-7, True), (5.01, False), (np.nan, False)]
)
def test_only_an_exact_prediction_bears_an_answer_out(predicted, borne_out):
    trials = Trials(VALUE)
    answer(trials, propose(trials, 0, predicted=[predicted])[0], 5)
    assert is_borne_out(trials, 0) == borne_out


def test_normal_noise_is_seldom_taken_for_a_glitch():
    draws = np.random.default_rng(0).normal(10, 1, (500, 3))
    assert sum(bool(contradicted(replied(*three), 0)) for three in draws) < 0.05 * len(draws)
