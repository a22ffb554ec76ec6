from dataclasses import replace

import numpy as np
import pytest

from ga_vector.core.objective import Objective
from ga_vector.search import recommend
from tests.support.trials import answer, ask_again, propose, trials_of

USUAL = [100, 101, 102, 103, 104, 105, 106]


def test_with_no_answer_there_is_no_best():
    trials = trials_of(None)
    assert recommend.best(trials, wary=True) is None
    assert not len(recommend.leaders(trials, wary=True))


@pytest.mark.parametrize(
    ("value", "stands_out", "is_withheld"),
    [(99, False, False), (100, False, False), (40, True, False), (9, True, True), (0, True, True)],
)
def test_a_lead_stands_out_and_a_tenfold_one_is_withheld(value, stands_out, is_withheld):
    trials = trials_of(value, *USUAL)
    assert recommend.stands_out(trials) == stands_out
    assert (recommend.best(trials), recommend.best(trials, wary=True)) == (0, int(is_withheld))
    assert (0 in recommend.leaders(trials, wary=True)) != is_withheld


def test_a_withheld_lead_is_reported_once_it_comes_again_and_not_before():
    assert recommend.best(ask_again(trials_of(1, *USUAL), 0, 1), wary=True) == 0
    differing = ask_again(trials_of(1, *USUAL), 0, 2)
    assert recommend.leaders(differing, wary=True).tolist() == list(range(1, 8))


def test_a_lead_that_a_model_saw_coming_is_no_suspect():
    trials = trials_of(*USUAL)
    answer(trials, propose(trials, 7, predicted=[20])[0], 1)
    assert not recommend.stands_out(trials)
    assert recommend.best(trials, wary=True) == 7


@pytest.mark.parametrize("seed", range(20))
def test_leaders_are_distinct_candidates_best_first_whatever_was_asked_again(seed):
    rng = np.random.default_rng(seed)
    trials = trials_of(*rng.choice([-1.7e308, 0, 1, 2, 3, 50, 1.7e308], 14))
    for id in rng.integers(14, size=6):
        ask_again(trials, id, *rng.choice([0, 1, 2, None], 2))

    leaders = recommend.leaders(trials, wary=True)
    assert len(set(trials.candidates[leaders, 0])) == recommend.LEADERS
    assert trials.costs[leaders].tolist() == sorted(trials.costs[leaders])
    assert leaders[0] == recommend.best(trials, wary=True)


@pytest.mark.parametrize(
    ("again", "of_a_server", "of_a_function"),
    [((), False, True), ((5,), True, True), ((6,), False, False), ((5, None), False, False)],
)
def test_what_counts_as_confirmed(again, of_a_server, of_a_function):
    trials = ask_again(trials_of(5), 0, *again)
    confirmed = [recommend.is_confirmed(trials, trials.lowest, wary=wary) for wary in (True, False)]
    assert confirmed == [of_a_server, of_a_function]


def test_a_maximised_fitness_keeps_its_sign():
    trials = trials_of(0.5, 0.9, objective=Objective(("accuracy",), (1,), maximise=True))
    assert recommend.scored(trials, recommend.best(trials)).fitness == 0.9


def test_under_noise_the_models_favourite_and_its_estimate_are_reported():
    trials = trials_of(1, 2, 3)
    trials.findings = replace(
        trials.findings, favourite=1, estimate=np.array([1.8]), standard_error=0.1
    )
    best = recommend.scored(trials, recommend.best(trials))
    assert (best.candidate.tolist(), best.fitness, best.standard_error) == ([1], 1.8, 0.1)
    assert recommend.leaders(trials).tolist() == [1, 0, 2]
