"""Answers and quota are shared by every run of one server and key."""

import sqlite3
import time
from contextlib import closing
from itertools import combinations

import numpy as np
import pytest

from ga_vector import open_run
from ga_vector.core.account import DAY, HOUR
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.results.saved import SavedRun
from ga_vector.views.words import moment
from tests.support.runs import START, Recorder, begin, checks, error_server, resume, scaled, truth


def age_requests(home, seconds):
    with closing(sqlite3.connect(home / "ledger.sqlite")) as ledger, ledger:
        ledger.execute("UPDATE requests SET time = time - ?", [seconds])


def test_a_second_run_pays_one_check_and_then_only_for_new_vectors(tmp_path, server):
    begin(tmp_path / "a", server.url, budget=20)
    second = begin(tmp_path / "b", server.url + "/", budget=6)

    assert (second.queries, second.reused, second.quota_left) == (6, 19, 174)
    assert server.vectors[20] == tuple(START)
    assert len(set(server.vectors)) == 19 + 4
    saved = SavedRun.open(tmp_path / "b")
    expected = [State.REUSED] * 19 + [State.ANSWERED] * 4 + [State.PENDING] * 2 + [State.ANSWERED]
    assert saved.trials.states.tolist() == expected
    assert saved.queries_at.tolist() == [1] * 19 + [2, 3, 4, 5, 5, 5, 6]


def test_the_check_is_not_repeated_on_resume_nor_made_without_need(tmp_path, server):
    begin(tmp_path / "a", server.url, budget=20)
    begin(tmp_path / "b", server.url, budget=1)
    assert resume(tmp_path / "b", budget=4).reused == 19
    begin(tmp_path / "c", server.url, budget=5, space__start=[4, 4, 4])

    repeats = len(server.vectors) - len(set(server.vectors))
    assert repeats - sum(checks(tmp_path / name) for name in "abc") == 1


def noisy(factor):
    return lambda number, vector: scaled(factor * (1 + 0.002 * (-1) ** number))(number, vector)


@pytest.mark.parametrize(("factor", "asked"), [(1.000001, 2), (1.02, 2), (1.2, 1)])
def test_any_change_of_an_exact_server_sets_its_answers_aside(tmp_path, server, factor, asked):
    begin(tmp_path / "a", server.url, budget=10)
    server.script = scaled(factor)
    recorder = Recorder()
    begin(tmp_path / "b", server.url, recorder, budget=9 + asked)

    assert "set aside" in recorder.notices[0]
    assert server.vectors[10:].count(tuple(START)) == asked
    run = open_run(tmp_path / "b")
    assert (run.errors == factor * np.array(list(map(truth, run.candidates)))).all()
    assert begin(tmp_path / "c", server.url, budget=2).reused == 9


def test_noise_is_measured_once_and_hides_no_larger_change(tmp_path, server):
    server.script = noisy(1)
    begin(tmp_path / "a", server.url, budget=5)
    first = begin(tmp_path / "b", server.url, budget=2)
    second = begin(tmp_path / "c", server.url, budget=1)
    server.script = noisy(1.04)
    third = begin(tmp_path / "d", server.url, budget=2)

    assert [each.reused for each in (first, second, third)] == [4, 4, 1]


def test_fresh_answers_do_not_vouch_for_older_ones(tmp_path, server):
    begin(tmp_path / "old", server.url, budget=5)
    server.script = scaled(2)
    begin(tmp_path / "new", server.url, budget=1, space__start=[4, 4, 4])
    begin(tmp_path / "both", server.url, budget=5, space__start=[[4, 4, 4], START])

    assert SavedRun.open(tmp_path / "both").trials.errors[1].tolist() == [
        2 * e for e in truth(START)
    ]


def test_another_key_or_server_shares_nothing(tmp_path, server, monkeypatch):
    begin(tmp_path / "a", server.url, budget=5)
    with error_server() as other:
        elsewhere = begin(tmp_path / "b", other.url, budget=5)
    monkeypatch.setenv("GA_VECTOR_KEY", "another")
    stranger = begin(tmp_path / "c", server.url, budget=5)

    assert [(each.reused, each.quota_left) for each in (elsewhere, stranger)] == [(0, 195)] * 2


def test_each_mock_run_has_its_own_quota_and_resumes_on_a_new_port(tmp_path):
    small = {"budget": 4, "evaluator__daily_quota": 6, "space__start": [1e-12] * 11}
    runs = [begin(tmp_path / name, "mock", **small) for name in "ab"]
    resumed = resume(tmp_path / "a", budget=9)

    assert [(each.is_mock, each.reused, each.quota_left) for each in runs] == [(True, 0, 2)] * 2
    assert (resumed.stop, resumed.queries) == (Stop.QUOTA, 6)


