import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector.core.batch import Origin
from ga_vector.core.objective import Objective
from ga_vector.core.trials import State, Trials
from ga_vector.search.checks import repeat
from tests.support.trials import VALUE, answer, ask_again, propose, trials_of

VALUES = st.none() | st.integers(-3, 3)


def test_pending_differs_from_failed_and_answers_may_come_in_any_order():
    trials = Trials(VALUE)
    propose(trials, 10, 11, 12)
    answer(trials, 2, 5)
    propose(trials, 13)
    answer(trials, 3, 7)
    answer(trials, 0, None)

    assert trials.states.tolist() == [State.FAILED, State.PENDING, State.ANSWERED, State.ANSWERED]
    assert (trials.pending, trials.order.tolist(), trials.lowest) == ([1], [2, 3, 0], 2)
    assert trials.recent.tolist() == [0, 3]
    assert trials.costs.tolist() == [np.inf, np.inf, 5, 7]


@pytest.mark.parametrize(
    ("answers", "counted"),
    [((1, 9), 9), ((9, 1), 9), ((1, 9, 2), 2), ((4, None), 4), ((None, 4), 4), ((1, 2, 3, 4), 3)],
)
def test_the_median_answer_counts_and_of_two_the_worse(answers, counted):
    trials = ask_again(trials_of(answers[0]), 0, *answers[1:])
    assert trials.costs[trials.ranked()].tolist() == [counted]


def test_when_maximising_the_worse_of_two_is_the_smaller():
    trials = ask_again(trials_of(9, objective=Objective(("value",), (1,), maximise=True)), 0, 1)
    assert trials.errors[trials.lowest].tolist() == [1]


def test_a_check_is_no_generation_and_no_proposal():
    trials = ask_again(trials_of(3, 1, 2), 1, 1, 1)
    propose(trials, 7)

    assert (trials[4].origin, trials[4].parents, trials.first_of(4)) == (Origin.CHECK, (1,), 1)
    assert (trials.repeats, trials.generations) == ({1: [1, 3, 4]}, [0, 3])
    assert (trials.proposed.tolist(), trials.without_gain) == ([0, 1, 2, 5], 3)


def test_a_wrong_answer_stays_on_record_and_a_stale_candidate_is_new_again():
    trials = trials_of(1, 2, 3)
    trials.state = {"radius": np.ones(1)}
    trials.set_aside([0], State.WRONG)
    assert (trials.lowest, trials.errors[0, 0], trials.epoch, len(trials.state)) == (1, 1, 0, 1)

    trials.set_aside([1], State.STALE)
    assert (trials.lowest, trials.epoch, trials.state) == (2, 3, {})
    assert trials.fresh(np.array([[0.0], [1], [2], [1], [5]])).tolist() == [1, 4]


def test_errors_may_be_named_after_the_first_failures():
    trials = Trials(Objective((), ()))
    propose(trials, 0, 1)
    answer(trials, 0, None)
    assert trials.lowest is None

    trials.rescore(Objective(("a", "b"), (1, 10)))
    answer(trials, 1, (1, 2))
    assert (trials.lowest, trials.costs.tolist()) == (1, [np.inf, 21])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(VALUES, min_size=1, max_size=4), min_size=1, max_size=5), st.randoms())
def test_in_any_order_each_candidate_costs_its_median_and_the_least_is_lowest(groups, luck):
    trials, due = Trials(VALUE), []
    for first, (value, *_) in zip(propose(trials, *range(len(groups))), groups, strict=True):
        due.append((first, value))
    for first, (_, *values) in enumerate(groups):
        due += [(trials.add(repeat(trials, first, "checking"))[0], value) for value in values]
    luck.shuffle(due)
    for id, value in due:
        answer(trials, id, value)
        assert trials.lowest == next(iter(trials.ranked()), None)

    answered = [sorted(value for value in group if value is not None) for group in groups]
    medians = {gene: values[len(values) // 2] for gene, values in enumerate(answered) if values}
    ranked = trials.ranked()
    assert len(ranked) == len(medians)
    assert dict(zip(trials.candidates[ranked, 0], trials.costs[ranked], strict=True)) == medians
    assert trials.order.tolist() == [id for id, _ in due]
