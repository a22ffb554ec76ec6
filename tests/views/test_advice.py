import pytest

from ga_vector.core.batch import Origin
from ga_vector.views.advice import outlook
from ga_vector.views.glossary import ORIGINS
from tests.support.searching import COURSE, LEAST, best_cost, drive, new_search
from tests.support.trials import trials_of


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_run_that_is_far_off_is_told_to_go_on_and_one_that_is_done_is_not(seed):
    search, verdicts = new_search(COURSE.start, seed=seed), []
    while not drive(search, COURSE, len(search.trials) + 5):
        verdicts.append((best_cost(search) / LEAST, outlook(search.trials)))
    assert {said.split(".")[0] for ratio, said in verdicts if ratio > 1.1} == {
        "More queries should help"
    }
    assert "should" not in verdicts[-1][1]


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ([None], ""),
        ([3, 2], "More queries should help. With 2 answers, it has only begun."),
        ([5] * 20, "More queries are unlikely to help much. The last 19 answers gained nothing."),
        ([1.1] * 9 + [1], "More queries should help. The last 9 answers gained 10%."),
        ([4] * 9 + [0], "More queries should help. The last 9 answers gained 4 in fitness."),
    ],
)
def test_the_outlook_gives_its_evidence(values, said):
    assert outlook(trials_of(*values)) == said


def test_every_origin_has_plain_words():
    assert set(ORIGINS) == set(Origin)
