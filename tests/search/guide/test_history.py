"""Starting from a log like those that plain GAs leave: every gene within a few percent."""

import numpy as np
import pytest

from ga_vector.core.batch import Hints
from ga_vector.core.stop import Stop
from tests.support.searching import COURSE, LEAST, best_cost, drive, new_search, queries_to


def log(rows=400, wrong=0):
    rng = np.random.default_rng(rows)
    vectors = COURSE.start * rng.normal(1, 0.1, (rows, 11))
    errors = np.array([COURSE(vector) for vector in vectors])
    errors[:wrong] = np.roll(errors[:wrong], 1, axis=0)
    return Hints(vectors, errors)


@pytest.mark.parametrize("wrong", [0, 20, 80])
def test_only_what_the_log_left_unmeasured_is_probed(wrong):
    search, told = new_search(COURSE.start, hints=log(wrong=wrong)), []
    drive(search, COURSE, 35, told)
    assert best_cost(search) < 1.01 * LEAST
    surveyed = [
        np.flatnonzero(vector != search.trials.candidates[parents[0]])
        for batch, _ in told
        if "scale" in batch.activity
        for vector, parents in zip(batch.candidates, batch.parents, strict=True)
    ]
    assert set(np.concatenate(surveyed)) == {0, 1, 2, 3, 4, 6}


@pytest.mark.parametrize(
    "hints",
    [log(wrong=400), log(40, wrong=40), Hints(log().candidates, 1.3 * log().errors)],
    ids=["all mispaired", "few and mispaired", "another server"],
)
def test_a_log_that_the_server_contradicts_is_dropped(hints):
    search = new_search(COURSE.start, hints=hints)
    assert drive(search, COURSE) == Stop.CONVERGED
    assert queries_to(search, 1.01 * LEAST) <= 60


def test_a_hint_is_never_an_answer():
    hints = log()
    hints.errors[7] = 1.0
    search = new_search(COURSE.start, hints=hints)
    drive(search, COURSE, 10)
    answers = [COURSE(vector) for vector in search.trials.candidates]
    np.testing.assert_array_equal(search.trials.errors, answers)


def test_without_the_guide_the_best_rows_join_the_first_population():
    hints = log()
    first = new_search(COURSE.start, hints=hints, guide="none").ask().candidates
    best_rows = hints.candidates[np.argsort(hints.errors.sum(axis=1))[:9]]
    np.testing.assert_array_equal(first, [COURSE.start, *best_rows])


def notices(told):
    return [text for batch, _ in told for text in batch.notices]


@pytest.mark.parametrize("wrong", [0, 20])
def test_the_rows_that_disagree_are_counted(wrong):
    told = []
    drive(new_search(COURSE.start, hints=log(wrong=wrong)), COURSE, 8, told)
    assert [text.rpartition(": ")[2] for text in notices(told)] == [f"{wrong} of 400."]


def test_a_log_of_random_errors_is_not_said_to_agree():
    hints, told = log(300), []
    hints.errors[:] = np.random.default_rng(0).uniform(1e11, 1e12, (300, 2))
    drive(new_search(COURSE.start, hints=hints), COURSE, 8, told)
    assert notices(told) == [
        "The evaluator contradicts the history's best rows, so it is not used."
    ]


def test_with_very_many_genes_only_the_best_row_is_said_to_be_used():
    vectors, told = np.random.default_rng(0).normal(size=(20, 130)), []
    hints = Hints(vectors, (vectors**2).sum(axis=1, keepdims=True))
    drive(new_search(np.ones(130), hints=hints, errors=1), lambda w: w @ w, 5, told)
    assert notices(told) == ["With over 120 genes, only the history's best row is used."]


def test_a_placeholder_that_looks_best_is_dropped_alone():
    rng, optimum = np.random.default_rng(1), np.array([1, -2, 0.5, 3, -1])

    def errors(vectors):
        return 1000 + np.stack([((vectors - optimum + shift) ** 2).sum(-1) for shift in (0, 1)], -1)

    vectors = rng.uniform(-5, 5, (171, 5))
    hints = Hints(vectors, errors(vectors))
    hints.errors[0] = 99
    search = new_search(np.zeros(5), (-5, 5), hints=hints)
    drive(search, errors, 6)
    assert best_cost(search) == pytest.approx(errors(optimum - 0.5).sum())


def test_a_teammates_converged_run_leaves_a_handful_of_queries():
    drive(theirs := new_search(COURSE.start, seed=2), COURSE)
    search = new_search(COURSE.start, hints=Hints(theirs.trials.candidates, theirs.trials.errors))
    assert drive(search, COURSE, 30) == Stop.CONVERGED
    assert queries_to(search, 1.000001 * LEAST) <= 3


def test_every_agreeing_row_is_evidence_for_convergence():
    def errors(vectors):
        return 1 + ((vectors - 1) ** 2).sum(axis=-1, keepdims=True)

    vectors = np.random.default_rng(1).uniform(-5, 5, (100, 5))
    search = new_search(np.zeros(5), (-5, 5), errors=1, hints=Hints(vectors, errors(vectors)))
    assert drive(search, errors, 20) == Stop.CONVERGED
