"""Where runs live, and which process holds one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from ga_vector.core.errors import InputError
from ga_vector.store.database import SUFFIXES

HOME_VARIABLE = "GA_VECTOR_HOME"
JOURNAL = "journal.sqlite"
LEDGER = "ledger.sqlite"
MOCK_LEDGER = "mock-ledger.sqlite"
DRAFT = "draft.sqlite"
LOCK = "lock"
# Long enough to outlast a look by `is_held`; and to outlast many commands, if none is suspended.
GLANCE_SECONDS, TURN_SECONDS = 0.2, 300


def new_folder(runs: Path, name: str | None = None) -> Path:
    """The folder for a new run: the named one, or a dated one that no other process will get."""
    if name is not None:
        if name != Path(name).name or name[:1] in "." or name.startswith(LEDGER):
            raise InputError(f"{name!r} cannot name a run. Give a plain name, such as first-try.")
        return runs / name
    dated = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    with writing_in(runs):
        runs.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            folder = runs / (dated if number == 1 else f"{dated}-{number}")
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            break
    return folder


def users_ledger() -> Path:
    """The one ledger of all this user's runs, wherever they live."""
    home = os.environ.get(HOME_VARIABLE) or user_data_path("ga-vector", appauthor=False)
    return Path(home).expanduser().absolute() / LEDGER


def ledger_path(folder: Path, is_mock: bool) -> Path:
    """A mock lives only for its run, and so does its ledger."""
    return folder / MOCK_LEDGER if is_mock else users_ledger()


@contextmanager
def hold(folder: Path, patient: bool = False) -> Iterator[None]:
    """Keep other processes from writing to a run. The system lets go if this one is killed.

    `patient` waits its turn, for a run that each process holds only briefly.
    """
    lock = FileLock(folder / LOCK, thread_local=False)
    with writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=TURN_SECONDS if patient else GLANCE_SECONDS)
        except Timeout:
            raise InputError(
                f"{folder} is running in another process. Wait for it, or stop it."
            ) from None
    try:
        yield
    finally:
        lock.release()
        if not (folder / JOURNAL).exists():
            (folder / LOCK).unlink(missing_ok=True)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def discard(folder: Path) -> None:
    """Remove the journal of a run that never began."""
    for name in DRAFT, JOURNAL, MOCK_LEDGER:
        for suffix in SUFFIXES:
            (folder / f"{name}{suffix}").unlink(missing_ok=True)


def remove_run(folder: Path) -> None:
    """Remove a run that holds nothing of value, unless another process has it."""
    with hold(folder):
        discard(folder)
    remove_if_empty(folder)


def is_held(lock: Path) -> bool:
    """Whether a living process holds a lock file."""
    if not lock.exists():
        return False
    try:
        with FileLock(lock, timeout=0):
            return False
    except OSError as error:  # in a read-only copy, the lock cannot even be tried
        return isinstance(error, Timeout)


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {str(error.strerror).lower()}.") from None
