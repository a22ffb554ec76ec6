"""What each kind of failure costs, and that none becomes an answer."""

import json
import socket
from collections import Counter
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import pytest

from ga_vector.core.batch import Batch, Origin
from ga_vector.core.objective import Objective
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.gate import retry
from ga_vector.gate.cancellation import Halt
from ga_vector.gate.gate import Gate
from ga_vector.mock.faults import REFUSAL
from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import Faults, MockSettings
from ga_vector.results.saved import SavedRun
from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.journal import Journal
from tests.support.runs import (
    KEY,
    ROOT,
    START,
    Recorder,
    begin,
    new_user,
    proposed,
    resume,
    same_best,
    settings_for,
    truth,
)

JUNK = ["NaN", "null", '"abc"', "true", "[1e999, 1]", "<html>Log in</html>", "[0, 0, 0]", ""]
JUNK += ["[NaN, 0]", "[true, false]", '["0", "0"]', "[null, 0]", "[0, 0", "0", "[" * 10_000]
SUM = Objective(("train", "validation"), (1, 1))
ELEVEN = {"start": [1e-12] * 11}


def closed_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_junk_is_retried_and_never_kept(tmp_path, server):
    server.script = lambda number, vector: JUNK[number // 2] if number % 2 else None
    outcome = begin(tmp_path / "a", server.url, budget=99, evaluator__daily_quota=2 * len(JUNK))

    assert server.vectors[0::2] == server.vectors[1::2]
    assert outcome.failed == len(JUNK)
    server.script = None
    begin(tmp_path / "b", server.url, budget=2)
    for saved in map(SavedRun.open, [tmp_path / "a", tmp_path / "b"]):
        kept = slice(len(JUNK))
        assert saved.trials.errors[kept].tolist() == list(map(truth, saved.trials.candidates[kept]))


def test_a_rejected_candidate_is_never_sent_again_and_a_busy_server_is(tmp_path, server):
    busy = []

    def script(number, vector):
        if vector[0] > 1:
            return 422, "no"
        if number % 4 == 0:
            busy.append(number)
            return 503, "busy"
        return None

    server.script = script
    begin(tmp_path / "a", server.url, budget=42)
    begin(tmp_path / "b", server.url, budget=9)

    assert set(Counter(v for v in server.vectors if v[0] > 1).values()) == {1}
    assert busy
    assert all(server.vectors[number - 1] in server.vectors[number:] for number in busy)


@pytest.mark.parametrize("reply", [(500, "oops"), "[NaN, NaN]"])
def test_a_region_that_always_fails_neither_wedges_nor_eats_the_budget(tmp_path, server, reply):
    server.script = lambda number, vector: reply if vector[0] * 1e6 % 1 > 0.8 else None
    outcome = begin(tmp_path / "a", server.url, budget=100)

    saved = SavedRun.open(tmp_path / "a")
    given_up, answered = (
        np.sum(saved.trials.states == state) for state in (State.FAILED, State.ANSWERED)
    )
    assert outcome.stop == Stop.BUDGET
    assert given_up > 5
    assert 100 - answered <= 3 * given_up + 3


@contextmanager
def lone_candidates(tmp_path, url):
    def ask(gene):
        gate.evaluate(journal.add(Batch.of("asking", np.array([[gene]]), Origin.MODEL)))
        return journal.trials.states[-1]

    with Journal.create(tmp_path / "a", {}, SUM.names) as journal:
        journal.load(SUM)
        with settings_for(url).evaluator.open() as evaluator, Gate.open(journal, evaluator) as gate:
            yield ask


def test_a_lone_candidate_is_given_up_only_if_the_server_answers_another(tmp_path, server):
    with lone_candidates(tmp_path, server.url) as ask:
        server.script = lambda number, vector: (500, "oops") if vector[0] < 0 else None
        assert [ask(1.0), ask(-1.0), ask(2.0)] == [State.ANSWERED, State.FAILED, State.ANSWERED]
        assert [vector[0] for vector in server.vectors] == [1, -1, -1, -1, 1, -1, 2]

        server.script = lambda number, vector: (500, "oops")
        with pytest.raises(Halt, match="8 tries in a row"):
            ask(3.0)
    with Journal.read(tmp_path / "a") as journal:
        assert journal.load(SUM).states[-1] == State.PENDING


def test_once_failing_candidates_are_common_each_costs_two_queries(tmp_path, server):
    server.script = lambda number, vector: (500, "oops") if vector[0] < 0 else None
    with lone_candidates(tmp_path, server.url) as ask:
        states = [ask(gene) for gene in (1, -1, 2, -2, 3, -3, 4)]

    assert states[1::2] == [State.FAILED] * 3
    assert [vector[0] for vector in server.vectors[-4:]] == [3, -3, -3, 4]


@pytest.mark.parametrize("workers", [1, 4])
def test_a_server_that_goes_down_stops_the_run_and_loses_no_candidate(
    tmp_path, server, monkeypatch, workers
):
    whole = begin(tmp_path / "whole" / "a", server.url, budget=25)
    unbroken = proposed(tmp_path / "whole" / "a")
    new_user(monkeypatch, tmp_path)
    server.script = lambda number, vector: (500, "down") if number > 25 + 7 else None

    stopped = begin(tmp_path / "a", server.url, budget=100, workers=workers)

    assert stopped.stop == Stop.FAILING
    assert "HTTP 500" in stopped.reason
    assert stopped.queries == len(server.vectors) - 25 <= 7 + 7 + workers
    server.script = None
    assert same_best(resume(tmp_path / "a", budget=25 + stopped.failed + 1), whole)
    assert proposed(tmp_path / "a") == unbroken


def test_a_request_that_never_left_is_free(tmp_path):
    outcome = begin(tmp_path / "a", f"http://127.0.0.1:{closed_port()}", wait=True)

    assert (outcome.stop, outcome.queries, outcome.quota_left) == (Stop.FAILING, 0, 200)
    assert "cannot connect" in outcome.reason


def test_wait_outlasts_a_network_that_comes_and_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(retry, "SHOWN_SECONDS", -np.inf)
    monkeypatch.setattr(retry, "LONGEST_BACKOFF_SECONDS", 0.01)
    with MockServer() as first:
        begin(tmp_path / "a", first.url, budget=3, space=ELEVEN)
    later = []

    class Reconnecting(Recorder):
        def update(self, progress):
            self.updates += [progress] * (progress.wait is not None)
            if len(self.updates) > 2 * retry.LONGEST_STREAK and not later:
                later.append(MockServer(port=first.port).__enter__())

    outcome = resume(tmp_path / "a", Reconnecting(), wait=True, budget=6)
    later[0].__exit__()

    assert (outcome.stop, outcome.failed, len(later[0].requests)) == (Stop.BUDGET, 0, 3)


@pytest.mark.parametrize("status", [200, 403, 429, 500])
def test_a_refusal_ends_the_run_at_once(tmp_path, server, status):
    server.script = lambda number, vector: (status, REFUSAL)
    outcome = begin(tmp_path / "a", server.url, workers=8)

    assert (outcome.stop, len(server.vectors)) == (Stop.REFUSED, 1)
    assert "key" in outcome.reason
    assert "quota" in outcome.reason


def test_a_server_that_rejects_everything_stops_the_run_and_poisons_nothing(tmp_path, server):
    server.script = lambda number, vector: (400, "wrong length")
    outcome = begin(tmp_path / "a", server.url, budget=200)

    assert (outcome.stop, outcome.queries) == (Stop.FAILING, 11)
    assert "wrong length" in outcome.reason
    server.script = None
    assert begin(tmp_path / "b", server.url, budget=1).best.candidate.tolist() == START


def test_a_budget_spent_without_one_answer_is_no_success(tmp_path, server):
    server.script = lambda number, vector: (500, "oops")
    assert begin(tmp_path / "a", server.url, budget=2).stop == Stop.FAILING


def test_retry_after_is_honoured_and_a_very_long_one_stops_the_run(tmp_path):
    with MockServer(MockSettings(faults=Faults(throttle=1, retry_after=1))) as mock:
        begin(tmp_path / "a", mock.url, budget=2, space=ELEVEN)
        mock.service.faults = Faults(throttle=1, retry_after=50_000)
        outcome = resume(tmp_path / "a", budget=9)

    first, second, third = (request.time for request in mock.requests)
    assert second - first >= 1
    assert outcome.stop == Stop.QUOTA
    assert outcome.frees_at >= third + 50_000


def test_pauses_between_tries_grow_and_vary(tmp_path, server, monkeypatch):
    pauses = []
    monkeypatch.setattr(retry.RetryPolicy, "_back_off", lambda _, __, pause: pauses.append(pause))
    server.script = lambda number, vector: (503, "busy")
    begin(tmp_path / "a", server.url)
    resume(tmp_path / "a")

    assert len(pauses) == len(set(pauses)) == 14
    assert all(shorter < longer for shorter, longer in pairwise(pauses[:7]))


def test_the_key_is_written_nowhere_though_the_server_echoes_it(tmp_path, server):
    echoes = [(500, f"bad id {KEY}"), json.dumps(KEY), (422, "x" * 70 + KEY)]
    server.script = lambda number, vector: echoes[number - 2] if 2 <= number <= 4 else None
    recorder = Recorder()
    outcome = begin(tmp_path / "a", server.url, recorder)

    assert "bad id ***" in recorder.notices[0]
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert KEY[:6].encode() not in written + repr([outcome, vars(recorder)]).encode()


def test_the_default_search_reaches_the_optimum_though_one_reply_in_eight_is_broken(tmp_path):
    faults = {"error": 1 / 32, "drop": 1 / 32, "truncate": 1 / 32, "junk": 1 / 32}
    values = {"evaluator.mock.faults": faults}
    settings = load(Settings, ROOT / "configs" / "sbx.yaml", values=values).settings
    outcome = run(settings, tmp_path / "a")

    assert outcome.failed > 0
    assert outcome.best.fitness < 1.01 * 1.3456087621e10


@pytest.mark.parametrize(
    "reply",
    [(404, "lost"), (405, "lost"), (407, "lost"), (410, "lost"), (301, "lost"), "<html>lost"],
)
def test_a_wrong_address_stops_the_run_by_the_second_try_with_its_cause(tmp_path, server, reply):
    server.script = lambda number, vector: reply
    outcome = begin(tmp_path / "a", server.url, workers=4, evaluator__daily_quota=5)

    assert (outcome.stop, outcome.queries, len(server.vectors)) == (Stop.FAILING, 2, 2)
    assert "lost" in outcome.reason
    assert "Check" in outcome.reason or "proxy" in outcome.reason


def test_the_same_reply_from_a_server_that_has_answered_is_a_passing_fault(tmp_path, server):
    server.script = lambda number, vector: (404, "lost") if 3 <= number <= 5 else None
    outcome = begin(tmp_path / "a", server.url)
    assert (outcome.stop, outcome.failed) == (Stop.BUDGET, 3)


def test_a_refusal_in_other_words_is_not_repeated(tmp_path, server):
    server.script = lambda number, vector: "Too many calls. You have been reported."
    assert (begin(tmp_path / "a", server.url).stop, len(server.vectors)) == (Stop.REFUSED, 1)


def test_https_to_a_plain_port_is_tried_once_and_free(tmp_path, server):
    recorder = Recorder()
    outcome = begin(tmp_path / "a", server.url.replace("http", "https"), recorder)

    assert (outcome.queries, outcome.quota_left, len(recorder.notices)) == (0, 200, 1)
    assert "Try http://" in outcome.reason


@pytest.mark.parametrize(("status", "asked"), [(400, 2), (413, 1), (414, 1), (422, 1)])
def test_a_later_run_asks_again_only_after_a_400(tmp_path, server, status, asked):
    server.script = lambda number, vector: (status, "no") if number == 3 else None
    for name in "ab":
        begin(tmp_path / name, server.url, budget=6)
    assert server.vectors.count(server.vectors[2]) == asked


def test_the_default_preset_leaves_a_query_to_submit():
    settings = load(Settings, ROOT / "configs" / "sbx.yaml").settings
    assert settings.budget < settings.evaluator.daily_quota
