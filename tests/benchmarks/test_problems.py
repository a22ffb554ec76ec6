"""The benchmark's optima are optima, and its halves are apart. No extra is needed."""

import csv
import re

import numpy as np
import pytest
from scipy import stats

from benchmarks.queries import record
from benchmarks.queries.problems import cutest, measures
from benchmarks.queries.problems.families import FAMILIES, Case, cases
from benchmarks.queries.problems.kinds import FITTING, Half, Kind
from benchmarks.queries.problems.reference import optima

REAL_TABLE = re.compile(r"diabetes|wine|cancer|(auc|f1|mcc)-digits")
PUBLISHED_MINIMA = {
    "surface": 1.3456087621e10,
    "surface-disguised": 1.3456087621e10,
    "hartmann-3": -3.86278,
    "hartmann-6": -3.32237,
    "shekel-4": -10.5364,
    "michalewicz-5": -4.687658,
    "eggholder-2": -959.6407,
    "styblinski-tang-8": 8 * -39.16617,
}


def generated(kinds, half):
    """The cases that need no package beyond ours."""
    chosen = [case for kind in kinds for case in cases(kind, half)]
    return [case for case in chosen if not REAL_TABLE.search(case.family)]


@pytest.mark.parametrize(
    "case", [case for case in generated(FITTING, Half.REPORTING) if case.instance == 101], ids=str
)
def test_no_step_of_any_size_improves_on_the_stated_optimum(case):
    problem = case.problem
    assert problem.excess(problem.cost(problem.start)) > 0.1
    rng = np.random.default_rng(0)
    reach = np.abs(problem.optimum - problem.start)
    directions = np.vstack([np.diag(reach)[:11], reach * rng.normal(size=(10, len(reach)))])
    for size in [1e-1, -1e-1, 1e-3, -1e-3, 1e-6, -1e-6]:
        for vector in np.clip(problem.optimum + size * directions, *problem.box.T):
            assert not problem.cost(vector) < problem.least * (1 - 1e-9)


@pytest.mark.parametrize("half", Half)
def test_no_random_point_beats_the_least_cost_by_the_finest_target(half):
    rng = np.random.default_rng(0)
    for case in generated([Kind.LEADERBOARD, Kind.BASINS], half):
        problem = case.problem
        gap = problem.cost(problem.start) - problem.least
        assert gap > 1e-3, case
        away = rng.uniform(*problem.box.T, (60, len(problem.start))) - problem.optimum
        points = problem.optimum + np.geomspace(1e-3, 1, 60)[:, None] * away
        assert min(map(problem.cost, points)) > problem.least - 0.01 * gap, case


@pytest.mark.parametrize(("name", "least"), PUBLISHED_MINIMA.items())
def test_the_least_cost_is_the_published_one(name, least):
    problem = FAMILIES[name].problem(1)
    assert problem.least == pytest.approx(least, rel=1e-9 if "surface" in name else 1e-5)


def test_the_halves_share_no_problem():
    for kind in Kind:
        tuning, reporting = (set(cases(kind, half)) for half in Half)
        assert len(reporting) >= len(tuning) >= 14
        assert not tuning & reporting
    tuning, reporting = (
        {name[:4] for names in half for name in names.split()}
        for half in zip(*cutest.NAMES.values(), strict=True)
    )
    assert not tuning & reporting


def test_just_the_problems_without_an_exact_solver_have_a_saved_optimum():
    kinds = [Kind.LEADERBOARD, *cutest.NAMES]
    assert set(optima()) == {str(c) for kind in kinds for half in Half for c in cases(kind, half)}


def test_the_peers_record_is_of_the_problems_as_they_are():
    with record.FILE.open(newline="") as file:
        rows = csv.DictReader(file)
        starts = {Case(row["family"], int(row["instance"])): float(row["start"]) for row in rows}
    assert list(starts) == [case for kind in Kind for case in cases(kind, Half.REPORTING)]
    for case in generated([Kind.LEADERBOARD, Kind.BASINS, *FITTING], Half.REPORTING):
        assert case.problem.cost(case.problem.start) == pytest.approx(starts[case], rel=1e-3), case


def test_measures_agree_with_scipy():
    rng = np.random.default_rng(0)
    scores, targets = rng.normal(size=(2, 200))
    labels, tied = scores + targets > 0, scores.round()
    wins = stats.mannwhitneyu(tied[labels], tied[~labels]).statistic
    assert measures.auc(tied, labels) == pytest.approx(wins / labels.sum() / (~labels).sum())
    assert measures.spearman(scores, targets) == pytest.approx(stats.spearmanr(scores, targets)[0])
    assert measures.matthews(scores > 0, labels) == pytest.approx(
        np.corrcoef(scores > 0, labels)[0, 1]
    )


def test_measures_agree_with_worked_examples():
    scores, relevance = np.array([[3.0, 2, 1]]), np.array([[0, 2, 1]])
    second = 1 / np.log2(3)
    assert measures.ndcg(scores, relevance, 2) == pytest.approx(3 * second / (3 + second))
    assert measures.average_precision(scores, relevance) == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert measures.reciprocal_rank(scores, relevance) == 0.5
    assert measures.kappa(np.array([0, 1, 1]), np.array([0, 1, 2])) == pytest.approx(2 / 3)
    guesses, labels = np.array([[[1, 1], [1, 0]], [[1, 1], [0, 0]]], bool)
    assert measures.macro_f1(guesses, labels) == pytest.approx((2 / 3 + 1) / 2)
