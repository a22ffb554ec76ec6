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
