"""One run's facts: its settings, its broods, their answers, and the requests that got them."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.core.facts import Brood, Hints, Memory
from ga_vector.core.stop import Stop
from ga_vector.store.arrays import FLOAT, brood_from_row, brood_to_row, from_npy, raw, to_npy
from ga_vector.store.database import Database, Format
from ga_vector.store.folders import DRAFT, JOURNAL, discard, hold
from ga_vector.store.records import Fate, Generation, Past, Purpose, State, Totals

COMMIT_SECONDS = 0.05
FORMAT = Format(
    "journal",
    b"gavJ",
    version=1,
    schema=(
        "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
        "CREATE TABLE arrays (owner TEXT, name TEXT, npy BLOB NOT NULL, PRIMARY KEY (owner, name))",
        """CREATE TABLE broods (
            generation INTEGER PRIMARY KEY, activity TEXT NOT NULL, origins TEXT NOT NULL,
            dtype TEXT NOT NULL, candidates BLOB NOT NULL, parents BLOB NOT NULL, crossed BLOB,
            predicted BLOB, population BLOB NOT NULL)""",
        """CREATE TABLE evaluations (
            number INTEGER PRIMARY KEY, state INTEGER NOT NULL, queries INTEGER NOT NULL,
            errors BLOB NOT NULL)""",
        """CREATE TABLE requests (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, purpose TEXT NOT NULL, evaluation INTEGER,
            fate TEXT, note TEXT)""",
    ),
)


class Journal:
    """Nothing is on disk until `commit`, which saves `totals` along with what it counts."""

    def __init__(self, database: Database, folder: Path) -> None:
        self.folder = folder
        self._database = database
        self._memory: Memory | None = None
        self._committed = time.monotonic()
        stored = self.fact("standing") or {}
        stop = stored.pop("stop", None)
        self.totals = Totals(**stored, stop=stop and Stop(stop))
        self._saved = replace(self.totals)

    @classmethod
    @contextmanager
    def create(
        cls, folder: Path, settings: Mapping[str, Any], names: Sequence[str], **facts: object
    ) -> Iterator["Journal"]:
        """Hold a new run. It appears whole or not at all, and bad input leaves none behind."""
        facts |= {"id": uuid4().hex, "began": time.time(), "names": names, "settings": settings}
        with hold(folder):
            if (folder / JOURNAL).exists():
                raise InputError(f"{folder} already holds a run. Resume it, or give another name.")
            discard(folder)
            journal = None
            try:
                with closing(Database(folder / DRAFT, FORMAT, writing=True, create=True)) as draft:
                    for name, value in facts.items():
                        cls(draft, folder).note(name, value)
                    draft.commit()
                (folder / DRAFT).rename(folder / JOURNAL)
                with Database.write(folder / JOURNAL, FORMAT) as database:
                    yield (journal := cls(database, folder))
            except InputError:
                if not (journal and journal.totals.queries):
                    discard(folder)
                raise

    @classmethod
    @contextmanager
    def resume(cls, folder: Path) -> Iterator["Journal"]:
        """Hold an existing run."""
        path = _existing(folder)
        with hold(folder), Database.write(path, FORMAT) as database:
            yield cls(database, folder)

    @classmethod
    @contextmanager
    def read(cls, folder: Path) -> Iterator["Journal"]:
        """One consistent view. It can hold up a live run, so leave it promptly."""
        with Database.read(_existing(folder), FORMAT) as database:
            yield cls(database, folder)

    def fact(self, name: str) -> Any:
        text = self._database.value("SELECT json FROM facts WHERE name = ?", name)
        return None if text is None else json.loads(text)

    def note(self, name: str, value: object) -> None:
        self._database.run("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.fact("names"))

    @property
    def hints(self) -> Hints | None:
        arrays = self._arrays("hints")
        return Hints(**arrays) if arrays else None

    def keep_hints(self, hints: Hints) -> None:
        self._keep_arrays("hints", vars(hints))

    def past(self) -> Past:
        rows = self._database.run("SELECT * FROM broods ORDER BY generation")
        broods = [brood_from_row(row[1:]) for row in rows]
        if broods:
            broods[-1] = replace(broods[-1], memory=self._arrays("memory"))
        errors = np.full((sum(map(len, broods)), len(self.names)), np.nan)
        states, queries = np.zeros((2, len(errors)), np.intp)
        if rows := self._database.run("SELECT * FROM evaluations"):
            numbers = np.array([row[0] for row in rows])
            states[numbers] = [row[1] for row in rows]
            queries[numbers] = [row[2] for row in rows]
            data = b"".join([row[3] for row in rows])
            errors[numbers] = np.frombuffer(data, FLOAT).reshape(len(rows), -1)
        return Past(broods, errors, states, queries)

    def begin(self, brood: Brood) -> Generation:
        """Record a brood, before any of it is sent."""
        first = self.fact("evaluations") or 0
        self.note("evaluations", first + len(brood))
        row = brood_to_row(brood)
        self._database.run("INSERT INTO broods VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
        if brood.memory is not self._memory:
            self._keep_arrays("memory", brood.memory)
            self._memory = brood.memory
        errors = np.full((len(brood), len(self.names)), np.nan)
        return Generation(first, brood, errors, np.zeros(len(brood), np.intp))

    def settle(
        self, generation: Generation, rows: list[int], state: State, errors: Floats | None = None
    ) -> None:
        """Record what became of some rows. Answered ones are taken for the latest queries."""
        generation.states[rows] = state
        if errors is not None:
            generation.errors[rows] = errors
        data, size = raw(generation.errors[rows], FLOAT), 8 * len(self.names)
        each = int(state == State.ANSWERED)
        queries = self.totals.queries - each * (len(rows) - 1)
        first, code = generation.first, int(state)
        self._database.run_for_each(
            "INSERT INTO evaluations VALUES (?, ?, ?, ?)",
            [
                (first + row, code, queries + each * place, data[place * size : (place + 1) * size])
                for place, row in enumerate(rows)
            ],
        )

    def withdraw_pending(self, newest: Generation) -> None:
        """Remove the newest brood's pending rows, as if they had never been proposed."""
        run, first = self._database.run, newest.first
        for row in newest.pending:
            run("UPDATE requests SET evaluation = NULL WHERE evaluation = ?", first + row)
        kept = np.flatnonzero(newest.states != State.PENDING)
        for new, old in enumerate((first + kept).tolist(), first):
            run("UPDATE evaluations SET number = ? WHERE number = ?", new, old)
            run("UPDATE requests SET evaluation = ? WHERE evaluation = ?", new, old)
        run("DELETE FROM broods WHERE generation = (SELECT max(generation) FROM broods)")
        self.note("evaluations", first)
        if len(kept):
            self.begin(newest.brood.only(kept))

    def open_request(self, purpose: Purpose, evaluation: int | None) -> int:
        insert = "INSERT INTO requests (time, purpose, evaluation) VALUES (?, ?, ?)"
        return self._database.insert(insert, time.time(), purpose.value, evaluation)

    def close_request(self, request: int, fate: Fate, note: str | None = None) -> None:
        update = "UPDATE requests SET fate = ?, note = ? WHERE id = ?"
        self._database.run(update, fate.value, note, request)

    def open_requests(self) -> list[tuple[int, Purpose, int | None]]:
        """The id, purpose and evaluation of each request whose end was never seen."""
        rows = self._database.run("SELECT id, purpose, evaluation FROM requests WHERE fate IS NULL")
        return [(request, Purpose(purpose), evaluation) for request, purpose, evaluation in rows]

    def commit_if_due(self) -> None:
        """Commit, unless the last time was a moment ago: quick answers share one."""
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        self._note_totals()
        self._database.commit()
        self._committed = time.monotonic()

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """Commit what is recorded within, but leave the wait for the disk to the next `commit`."""
        self.commit()
        with self._database.unsynced():
            try:
                yield
            finally:
                self._note_totals()

    def _note_totals(self) -> None:
        if self.totals != self._saved:
            self.note("standing", vars(self.totals))
            self._saved = replace(self.totals)

    def _arrays(self, owner: str) -> dict[str, Floats]:
        rows = self._database.run("SELECT name, npy FROM arrays WHERE owner = ?", owner)
        return {name: from_npy(data) for name, data in rows}

    def _keep_arrays(self, owner: str, arrays: Mapping[str, Floats]) -> None:
        self._database.run("DELETE FROM arrays WHERE owner = ?", owner)
        rows = [(owner, name, to_npy(array)) for name, array in arrays.items()]
        self._database.run_for_each("INSERT INTO arrays VALUES (?, ?, ?)", rows)


def stored_settings(folder: Path) -> dict[str, Any]:
    with Journal.read(folder) as journal:
        return dict(journal.fact("settings"))


def _existing(folder: Path) -> Path:
    if not (folder / JOURNAL).is_file():
        raise InputError(f"{folder} is not a run: it has no {JOURNAL}. `status` lists the runs.")
    return folder / JOURNAL
