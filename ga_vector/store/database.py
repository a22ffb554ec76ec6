"""A versioned SQLite file whose commits survive a crash, and whose faults are clear errors.

At rest it is one plain file. While it is written on a local disk it has a write-ahead log, which
makes a commit one disk sync instead of five.
"""

import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from tokenize import TokenError
from typing import Any

import numpy as np

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.store.disks import is_local

BUSY_SECONDS = 120
FOLD_SECONDS = 1.0
SUFFIXES = "", "-journal", "-wal", "-shm"
"""Of a database's own file, and of those that SQLite keeps beside it."""
# What Python and numpy raise for a value that is not what was stored.
DAMAGE = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
)
Row = tuple[Any, ...]


class StoreError(InputError):
    """A journal or ledger cannot be used. It is left as it was at its last commit."""


@dataclass(frozen=True)
class Format:
    name: str
    signature: bytes
    """Four bytes that mark a file as ours."""
    versions: Sequence[Sequence[str]]
    """For each version from 1, the statements that lead to it from the one before."""


class Database:
    """Statements join one transaction, which lasts until `commit`. Closing discards it."""

    def __init__(self, path: Path, form: Format, *, writing: bool, create: bool = False) -> None:
        self.path = path
        self._form = form
        self._writing = writing
        self._has_log = False
        self._folded_at, self._folded_changes = time.monotonic(), 0
        with self._explained():
            # Even a reader asks to write, so that it can undo a killed writer's half commit.
            self._connection = sqlite3.connect(
                f"{uri(path.absolute())}?mode={'rwc' if create else 'rw'}",
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        file = self._connection
        try:
            self._prepare(create)
            if self._connection is not file:
                file.close()
        except BaseException:
            file.close()
            raise

    @classmethod
    @contextmanager
    def write(cls, path: Path, form: Format, *, create: bool = False) -> Iterator["Database"]:
        """For many commits."""
        with closing(cls(path, form, writing=True, create=create)) as database:
            database._choose_journal_mode()
            yield database

    @classmethod
    @contextmanager
    def read(cls, path: Path, form: Format) -> Iterator["Database"]:
        """One consistent view. It can hold up a writer, so leave it promptly."""
        with ExitStack() as stack:
            try:
                database = cls(path, form, writing=False)
            except StoreError as error:
                if _code(error.__cause__) not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                    raise
                # Its writer was killed, and SQLite can tidy up only in a writable copy.
                copy = Path(stack.enter_context(TemporaryDirectory()), path.name)
                for suffix in SUFFIXES:
                    with suppress(OSError):
                        shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
                if not copy.exists():
                    raise
                database = cls(copy, form, writing=False)
            yield stack.enter_context(closing(database))

    def run(self, statement: str, *values: object) -> list[Row]:
        with self._explained():
            return self._joined().execute(statement, values).fetchall()

    def each(self, statement: str, *values: object) -> Iterator[Row]:
        """The rows one at a time, for a table that should not be in memory twice."""
        with self._explained():
            yield from self._joined().execute(statement, values)

    def array(self, row: np.dtype[Any], statement: str, *values: object) -> Genes:
        with self._explained():
            return np.fromiter(self._joined().execute(statement, values), row)

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def insert(self, statement: str, *values: object) -> int:
        """The new row's id."""
        with self._explained():
            return self._joined().execute(statement, values).lastrowid or 0

    def changes(self, statement: str, *values: object) -> bool:
        """Whether it changed any row."""
        with self._explained():
            return self._joined().execute(statement, values).rowcount > 0

    def run_for_each(self, statement: str, rows: Iterable[Row]) -> None:
        with self._explained():
            self._joined().executemany(statement, rows)

    def commit(self) -> None:
        with self._explained():
            self._connection.commit()
        self.fold_if_due()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._connection:
            yield
        self.fold_if_due()

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """A commit that outlives its process at once, and a power cut after the next commit."""
        self.stop_syncing()
        try:
            yield
        except StoreError:
            self._connection.rollback()
            raise
        finally:
            self.commit()
            self._pragma("synchronous = FULL")

    def stop_syncing(self) -> None:
        """Later commits outlive their process, but a power cut may undo the newest."""
        self.commit()
        if self._has_log:  # without one, skipping a sync could damage the file
            self._pragma("synchronous = NORMAL")

    def fold_if_due(self) -> None:
        """Copy the log into the file, which then lags it only for a moment."""
        changes, now = self._connection.total_changes, time.monotonic()
        if changes != self._folded_changes and now - self._folded_at >= FOLD_SECONDS:
            # Before SQLite 3.51.3, a checkpoint that races with another connection's commit can
            # corrupt the file. Unlike the automatic kind, a FULL one holds the write lock.
            busy, *_ = self._pragma("wal_checkpoint(FULL)")
            self._folded_at = time.monotonic()
            self._folded_changes = self._folded_changes if busy else changes

    def close(self) -> None:
        if self._writing:
            with suppress(sqlite3.Error):
                self._connection.rollback()
                # Folds the log and removes the side files, unless another process still uses them.
                self._connection.execute("PRAGMA journal_mode = DELETE")
        self._connection.close()

    def _joined(self) -> sqlite3.Connection:
        if not self._connection.in_transaction:
            self._connection.execute("BEGIN IMMEDIATE" if self._writing else "BEGIN")
        return self._connection

    def _pragma(self, setting: str) -> Row:
        with self._explained():
            return self._connection.execute(f"PRAGMA {setting}").fetchone() or ()

    def _prepare(self, create: bool) -> None:
        form, signature = self._form, int.from_bytes(self._form.signature)
        with self.transaction():
            self._pragma("synchronous = FULL")
            self._pragma("fullfsync = ON")  # or on macOS a commit stops at the drive's cache
            self._pragma("wal_autocheckpoint = 0")
            self._pragma("cache_spill = OFF")  # which would lock readers out
            promised = self.value("PRAGMA page_count") * self.value("PRAGMA page_size")
            files = self.path, Path(f"{self.path.resolve()}-wal")
            size = sum(file.stat().st_size for file in files if file.exists())
            if create and not size:
                self.run(f"PRAGMA application_id = {signature}")
            elif self.value("PRAGMA application_id") != signature:
                raise StoreError(f"{self.path} is not a ga-vector {form.name}.")
            elif (version := self.value("PRAGMA user_version")) > len(form.versions):
                raise StoreError(
                    f"{self.path} has format {version}, and this release reads up to "
                    f"{len(form.versions)}. Upgrade ga-vector."
                )
            elif size < promised:
                raise StoreError(f"{self.path} is cut short. Restore it from a whole copy.")
            self._migrate()

    def _migrate(self) -> None:
        """In one transaction. A reader leaves the file alone, and migrates a copy in memory."""
        versions = self._form.versions
        if not (steps := versions[self.value("PRAGMA user_version") :]):
            return
        if not self._writing:
            copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            self._connection.backup(copy)
            self._connection = copy
        for statement in chain.from_iterable(steps):
            self.run(statement)
        self.run(f"PRAGMA user_version = {len(versions)}")

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Around the use of stored values, in which SQLite cannot see damage."""
        try:
            yield
        except InputError:
            raise
        except DAMAGE as error:
            raise StoreError(
                f"The {self._form.name} {self.path} is damaged. Restore it from a whole copy."
            ) from error

    def _choose_journal_mode(self) -> None:
        if not is_local(self.path):  # a log needs memory that all its users share
            self._pragma("journal_mode = PERSIST")
            return
        try:
            self._has_log = self._pragma("journal_mode = WAL") == ("wal",)
        except StoreError as error:
            # Another process is opening the file too. When it starts the log, SQLite follows.
            if _code(error.__cause__) != sqlite3.SQLITE_BUSY:
                raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            damaged = not isinstance(error, sqlite3.OperationalError)
            advice = (
                "Restore it from a whole copy."
                if damaged
                else "Check that its folder can be written to, and that the disk has room."
            )
            raise StoreError(
                f"Cannot use the {self._form.name} {self.path}: {error}. {advice}"
            ) from error


def uri(path: PurePath) -> str:
    """SQLite refuses a host, so that of a Windows share goes into the path."""
    address = path.as_uri()
    return address if address.startswith("file:///") else address.replace("//", "////", 1)


def _code(error: BaseException | None) -> int:
    """SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