def test_the_quota_spans_runs_and_frees_a_day_after_each_request(tmp_path, server, home):
    begin(tmp_path / "a", server.url, budget=4, evaluator__daily_quota=10)
    age_requests(home, HOUR)
    stopped = begin(tmp_path / "b", server.url, evaluator__daily_quota=10, space__start=[4, 4, 4])

    assert (stopped.stop, stopped.quota_left, len(server.vectors)) == (Stop.QUOTA, 0, 10)
    assert server.times[0] <= stopped.frees_at - DAY + HOUR <= server.times[1]
    assert resume(tmp_path / "b").queries == 6
    age_requests(home, DAY - HOUR)
    assert resume(tmp_path / "b").queries == 10


class Sleeper(Recorder):
    """Moves the clock to the end of each wait."""

    def __init__(self, server, monkeypatch):
        super().__init__()
        self.server, self.slept, clock = server, [], time.time
        monkeypatch.setattr(time, "time", lambda: clock() + sum(self.slept))

    def update(self, progress):
        if progress.wait:
            self.updates.append((len(self.server.vectors), progress.wait.reason))
            self.slept.append(progress.wait.until - time.time())


def test_a_server_that_changes_during_a_wait_is_found_out_first(tmp_path, server, monkeypatch):
    sleeper = Sleeper(server, monkeypatch)
    server.script = lambda number, vector: scaled(3)(number, vector) if number > 12 else None
    outcome = begin(tmp_path / "a", server.url, sleeper, wait=True, evaluator__daily_quota=12)

    run = open_run(tmp_path / "a")
    assert set(run.states[:12]) == {"stale", "wrong"}
    assert run.origins[12:16] == ["check", "check", "control", "check"]
    assert outcome.best.fitness == pytest.approx(3 * sum(truth(outcome.best.candidate)))


def test_checks_after_waits_leave_most_of_a_tiny_quota_to_the_search(tmp_path, server, monkeypatch):
    sleeper = Sleeper(server, monkeypatch)
    begin(tmp_path / "a", server.url, sleeper, wait=True, evaluator__daily_quota=1)
    assert 2 < checks(tmp_path / "a") <= 5


def test_a_clock_that_was_once_ahead_blocks_the_quota_for_a_day_only(tmp_path, server, home):
    begin(tmp_path / "a", server.url, evaluator__daily_quota=3)
    age_requests(home, -365 * DAY)
    assert resume(tmp_path / "a").frees_at <= time.time() + DAY
    age_requests(home, DAY + 1)
    assert resume(tmp_path / "a").queries == 6
    assert str(time.localtime().tm_year + 1) in moment(time.time() + 366 * DAY)


def test_wait_counts_down_and_goes_on_by_itself_over_days(tmp_path, server, monkeypatch):
    clock, sleeper = time.time, Sleeper(server, monkeypatch)
    quota = {"evaluator__daily_quota": 8, "evaluator__reset_hour": (clock() / HOUR + 12) % 24}
    outcome = begin(tmp_path / "a", server.url, sleeper, wait=True, **quota)

    assert (outcome.stop, outcome.queries, checks(tmp_path / "a")) == (Stop.BUDGET, 20, 3)
    assert sleeper.updates == [(count, "the daily quota of 8 is spent") for count in (8, 16)]
    assert sum(sleeper.slept) == pytest.approx(1.5 * DAY, abs=HOUR)


def test_workers_keep_to_the_pace(tmp_path, server):
    begin(tmp_path / "a", server.url, budget=8, workers=4, evaluator__requests_per_second=25)

    with closing(sqlite3.connect(tmp_path / "a" / "journal.sqlite")) as journal:
        sent = [at for (at,) in journal.execute("SELECT time FROM requests")]
    assert len(sent) == len(server.vectors) == 8
    # A request is noted at any moment before the next one's turn, so one gap is given away.
    for (first, earlier), (last, later) in combinations(enumerate(sent), 2):
        assert later - earlier >= (last - first - 1) / 25


def test_the_start_can_come_from_the_server_once(tmp_path, server):
    server.script = lambda number, vector: (503, "busy")
    assert begin(tmp_path / "a", server.url, space__start="server").stop == Stop.FAILING
    server.script = lambda number, vector: "[2, 2, 2]" if vector == (0,) else None
    resume(tmp_path / "a", budget=10)
    outcome = resume(tmp_path / "a", budget=11)

    assert server.paths[8:] == ["/getoverfit", "/geterrors", "/geterrors"]
    assert outcome.start.candidate.tolist() == [2, 2, 2]
