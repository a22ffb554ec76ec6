import pytest

from ga_vector.core.batch import Findings, Origin
from ga_vector.views.advice import outlook
from ga_vector.views.glossary import ORIGINS
from tests.support.searching import COURSE, LEAST, best_cost, drive, new_search
from tests.support.trials import answer, propose, trials_of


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


@pytest.mark.parametrize(
    ("first", "best", "verdict"),
    [(27, 4.54e-29, "are unlikely"), (27, 1e-9, "should help"), (1e30, 5, "should help")],
)
def test_a_gain_at_the_level_of_round_off_is_no_reason_to_go_on(first, best, verdict):
    trials = trials_of(first)
    for gene in range(1, 40):
        answer(trials, *propose(trials, gene), best)
    trials.findings = Findings(expected_gain=best)
    assert outlook(trials).startswith(f"More queries {verdict}")


def test_every_origin_has_plain_words():
    assert set(ORIGINS) == set(Origin)
