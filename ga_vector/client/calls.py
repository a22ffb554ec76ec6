"""The three calls, and the run that each key has in each process."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock

from numpy.typing import ArrayLike

from ga_vector.client.script import PROBLEM, ScriptRun
from ga_vector.core.errors import InputError
from ga_vector.store.records import Purpose

_lock = Lock()
# By key and process, since a forked child must not write through its parent's connections.
_scripts: dict[tuple[str, int], ScriptRun] = {}


def get_errors(id: str, vector: ArrayLike) -> list[float]:
    """`[train, validation]`. A vector that any run has paid for is free."""
    with _script_of(id) as script:
        return script.errors(script.checked(vector))


def submit(id: str, vector: ArrayLike) -> str:
    """Hand in a vector, and return the server's receipt. It costs a query."""
    with _script_of(id) as script:
        request = partial(script.server.submit, script.checked(vector))
        return script.open_gate().request(Purpose.SUBMIT, request)


def get_overfit_vector(id: str) -> list[float]:
    """The server's start vector. Only a script's first call costs a query."""
    with _script_of(id) as script:
        script.start = script.start or script.open_gate().request(
            Purpose.START, script.server.start
        )
        return script.start.copy()


@contextmanager
def _script_of(key: str) -> Iterator[ScriptRun]:
    with _lock:
        owner = key, os.getpid()
        if owner not in _scripts:
            _scripts[owner] = ScriptRun(_project(), key)
        with _scripts[owner].guarded():
            yield _scripts[owner]


@atexit.register
def _close() -> None:
    for owner in [owner for owner in _scripts if owner[1] == os.getpid()]:
        _scripts.pop(owner).close()


def _before_fork() -> None:
    """A child that inherits an open ledger would take its parent's locks for its own."""
    _lock.acquire()
    for script in _scripts.values():
        script.close_gate()


if sys.platform != "win32":
    os.register_at_fork(
        before=_before_fork, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def _project() -> Path:
    """The folder with config/ in it: the script's, the working folder, or that of client.py."""
    files = [getattr(sys.modules.get(name), "__file__", None) for name in ("__main__", "client")]
    script, client = (Path(file or "-").absolute().parent for file in files)
    for folder in script, Path.cwd(), client:
        if (folder / PROBLEM).is_file():
            return folder
    raise InputError(f"There is no {PROBLEM} in {script}. Write one: ga-vector init {script}")
