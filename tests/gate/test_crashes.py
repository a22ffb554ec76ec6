"""Real processes: killed, interrupted, and side by side."""

import json
import os
import pty
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from functools import partial

import pytest

from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.gate.retry import GRACE_SECONDS
from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import Faults, MockSettings
from ga_vector.results.saved import SavedRun
from ga_vector.store.folders import JOURNAL, LEDGER
from tests.support.fitness import wait_until
from tests.support.runs import (
    ROOT,
    begin,
    checks,
    config_file,
    finish,
    new_user,
    proposed,
    resume,
    same_best,
    spawn,
)


def launch(runs, name, config, *arguments, **options):
    return spawn(
        "--config", config, "--runs", runs, "--name", name, "--json", *arguments, **options
    )


def default_signals():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests themselves may run under nohup


def stall_from(server, first):
    """Hold every reply from this one on, until the event is set."""
    release = threading.Event()
    server.script = lambda number, vector: (number >= first and release.wait(120) and None) or None
    return release


@pytest.mark.parametrize("workers", [1, 3])
def test_a_kill_repeats_only_the_requests_in_flight(tmp_path, server, monkeypatch, workers):
    whole = begin(tmp_path / "whole" / "a", server.url)
    unbroken = set(server.vectors)
    server.vectors.clear()
    new_user(monkeypatch, tmp_path)
    release = stall_from(server, 7)
    process = launch(tmp_path, "a", config_file(tmp_path, server.url, workers=workers))
    wait_until(lambda: len(server.vectors) == 6 + workers)

    with pytest.raises(InputError, match="running in another process"):
        resume(tmp_path / "a")
    assert SavedRun.open(tmp_path / "a").totals.queries == 6 + workers
    process.kill()
    finish(process)
    release.set()
    outcome = resume(tmp_path / "a", budget=20 + workers + 1)  # and the check on resume

    assert (outcome.queries, outcome.failed) == (len(server.vectors), workers)
    assert outcome.quota_left == 200 - len(server.vectors)
    assert set(server.vectors) == unbroken
    assert same_best(outcome, whole)
    assert f"includes {workers} lost in flight" in outcome.reason
    assert not list(tmp_path.rglob(".ledger*"))


def test_a_run_killed_just_after_an_answer_goes_on_elsewhere_without_its_ledger(
    tmp_path, server, monkeypatch
):
    dies_on_seeing_it = f"""
import os, pathlib
from tests.support.runs import Observer, begin
class Fatal(Observer):
    def update(self, progress):
        if len(progress.trend) == 7:
            os.kill(os.getpid(), 9)
begin(pathlib.Path({str(tmp_path / "here" / "a")!r}), {server.url!r}, Fatal())
"""
    subprocess.run([sys.executable, "-c", dies_on_seeing_it], cwd=ROOT, check=False)
    assert len(server.vectors) == 7
    shutil.copytree(tmp_path / "here" / "a", tmp_path / "there" / "a")
    new_user(monkeypatch, tmp_path / "there")
    outcome = resume(tmp_path / "there" / "a")

    assert (outcome.queries, outcome.failed, outcome.quota_left) == (20, 0, 180)
    assert (len(set(server.vectors)), checks(tmp_path / "there" / "a")) == (18, 2)
    assert {path.name for path in (tmp_path / "there").rglob("*.sqlite*")} == {JOURNAL, LEDGER}


def test_an_answer_that_reached_only_the_ledger_is_not_paid_for_again(tmp_path, server):
    begin(tmp_path / "a", server.url, evaluator__daily_quota=7)
    with closing(sqlite3.connect(tmp_path / "a" / "journal.sqlite")) as journal, journal:
        journal.execute("DELETE FROM trials WHERE id = 6")
        journal.execute("UPDATE requests SET fate = NULL WHERE trial = 6")

    outcome = resume(tmp_path / "a", budget=10, evaluator__daily_quota=10)

    assert (outcome.queries, outcome.failed, outcome.reused) == (10, 0, 0)
    assert len(server.vectors) - checks(tmp_path / "a") == len(set(server.vectors)) == 8
    assert proposed(tmp_path / "a") == list(dict.fromkeys(server.vectors))
    assert State.REUSED not in SavedRun.open(tmp_path / "a").trials.states


def test_sigterm_in_a_reply_that_never_comes(tmp_path, server):
    release = stall_from(server, 4)
    process = launch(tmp_path, "a", config_file(tmp_path, server.url, evaluator__timeout=1))
    wait_until(lambda: len(server.vectors) == 4)
    process.terminate()
    status, out, _ = finish(process)
    release.set()

    assert (status, json.loads(out)["stop"], len(server.vectors)) == (130, "interrupted", 4)
    assert (SavedRun.open(tmp_path / "a").trials.states == State.ANSWERED).sum() == 3


