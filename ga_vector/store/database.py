"""A versioned SQLite file whose commits survive a crash, and whose faults are clear errors."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ga_vector.errors import InputError

BUSY_SECONDS = 120
Row = tuple[Any, ...]


class StoreError(InputError):
    """A journal or ledger cannot be used. It is left as it was at its last commit."""


@dataclass(frozen=True)
class Format:
    name: str
    signature: bytes
    """Four bytes that mark a file as ours."""
    version: int
    schema: Sequence[str]


class Database:
    """Statements join one transaction, which lasts until `commit`. Closing discards it."""

    def __init__(self, path: Path, form: Format, *, writing: bool, create: bool = False) -> None:
        self.path = path
        self._form = form
        self._writing = writing
        with self._explained():
            # Even a reader asks to write, so that it can undo a killed writer's half commit.
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}",
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        try:
            self._prepare(create)
        except BaseException:
            self._connection.close()
            raise

    def run(self, statement: str, *values: object) -> list[Row]:
        with self._explained():
            return self._joined().execute(statement, values).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def insert(self, statement: str, *values: object) -> int:
        """The new row's id."""
        with self._explained():
            return self._joined().execute(statement, values).lastrowid or 0

    def run_for_each(self, statement: str, rows: Iterable[Row]) -> None:
        with self._explained():
            self._joined().executemany(statement, rows)

    def commit(self) -> None:
        with self._explained():
            self._connection.commit()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._connection:
            yield

    def close(self) -> None:
        if self._writing:
            with suppress(sqlite3.Error):
                self._connection.rollback()
                self._connection.execute("PRAGMA journal_mode = DELETE")  # tidies its side file
        self._connection.close()

    def _joined(self) -> sqlite3.Connection:
        if not self._connection.in_transaction:
            self._connection.execute("BEGIN IMMEDIATE" if self._writing else "BEGIN")
        return self._connection

    def _prepare(self, create: bool) -> None:
        form, signature = self._form, int.from_bytes(self._form.signature)
        with self.transaction():
            self._connection.execute("PRAGMA synchronous = FULL")
            self._connection.execute("PRAGMA cache_spill = OFF")  # which would lock readers out
            promised = self.value("PRAGMA page_count") * self.value("PRAGMA page_size")
            size = self.path.stat().st_size
            if create and not size:
                for statement in form.schema:
                    self.run(statement)
                self.run(f"PRAGMA application_id = {signature}")
                self.run(f"PRAGMA user_version = {form.version}")
            elif self.value("PRAGMA application_id") != signature:
                raise StoreError(f"{self.path} is not a ga-vector {form.name}.")
            elif (version := self.value("PRAGMA user_version")) > form.version:
                raise StoreError(
                    f"{self.path} has format {version}, and this release reads up to "
                    f"{form.version}. Upgrade ga-vector."
                )
            elif size < promised:
                raise StoreError(f"{self.path} is cut short. Restore it from a whole copy.")
        # Not WAL, which fails on network drives and loses answers when the file is copied.
        with self._explained():
            self._connection.execute("PRAGMA journal_mode = PERSIST")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            damaged = not isinstance(error, sqlite3.OperationalError)
            advice = (
                "Restore it from a whole copy."
                if damaged
                else "Check that its folder can be written to, and that the disk has room."
            )
            raise StoreError(
                f"Cannot use the {self._form.name} {self.path}: {error}. {advice}"
            ) from error
