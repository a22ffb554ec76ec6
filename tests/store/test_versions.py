"""Files of every released format, rebuilt from frozen dumps, still open and go on."""

import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from ga_vector import open_run
from ga_vector.core.stop import Stop
from ga_vector.results.saved import SavedRun
from ga_vector.views.export import write_export
from ga_vector.views.report.page import render
from tests.support.dumps import thaw
from tests.support.runs import START, begin, resume, truth


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_is_reported_exported_and_submitted(tmp_path, server, cli, version):
    thaw(version, tmp_path, server.url)
    saved = SavedRun.open(tmp_path / "run")
    assert "Fitness against" in render([saved])
    assert write_export(saved, tmp_path / "out")

    assert cli(f"submit {tmp_path / 'run'}")[0] == 0
    assert server.paths[-1] == "/submit"
    assert server.vectors[-1] == tuple(saved.trials.candidates[saved.best])


def test_a_version_1_journal_is_read_and_resumed(tmp_path, server):
    thaw(1, tmp_path, server.url)  # which had one reply of 503 and one of 422
    saved = SavedRun.open(tmp_path / "run")
    answered = np.isfinite(saved.trials.errors[:, 0])
    candidates = saved.trials.candidates[answered]
    assert (saved.stop, saved.totals.queries, saved.totals.failed) == (Stop.BUDGET, 7, 2)
    assert (saved.totals.reused, len(candidates)) == (2, 6)
    assert saved.trials.errors[answered].tolist() == list(map(truth, candidates))

    outcome = resume(tmp_path / "run", budget=30)

    assert outcome.queries == 7 + len(server.vectors) > 7
    asked_again = [vector for vector in server.vectors if vector in set(map(tuple, candidates))]
    assert asked_again == [server.vectors[0]] == [tuple(saved.trials.candidates[saved.best])]
    assert outcome.best.fitness < saved.totals.fitness


@pytest.mark.parametrize(("goal", "stored"), [("maximise", "30.59"), ("maximize", "-30.59")])
def test_the_status_of_a_version_1_journal_has_the_right_sign(tmp_path, cli, goal, stored):
    thaw(1, tmp_path, "http://127.0.0.1:1")
    with closing(sqlite3.connect(tmp_path / "run/journal.sqlite")) as journal, journal:
        update = "UPDATE facts SET json = replace(replace(json, 'minimise', ?), '30.59', ?)"
        journal.execute(update, [goal, stored])
    assert re.search(r"^best +30\.59", cli(f"status {tmp_path / 'run'}")[1], re.MULTILINE)


def test_a_version_1_ledger_still_saves_queries(tmp_path, server):
    thaw(1, tmp_path, server.url)
    paid = SavedRun.open(tmp_path / "run").trials.candidates[:2].tolist()
    outcome = begin(tmp_path / "new", server.url, budget=1, space__start=paid)

    assert (outcome.reused, server.vectors) == (2, [tuple(START)])


def test_a_version_2_journal_is_read_and_resumed(tmp_path, server):
    thaw(2, tmp_path, server.url)  # which had a 503, a 422, a glitch, and a change of seed
    run = open_run(tmp_path / "run")
    assert (run.stop, run.queries) == (Stop.BUDGET, 17)
    assert set(run.states) == {"answered", "failed", "wrong"}
    assert {"check", "suspect", "control"} < set(run.origins)
    assert run.best.fitness == sum(truth(run.best.candidate))

    outcome = resume(tmp_path / "run", budget=30)
    assert (outcome.queries, outcome.quota_left) == (17 + len(server.vectors), 200 - 30)
    assert outcome.best.fitness < run.best.fitness


def test_a_version_2_ledger_still_saves_queries(tmp_path, server, monkeypatch):
    thaw(2, tmp_path / "old", server.url)
    monkeypatch.setenv("GA_VECTOR_HOME", str(tmp_path / "old"))
    outcome = begin(tmp_path / "new", server.url, budget=1)

    assert (outcome.reused, outcome.quota_left, server.vectors) == (4, 200 - 18, [tuple(START)])
    assert outcome.best.fitness == sum(truth(outcome.best.candidate))