def test_ctrl_c_keeps_a_reply_that_is_just_arriving(tmp_path, server):
    server.script = lambda number, vector: (
        os.kill(os.getpid(), signal.SIGINT) if number == 4 else None
    )
    handler = signal.getsignal(signal.SIGINT)
    outcome = begin(tmp_path / "a", server.url)

    assert (outcome.stop, len(server.vectors)) == (Stop.INTERRUPTED, 4)
    assert (SavedRun.open(tmp_path / "a").trials.states == State.ANSWERED).sum() == 4
    assert signal.getsignal(signal.SIGINT) is handler


def read_until(process, words):
    assert any(words in line for line in process.stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_waits_for_a_slow_reply_that_is_paid_for(tmp_path, server, number):
    release = stall_from(server, 4)
    process = launch(tmp_path, "a", config_file(tmp_path, server.url), preexec_fn=default_signals)
    wait_until(lambda: len(server.vectors) == 4)
    process.send_signal(number)
    read_until(process, "Ctrl-C again")
    time.sleep(GRACE_SECONDS * (number == signal.SIGINT))
    release.set()

    assert (finish(process)[0], len(server.vectors)) == (130, 4)
    assert proposed(tmp_path / "a") == server.vectors


def test_a_second_ctrl_c_gives_the_reply_up_and_a_resume_asks_again(tmp_path, server):
    release = stall_from(server, 4)
    process = launch(tmp_path, "a", config_file(tmp_path, server.url))
    wait_until(lambda: len(server.vectors) == 4)
    process.send_signal(signal.SIGINT)
    read_until(process, "Ctrl-C again")
    process.send_signal(signal.SIGINT)

    assert (finish(process)[0], len(proposed(tmp_path / "a"))) == (130, 3)
    release.set()
    assert resume(tmp_path / "a").failed == 1
    assert server.vectors.count(server.vectors[3]) >= 2


def test_a_closed_terminal_loses_no_answer(tmp_path, server):
    release, (screen, terminal) = stall_from(server, 4), pty.openpty()
    options = {"stdout": terminal, "stderr": terminal, "preexec_fn": default_signals}
    config = config_file(tmp_path, server.url)
    process = launch(tmp_path, "a", config, environment={"TERM": "xterm"}, **options)
    os.close(terminal)
    while len(server.vectors) < 4:
        os.read(screen, 4096)
    os.close(screen)
    process.send_signal(signal.SIGHUP)
    release.set()
    finish(process)

    assert proposed(tmp_path / "a") == server.vectors
    assert SavedRun.open(tmp_path / "a").stop is Stop.INTERRUPTED


def test_under_nohup_a_hang_up_is_ignored(tmp_path, server):
    release = stall_from(server, 4)
    ignoring = partial(signal.signal, signal.SIGHUP, signal.SIG_IGN)
    process = launch(tmp_path, "a", config_file(tmp_path, server.url), preexec_fn=ignoring)
    wait_until(lambda: len(server.vectors) == 4)
    process.send_signal(signal.SIGHUP)
    release.set()
    assert (finish(process)[0], len(server.vectors)) == (0, 20)


def test_ctrl_c_in_an_hours_retry_after_restores_the_terminal(tmp_path):
    screen, terminal = pty.openpty()
    shown = b""
    with MockServer(MockSettings(faults=Faults(throttle=1, retry_after=3600))) as mock:
        config = config_file(tmp_path, mock.url, space__start=[0] * 11)
        process = launch(tmp_path, "a", config, stderr=terminal, environment={"TERM": "xterm"})
        os.close(terminal)
        while b"429" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)

        assert (finish(process)[0], len(mock.requests)) == (130, 1)
    hide_cursor, show_cursor = b"\x1b[?25l", b"\x1b[?25h"
    assert shown.rindex(show_cursor) > shown.rindex(hide_cursor)


def test_four_processes_never_exceed_one_quota(tmp_path, server):
    config = config_file(tmp_path, server.url, budget=30, workers=2, evaluator__daily_quota=40)
    release = stall_from(server, 1)
    processes = [
        launch(tmp_path, seed, config, "--set", f"space.start=[{seed}, 1, 1]") for seed in "1234"
    ]
    wait_until(lambda: len(server.vectors) == 4)
    release.set()
    results = [finish(process) for process in processes]

    assert sum(json.loads(out)["queries"] for _, out, _ in results) == len(server.vectors) == 40
    assert {status for status, _, _ in results} <= {0, 3}


def test_two_processes_that_want_one_vector_pay_once_whatever_their_hash_seed(
    tmp_path, server, home
):
    release = threading.Event()
    server.script = lambda number, vector: release.wait(120) and "[1, 1]"
    config = config_file(
        tmp_path, server.url, budget=99, search__guide="auto", evaluator__daily_quota=12
    )
    processes = [launch(tmp_path, n, config, environment={"PYTHONHASHSEED": n}) for n in "12"]
    wait_until(lambda: len(list(home.glob(".ledger*"))) == 2)
    release.set()
    list(map(finish, processes))

    assert len(server.vectors) == len(set(server.vectors)) == 12
    for name in "12":
        assert (
            list(map(tuple, SavedRun.open(tmp_path / name).trials.candidates[:12]))
            == server.vectors
        )
