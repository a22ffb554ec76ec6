import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from ga_vector.core.batch import Batch, Findings, Hints, Origin
from ga_vector.core.errors import InputError
from ga_vector.core.objective import Objective
from ga_vector.core.trials import State
from ga_vector.store.database import Database
from ga_vector.store.folders import new_folder
from ga_vector.store.journal import Journal

VALUE = Objective(("value",), (1,))


@pytest.fixture
def folder(tmp_path):
    with Journal.create(tmp_path / "run", {"seed": 1}, ["value"]) as journal:
        journal.load(VALUE)
        journal.add(Batch.of("seeding", np.eye(100), Origin.SEED))
        journal.settle([0, 1], State.ANSWERED, np.array([[1.0], [2.0]]))
        journal.commit()
    return tmp_path / "run"


@pytest.mark.parametrize("dtype", ["f8", "u1", "u2", "i4", ">i8"])
def test_every_fact_comes_back_bit_for_bit(tmp_path, dtype):
    rng = np.random.default_rng(1)
    genes, crossed = (100 * rng.random((2, 3, 20_000))).astype(dtype)
    origins = [Origin.MODEL, Origin.OFFSPRING, Origin.PROBE]
    state = {"scales": np.array([[np.nan, 5e-324]]), "count": np.array(3.0)}
    parents, predicted = np.array([[0, -1], [1, 0], [0, 0]]), np.array([[np.inf, np.nan]] * 3)
    batch = Batch("naïve", genes, origins, parents, crossed, predicted, np.array([1, 0]))
    findings = Findings(np.array([np.nan, 2]), np.ones(2), 4, np.array([1.0, 2]), 0.5, 0.1)
    objective = Objective(("a", "b"), (1, 1))
    hints = Hints(rng.random((4, 3)), rng.random((4, 2)))
    with Journal.create(tmp_path, {}, ["a", "b"]) as journal:
        journal.keep_hints(hints)
        journal.load(objective)
        journal.add(Batch.of("first", genes[:2], Origin.START))
        journal.add(replace(batch, state=state, findings=findings))
        journal.settle([4], State.REUSED, np.array([[1e-300, -1e300]]))
        journal.settle([2], State.FAILED)
        journal.commit()

    with Journal.read(tmp_path) as journal:
        trials = journal.load(objective)
        np.testing.assert_equal(vars(journal.hints), vars(hints))
    np.testing.assert_equal(vars(trials.batches[1]), vars(batch))
    assert trials.batches[1].candidates.dtype == dtype
    np.testing.assert_equal(trials.errors, [[np.nan] * 2] * 4 + [[1e-300, -1e300]])
    np.testing.assert_equal((trials.state, vars(trials.findings)), (state, vars(findings)))
    assert (trials.pending, trials.order.tolist()) == ([0, 1, 3], [4, 2])


def later_format(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def foreign_database(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE trials (id)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "whole copy"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "whole copy"),
        (lambda path: path.write_bytes(b""), "not a ga-vector journal"),
        (lambda path: path.write_text("train,validation\n" * 99), "not a database"),
        (foreign_database, "not a ga-vector journal"),
        (later_format, "Upgrade"),
    ],
)
@pytest.mark.parametrize("opener", [Journal.read, Journal.resume])
def test_a_bad_journal_is_named_and_left_alone(folder, spoil, message, opener):
    path = folder / "journal.sqlite"
    spoil(path)
    before = path.read_bytes()

    with pytest.raises(InputError, match=message) as error, opener(folder) as journal:
        journal.load(VALUE)

    assert str(path) in str(error.value)
    assert path.read_bytes() == before


def test_a_read_only_copy_of_a_run_killed_in_mid_commit_opens(folder, monkeypatch):
    half_commit = f"""
import os, sqlite3
journal = sqlite3.connect({str(folder / "journal.sqlite")!r})
journal.execute("PRAGMA cache_size = 1")
journal.execute("DELETE FROM trials")
journal.execute("UPDATE batches SET candidates = zeroblob(900000)")
os._exit(1)
"""
    subprocess.run([sys.executable, "-c", half_commit], check=False)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    connect = sqlite3.connect

    def protected(address, **options):  # permissions would not stop root
        read_only = folder.as_uri() in address
        return connect(address.replace("mode=rw", "mode=ro") if read_only else address, **options)

    monkeypatch.setattr(sqlite3, "connect", protected)
    with Journal.read(folder) as journal:
        assert journal.load(VALUE).errors[:2].tolist() == [[1], [2]]
    assert before[folder / "journal.sqlite-journal"]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_full_disk_is_a_clear_error_that_keeps_the_last_commit(folder, monkeypatch):
    prepare = Database._prepare

    def cramped(database, create):
        prepare(database, create)
        database.run("PRAGMA max_page_count = 1")
        database.commit()

    monkeypatch.setattr(Database, "_prepare", cramped)
    with Journal.resume(folder) as journal:
        journal.load(VALUE)
        with pytest.raises(InputError, match="disk is full"):
            journal.add(Batch.of("more", np.eye(100), Origin.SEED))

    with Journal.read(folder) as journal:
        assert len(journal.load(VALUE).batches) == 1


def test_an_existing_run_is_never_replaced(folder):
    with pytest.raises(InputError, match="already holds"), Journal.create(folder, {}, ["value"]):
        pass
    with Journal.read(folder) as journal:
        assert journal.fact("settings") == {"seed": 1}


def test_dated_folders_differ_and_names_stay_inside_the_runs_folder(tmp_path):
    assert len({new_folder(tmp_path) for _ in range(3)}) == 3
    for name in "", "..", "../a", "/a", "ledger.sqlite":
        with pytest.raises(InputError, match="cannot name a run"):
            new_folder(tmp_path, name)
