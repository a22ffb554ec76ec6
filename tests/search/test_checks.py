"""Which answers are asked again and set aside: for a glitch, for noise, and for a change."""

from functools import partial

import numpy as np
import pytest

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.batch import Origin
from ga_vector.core.trials import State
from ga_vector.search import checks, recommend
from tests.support.searching import drive, new_search
from tests.support.trials import answer as settle
from tests.support.trials import having, trials_of

HONEST = [100 + gene for gene in range(20)]


def follow(trials, next_check, evaluator):
    """Make checks until none is due. The genes asked."""
    asked = []
    while check := next_check():
        asked.append(int(check.candidates[0, 0]))
        settle(trials, trials.add(check)[0], evaluator(asked[-1]))
        while verdict := checks.review(trials):
            trials.set_aside(verdict.ids, verdict.state)
        assert len(asked) < 50
    return asked


def resume(trials, evaluator):
    check = partial(checks.opening_check, trials, Scrutiny.SUSPECTS, len(trials))
    return follow(trials, check, evaluator)


def close(trials, evaluator, scrutiny=Scrutiny.FULL):
    return follow(trials, partial(checks.closing_check, trials, scrutiny), evaluator)


def honest(gene):
    return HONEST[gene]


def first(*replies, then=honest):
    replies = list(replies)
    return lambda gene: replies.pop(0) if replies else then(gene)


def standing(trials):
    return {int(trials.candidates[id, 0]): trials.costs[id] for id in trials.ranked()}


def test_each_resume_of_an_honest_evaluator_costs_one_query():
    trials = trials_of(*HONEST)
    assert [resume(trials, honest) for _ in range(3)] == [[0]] * 3
    assert close(trials, honest) == []


@pytest.mark.parametrize(("scrutiny", "asked"), [(0, []), (1, []), (2, [0])])
def test_only_a_servers_ordinary_best_is_confirmed_at_the_end(scrutiny, asked):
    assert close(trials_of(*HONEST), honest, Scrutiny(scrutiny)) == asked


def test_the_last_query_goes_to_the_best_leader_that_is_unconfirmed():
    trials = trials_of(*HONEST)
    last = partial(checks.last_check, trials, Scrutiny.FULL)
    assert follow(trials, last, honest) == list(range(recommend.LEADERS))


@pytest.mark.parametrize("scrutiny", [Scrutiny.SUSPECTS, Scrutiny.FULL])
def test_a_glitch_that_stands_out_is_set_aside_and_nothing_else(scrutiny):
    trials = trials_of(*HONEST[:7], 0, *HONEST[8:])
    assert follow(trials, partial(checks.next_check, trials, scrutiny), honest) == [7, 7, 10]
    assert having(trials, State.WRONG) == [7]
    assert standing(trials) == dict(enumerate(HONEST))


def test_glitches_that_hide_each_other_are_found_before_a_servers_best_is_reported():
    trials = trials_of(*HONEST[:15], 0, 0, 0, 0, 0)
    close(trials, honest)
    assert (having(trials, State.WRONG), trials.lowest) == ([15, 16, 17, 18, 19], 0)


@pytest.mark.parametrize("glitch", [0, 1e9])
@pytest.mark.parametrize("position", range(4))
def test_a_glitch_among_the_checks_themselves_is_only_a_glitch(position, glitch):
    trials, count = trials_of(*HONEST[:7], 1, *HONEST[8:]), iter(range(99))
    resume(trials, lambda gene: glitch if next(count) == position else honest(gene))
    assert standing(trials) == dict(enumerate(HONEST))
    assert not having(trials, State.STALE)


@pytest.mark.parametrize("factor", [0.5, 1.000001, 1000])
def test_after_each_change_only_new_answers_stand(factor):
    trials = trials_of(*HONEST)
    resume(trials, honest)
    for scale in factor, factor**2, 1:
        asked = resume(trials, lambda gene: scale * honest(gene))  # noqa: B023
        assert len(asked) == 4
        assert standing(trials) == {gene: scale * honest(gene) for gene in asked}
        assert trials.epoch == len(trials)


@pytest.mark.parametrize("changed", [1, 2, 3, 8])
@pytest.mark.parametrize("new", [500, None])
def test_a_change_near_the_best_alone_never_leaves_an_old_best_confirmed(changed, new):
    def edited(gene):
        return new if gene < changed else honest(gene)

    trials = trials_of(*HONEST)
    assert len(resume(trials, edited)) <= 8
    best = recommend.scored(trials, trials.lowest)
    is_true = best.fitness == edited(int(best.candidate[0]))
    assert is_true == recommend.is_confirmed(trials, trials.lowest, wary=False)
    assert is_true or (new is None and changed > 2)


def test_an_evaluator_that_fails_everywhere_disproves_nothing():
    trials = trials_of(*HONEST)
    assert len(resume(trials, lambda gene: None)) == 3
    assert close(trials, lambda gene: None) == []
    assert standing(trials) == dict(enumerate(HONEST))
    assert resume(trials, honest) == [0]
    assert recommend.is_confirmed(trials, 0, wary=True)


def test_a_check_that_fails_once_is_made_again():
    trials = trials_of(*HONEST)
    assert resume(trials, first(None)) == [0, 0]
    assert not having(trials, State.WRONG)


def test_noise_is_measured_in_a_few_queries_and_is_no_change():
    counts = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        trials = trials_of(*rng.normal(HONEST, 2))
        counts += [len(resume(trials, lambda gene: rng.normal(honest(gene), 2))) for _ in "ab"]  # noqa: B023
        assert not having(trials, State.STALE)
    assert (np.median(counts[::2]), np.median(counts[1::2])) == (2, 1)


def test_a_change_is_seen_through_noise():
    seen = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        trials = trials_of(*rng.normal(HONEST, 1))
        resume(trials, lambda gene: rng.normal(10 * honest(gene), 1))  # noqa: B023
        seen += min(standing(trials).values()) > 900
    assert seen == 20


@pytest.mark.parametrize("seed", range(40))
def test_whatever_comes_back_the_checks_end_and_leave_a_run_that_can_be_read(seed):
    rng = np.random.default_rng(seed)
    replies = [None, 0, 1, 1, 2, 1e308, -1e308, *rng.normal(size=3)]
    trials = trials_of(*rng.choice(replies, 6))
    for _ in range(3):
        for checking in resume, close:
            checking(trials, lambda gene: rng.choice(replies))
            assert trials.answered(recommend.leaders(trials, wary=True)).all()


def paraboloid(vector):
    return 10 + np.sum((vector - 1) ** 2)


@pytest.mark.parametrize("position", [0, 3, 9, 10, 35])
def test_a_search_sheds_a_glitch_long_before_it_ends(position):
    search, count = new_search([3, 4, 5], guide="none", errors=1), iter(range(999))
    drive(
        search,
        lambda vector: 0.001 if next(count) == position else paraboloid(vector),
        position + 25,
    )
    assert having(search.trials, State.WRONG) == [position]


def test_asking_changes_nothing_and_honest_answers_are_seldom_suspected():
    suspects = []
    for seed in range(10):
        search = new_search([3, 4, 5], guide="none", errors=1, seed=seed)
        drive(search, paraboloid, 200)
        trials = search.trials
        suspects.append(sum(trials[id].origin is Origin.SUSPECT for id in range(len(trials))))
        assert search.ask().candidates.tolist() == search.ask().candidates.tolist()
    assert max(suspects) <= 2
