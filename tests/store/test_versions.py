"""Files of every released format, rebuilt from frozen dumps, still open and go on."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from ga_vector.core.stop import Stop
from ga_vector.results.saved import SavedRun
from tests.support.runs import KEY, START, begin, error_server, resume, truth

DUMPED_URL = "http://127.0.0.1:1"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The dumped run, in `tmp_path / "run"`, had one reply of 503 and one of 422."""
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    (tmp_path / "run").mkdir()
    with error_server() as server:
        for path in tmp_path / "run" / "journal.sqlite", tmp_path / "ledger.sqlite":
            dump = (Path(__file__).parent / "version-1" / f"{path.stem}.sql").read_text()
            with closing(sqlite3.connect(path)) as database:
                database.executescript(dump.replace(DUMPED_URL, server.url))
        yield server


def test_a_version_1_journal_is_read_and_resumed(tmp_path, server):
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


def test_a_version_1_ledger_still_saves_queries(tmp_path, server):
    paid = SavedRun.open(tmp_path / "run").trials.candidates[:2].tolist()
    outcome = begin(tmp_path / "new", server.url, budget=1, space__start=paid)

    assert (outcome.reused, server.vectors) == (2, [tuple(START)])
