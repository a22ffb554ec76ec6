"""The benchmark counts and scores right. Only the peers in scipy are needed."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.queries import record, results, saved, tuning
from benchmarks.queries.entrants import Entrant, entrants
from benchmarks.queries.meter import BUDGET, Meter, Run, Spent, measure
from benchmarks.queries.peers import PEERS, Peer
from benchmarks.queries.plot import draw
from benchmarks.queries.problems.families import FAMILIES, Case, Family
from benchmarks.queries.problems.kinds import Half, Kind
from benchmarks.queries.problems.problem import Problem
from benchmarks.queries.scores import Result, Score, most_targets
from benchmarks.queries.task import Scaling, Task

SIMPLEX = Entrant("Nelder-Mead", Scaling.BOUNDS)
BOWLS = [Case("bowl", 101), Case("bowl", 102)]


def bowl(**changes):
    """Costs 1 + x², and fails above 5."""

    def exact(vector):
        return np.full(2, np.nan if vector[0] > 5 else (1 + vector[0] ** 2) / 2)

    problem = Problem(np.array([3.0]), (-10, 10), exact, lambda: np.zeros(1), lambda x: 1 + x[0])
    return replace(problem, **changes)


def add_family(monkeypatch, kind=Kind.BASINS, **changes):
    family = Family("bowl", kind, lambda _: bowl(**changes), (101, 102))
    monkeypatch.setitem(FAMILIES, "bowl", family)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    add_family(monkeypatch, unit="gap")
    monkeypatch.setattr(saved, "FOLDER", tmp_path / "runs")
    monkeypatch.setattr(record, "FILE", tmp_path / "peers.csv")
    monkeypatch.setattr(record, "cases", lambda kind, _: BOWLS if kind is Kind.BASINS else [])
    record.FILE.write_text("family,instance,start\n")


def metered(problem, places):
    meter = Meter(problem, len(places), seed=0)
    replies = [meter.errors(np.array([place], float)).sum() for place in places]
    return meter, replies


def halving(problem, meter, seed):
    for step in range(3):
        meter.errors(problem.start / 2**step)


def guessing(problem, meter, seed):
    rng = np.random.default_rng(seed)
    while True:
        meter.errors(rng.uniform(*problem.box.T))


def test_repeats_and_failures_are_charged_and_the_budget_is_exact():
    meter, _ = metered(bowl(), [3, 3, 6, 1, 2])
    with pytest.raises(Spent):
        meter.errors(np.zeros(1))
    assert (meter.run().costs, meter.run().best) == ([10, 10, 10, 2, 2], [1])


def test_noise_is_scored_by_the_true_cost_of_the_lowest_reply_or_the_preferred_one():
    places = np.linspace(0, 0.3, 50)
    meter, replies = metered(bowl(noise=0.2), places)
    luckiest = places[np.argmin(replies)]
    assert luckiest > 0
    assert meter.run().costs[-1] == pytest.approx(1 + luckiest**2)
    meter.prefer(0)
    assert meter.run().costs[-1] == 1


def test_rounding_hides_a_small_gain():
    meter, replies = metered(bowl(digits=2), [0.02, 0.01])
    assert replies == [1, 1]
    assert meter.run().costs[-1] == pytest.approx(1.0004)


def test_residuals_cost_the_sum_of_their_squares():
    problem = bowl(exact=lambda x: np.array([x[0], -2 * x[0]]), residuals=True)
    meter = Meter(problem, 3, seed=0)
    task = Task(problem, meter, 0, Scaling.NONE)
    assert task.errors(np.ones(1)).tolist() == [1, -2]
    assert [task.cost(np.array([place])) for place in (3, 0.5)] == [45, 1.25]
    assert meter.run().costs == [5, 5, 1.25]


@pytest.mark.parametrize(("scaling", "unit"), list(zip(Scaling, [1, 3, 20], strict=True)))
def test_a_peer_asks_in_its_units_and_reads_failure_as_the_worst_answer(scaling, unit):
    task = Task(bowl(), Meter(bowl(), 3, seed=0), 0, scaling)
    assert [task.cost(np.array([place / unit])) for place in (3, 0, 6)] == [10, 1, 10]


def test_a_peer_that_stops_or_breaks_down_is_restarted_unless_it_asks_nothing(monkeypatch):
    def brittle(task):
        task.cost(task.restart())
        raise np.linalg.LinAlgError

    assert len(measure(SIMPLEX.minimise, bowl(), 1).costs) == BUDGET
    monkeypatch.setitem(PEERS, SIMPLEX.peer, Peer(brittle, "", ""))
    assert len(measure(SIMPLEX.minimise, bowl(), 1).costs) == BUDGET
    monkeypatch.setitem(PEERS, SIMPLEX.peer, Peer(lambda _: None, "", ""))
    with pytest.raises(RuntimeError, match="asks nothing"):
        measure(SIMPLEX.minimise, bowl(), 1)


def test_only_the_residuals_kind_has_a_peer_that_reads_them():
    told = [kind for kind in Kind if any(one.peer == "DFO-LS" for one in entrants(kind))]
    assert told == [Kind.RESIDUALS]


def test_targets_are_shares_of_the_gap_and_queries_count_from_one():
    early = Result.of(Run([10, 3.25, 1.45], [], 0), BOWLS[0])
    late = Result.of(Run([10] * 25 + [1], [], 0), BOWLS[0])
    assert early == ([2, 3], pytest.approx([0.05] * 4))
    assert late == ([26] * 4, [1, 0, 0, 0])
    scores = [Score("early", BOWLS[:1], [early]), Score("late", BOWLS[:1], [late])]
    assert scores[0].share([1, 2, 3, 200]).tolist() == [0, 0.25, 0.5, 0.5]
    assert [most_targets(scores, mark).name for mark in (25, 26)] == ["early", "late"]


def test_a_saved_run_serves_only_the_same_problem_and_release(monkeypatch):
    run = SIMPLEX.run(BOWLS[0])
    assert SIMPLEX.run(BOWLS[0]) == run
    saved.save(str(SIMPLEX), BOWLS[0], replace(run, costs=[], release="older"))
    assert SIMPLEX.run(BOWLS[0]).costs == run.costs
    add_family(monkeypatch, noise=0.1)
    assert saved.load(str(SIMPLEX), BOWLS[0]) is None


def test_a_peer_counts_once_it_has_finished_and_the_record_outlives_its_runs(monkeypatch, tmp_path):
    SIMPLEX.run(BOWLS[0])
    assert record.peer_scores(BOWLS) == []
    SIMPLEX.run(BOWLS[1])
    [live] = record.peer_scores(BOWLS)
    record.write()
    monkeypatch.setattr(saved, "FOLDER", tmp_path / "empty")
    record.write()
    [kept] = record.peer_scores(BOWLS)
    assert kept.name == "Nelder-Mead, by bounds"
    assert kept.share(BUDGET) == 1
    assert [one.reached for one in kept.results] == [one.reached for one in live.results]
    assert kept.excesses(25) == pytest.approx(live.excesses(25), rel=0.05)


def test_tuning_shows_both_shares_and_each_problem():
    for case in BOWLS:
        SIMPLEX.run(case)
    _, shares, first, _ = tuning.compare(halving, BOWLS, each=True, seeds=2)
    assert "200: 50.0/100.0* Nelder-Mead, by bounds" in shares
    assert first.split()[:3] == ["bowl", "101,", "n=1"]
    assert "6.2e-02/0.0e+00* Nelder-Mead" in first


def test_processes_make_the_same_runs_and_seeds_make_different_ones():
    chosen = [Case("hartmann-3", 12)]
    alone, shared = (tuning.runs(guessing, chosen, seeds=2, jobs=jobs) for jobs in (1, 2))
    assert [run.costs for run in alone] == [run.costs for run in shared]
    assert alone[0].costs != alone[1].costs


def test_the_page_says_who_leads_and_whether_by_half_the_queries(monkeypatch, tmp_path):
    add_family(monkeypatch, Kind.SHAPES)
    for case in BOWLS:
        saved.save("SLSQP, unscaled", case, Run([10] * 40 + [1.05] * 40 + [1], [0], 0))
        saved.save("us", case, Run([1.005], [0.5], 0))
    standing = results.Standing.of("us", halving, BOWLS, again=True, jobs=1)
    page = results.page([standing], Half.REPORTING, "plot.png")
    assert "| **50.0** / 0.0 ✓ | **50.0** / 25.0<br>SLSQP, unscaled | 50.0 / **100.0**<br>" in page
    assert "| bowl | 0.005 | 0.005 | 0.005 | 0<br>SLSQP, unscaled | 1.500 |" in page
    assert results.Standing.of("us", halving, BOWLS, again=False, jobs=1).runs[0].best == [0.75]
    draw([standing], tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
