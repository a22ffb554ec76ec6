import multiprocessing
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest

from ga_vector.core.errors import InputError
from ga_vector.store import database as module
from ga_vector.store.database import Database, Format
from ga_vector.store.disks import is_local

FORM = Format("list", b"test", [["CREATE TABLE items (item)"]])


def add(database, item):
    with database.transaction():
        database.run("INSERT INTO items VALUES (?)", item)


def items(path):
    with Database.read(path, FORM) as database:
        return [item for (item,) in database.run("SELECT item FROM items")]


def mount(monkeypatch, kinds):
    mounts = [SimpleNamespace(mountpoint=str(place), fstype=kind) for place, kind in kinds.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)


def test_the_innermost_mount_decides_whether_a_disk_is_local(tmp_path, monkeypatch):
    mount(monkeypatch, {"/": "ext4", tmp_path / "far": "nfs4", tmp_path / "far/near": "xfs"})
    (tmp_path / "link").symlink_to(tmp_path / "far")

    names = "far/a", "link/a", "far/near/a", "farther/a"
    assert [is_local(tmp_path / name) for name in names] == [False, False, True, True]


@pytest.mark.parametrize(("kind", "mode", "level"), [("ext4", "wal", 1), ("cifs", "persist", 2)])
def test_only_a_local_disk_gets_a_log_or_skips_a_sync(tmp_path, monkeypatch, kind, mode, level):
    mount(monkeypatch, {"/": kind})
    with Database.write(tmp_path / "list", FORM, create=True) as database:
        with database.unsynced():
            assert database.value("PRAGMA synchronous") == level
            database.run("INSERT INTO items VALUES (1)")
        assert items(tmp_path / "list") == [1]
        assert database.value("PRAGMA synchronous") == 2
        assert database.value("PRAGMA journal_mode") == mode

    assert list(tmp_path.iterdir()) == [tmp_path / "list"]
    assert (tmp_path / "list").read_bytes()[18:20] == b"\1\1"  # the header's mark for no log


def test_the_file_alone_soon_holds_every_commit(tmp_path, monkeypatch):
    with Database.write(tmp_path / "list", FORM, create=True) as database:
        add(database, 1)
        monkeypatch.setattr(module, "FOLD_SECONDS", 0)
        database.fold_if_due()
        shutil.copy(tmp_path / "list", tmp_path / "a copy?#%")

    assert items(tmp_path / "a copy?#%") == [1]


@pytest.mark.parametrize("tidied", [False, True])
def test_a_killed_writers_file_is_read_in_a_read_only_folder(tidied):
    with tempfile.TemporaryDirectory() as name:  # which, unlike pytest's, another user may enter
        path = Path(name, "list")
        killed = f"""
import os, pathlib
from ga_vector.store.database import Database, Format
with Database.write(pathlib.Path({str(path)!r}), {FORM!r}, create=True) as database:
    with database.unsynced():
        database.run("INSERT INTO items VALUES (1)")
    os._exit(1)
"""
        subprocess.run([sys.executable, "-c", killed], check=False)
        if tidied:
            assert items(path) == [1]
        for each in *path.parent.iterdir(), path.parent:
            each.chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)  # permissions do not stop root
        try:
            assert items(path) == [1]
        finally:
            os.seteuid(user)


def come_and_go(path, first):
    module.FOLD_SECONDS = 0.001
    for start in range(first, first + 50, 5):
        with Database.write(path, FORM, create=True) as database:
            for item in range(start, start + 5):
                add(database, item)
        items(path)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_writers_that_open_fold_and_close_at_once_lose_nothing(tmp_path):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.starmap(come_and_go, [(tmp_path / "list", 50 * each) for each in range(4)])

    assert sorted(items(tmp_path / "list")) == list(range(200))


def test_a_commit_asks_macos_to_reach_the_drive(tmp_path):
    with Database.write(tmp_path / "list", FORM, create=True) as database:
        assert database.value("PRAGMA fullfsync") == 1


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"C:\my runs\a#1", "file:///C:/my%20runs/a%231"),
        (r"\\host\share\a", "file:////host/share/a"),
    ],
)
def test_a_windows_path_becomes_an_address_with_no_host(path, address):
    assert module.uri(PureWindowsPath(path)) == address


def test_sqlite_takes_the_address_of_a_share_for_a_path(tmp_path):
    share = PureWindowsPath(f"/{tmp_path}/list")
    assert share.as_uri().startswith(f"file://{tmp_path.parts[1]}/")
    sqlite3.connect(module.uri(share), uri=True).close()
    assert (tmp_path / "list").exists()


def test_a_migration_is_whole_or_nothing_and_a_reader_changes_no_file(tmp_path):
    path, (first,) = tmp_path / "list", FORM.versions
    with Database.write(path, FORM, create=True) as database:
        add(database, 1)
    before = path.read_bytes()
    doubling = ["UPDATE items SET item = 2 * item"]
    later, broken = (replace(FORM, versions=[first, doubling + more]) for more in ([], ["oops"]))

    with Database.read(path, later) as database:
        assert database.value("SELECT item FROM items") == 2
    with pytest.raises(InputError), Database.write(path, broken):
        pass
    assert path.read_bytes() == before
    for _ in range(2):
        with Database.write(path, later) as database:
            assert database.value("SELECT item FROM items") == 2
