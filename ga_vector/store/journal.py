"""One run's record: its settings, its trials, and the requests that answered them."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from ga_vector.core.arrays import Arrays, Floats, Genes, Indices
from ga_vector.core.batch import Batch, Findings, Hints
from ga_vector.core.errors import InputError
from ga_vector.core.objective import Objective
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State, Trials
from ga_vector.store.database import Database
from ga_vector.store.folders import DRAFT, JOURNAL, discard, hold
from ga_vector.store.formats import JOURNAL_FORMAT as FORMAT
from ga_vector.store.records import Fate, Purpose, Request, Totals
from ga_vector.store.serialisation import (
    FLOAT,
    batch_from_row,
    batch_to_row,
    check_ids,
    from_npy,
    raw,
    to_npy,
)

COMMIT_SECONDS = 0.05
REQUIRED = frozenset({"id", "began", "names", "settings"})


class Journal:
    """Nothing is on disk until `commit`, which saves `totals` along with what it counts."""

    trials: Trials
    """After `load`. What the journal records, it also tells them."""

    def __init__(self, database: Database, folder: Path) -> None:
        self.folder = folder
        self._database = database
        self._committed = time.monotonic()
        with database.parsing():
            stored = self.fact("totals") or {}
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
                        cls(draft, folder).keep_fact(name, value)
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
    def resume(cls, folder: Path, *, patient: bool = False) -> Iterator["Journal"]:
        """Hold an existing run. `patient` waits for another process to let go of it."""
        path = _existing(folder)
        with hold(folder, patient), Database.write(path, FORMAT) as database:
            yield cls(database, folder)

    @classmethod
    @contextmanager
    def read(cls, folder: Path) -> Iterator["Journal"]:
        """One consistent view. It can hold up a live run, so leave it promptly."""
        with Database.read(_existing(folder), FORMAT) as database:
            yield cls(database, folder)

    def fact(self, name: str) -> Any:
        """A named JSON value, or None. `formats` lists the names."""
        text = self._database.value("SELECT json FROM facts WHERE name = ?", name)
        with self._database.parsing():
            if text is None and name in REQUIRED:
                raise KeyError(name)
            return None if text is None else json.loads(text)

    def keep_fact(self, name: str, value: object) -> None:
        self._database.run("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    @property
    def names(self) -> tuple[str, ...]:
        with self._database.parsing():
            return tuple(self.fact("names"))

    @property
    def hints(self) -> Hints | None:
        with self._database.parsing():
            arrays = self._arrays("hints")
            return Hints(**arrays) if arrays else None

    def keep_hints(self, hints: Hints) -> None:
        self._keep_arrays("hints", vars(hints))

    def load(self, objective: Objective) -> Trials:
        """Take up the trials, to add to them."""
        self.trials, _ = self.read_trials(objective)
        return self.trials

    def read_trials(self, objective: Objective) -> tuple[Trials, Indices]:
        """The trials, in their recorded order, and the queries charged when each one settled."""
        trials, each, width = Trials(objective), self._database.each, len(objective.names)
        with self._database.parsing():
            for _, *row, told in each("SELECT * FROM batches ORDER BY generation"):
                trials.add(batch_from_row(tuple(row)), len(trials) if told is None else told)
            trials.state, trials.epoch = self._arrays("state"), self.fact("epoch") or 0
            trials.findings = Findings.of(self._arrays("findings"))
            rows, errors = self._settled(width)
            trials.settle(rows["id"], rows["state"], errors)
            queries_at = np.zeros(len(trials), np.intp)
            queries_at[rows["id"]] = rows["queries"]
            check_ids(trials)
        return trials, queries_at

    def add(self, batch: Batch) -> list[int]:
        """Record a batch, before any of it is sent. Returns the ids of its trials."""
        insert = "INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._database.run(insert, *batch_to_row(batch), len(self.trials.order))
        if batch.state is not None:
            self._keep_arrays("state", batch.state)
        if batch.findings is not None:
            self._keep_arrays("findings", batch.findings.arrays())
        # Only the views look at the genes before mutation, and they read them from the file.
        ids: list[int] = self.trials.add(replace(batch, crossed=None)).tolist()
        return ids

    def settle(self, ids: list[int], state: State, errors: Floats | None = None) -> None:
        """Record what became of pending trials. Answered ones are taken for the latest queries."""
        data = b"" if errors is None else raw(errors, FLOAT)
        size, charge, code = len(data) // len(ids), int(state == State.ANSWERED), int(state)
        queries, position = self.totals.queries - charge * (len(ids) - 1), len(self.trials.order)
        rows = [
            (id, code, queries + charge * row, data[row * size : (row + 1) * size], position + row)
            for row, id in enumerate(ids)
        ]
        self._database.run_for_each("INSERT INTO trials VALUES (?, ?, ?, ?, ?)", rows)
        self.trials.settle(ids, state, None if errors is None else errors.reshape(len(ids), -1))

    def set_aside(self, ids: Indices, state: State) -> None:
        """The answers stay on record, marked as wrong or stale."""
        rows = [(int(state), id) for id in ids.tolist()]
        self._database.run_for_each("UPDATE trials SET state = ? WHERE id = ?", rows)
        self.trials.set_aside(ids, state)
        self._keep_arrays("state", self.trials.state)
        self._keep_arrays("findings", self.trials.findings.arrays())
        if state is State.STALE:
            self.begin_epoch()

    def correct(self, id: int, state: State, errors: Floats | None) -> None:
        """Replace a settled trial's answer, and load `trials` afresh."""
        was_used = id not in self.trials.recent
        data = b"" if errors is None else raw(errors, FLOAT)
        update = "UPDATE trials SET state = ?, errors = ? WHERE id = ?"
        self._database.run(update, int(state), data, id)
        if was_used:  # so what the strategy has measured may rest on it
            self._keep_arrays("state", {})
            self._keep_arrays("findings", {})
        self.load(self.trials.objective)
        if was_used:
            self.begin_epoch()

    def begin_epoch(self) -> None:
        """The settings or the evaluator have changed. What has not left yet is never sent."""
        sent = {request.trial for request in self.requests(in_flight=True)}
        if pending := [id for id in self.trials.pending if id not in sent]:
            self.settle(pending, State.WITHDRAWN)
        self.trials.epoch = len(self.trials)
        self.keep_fact("epoch", self.trials.epoch)

    def drop_estimates(self) -> None:
        """What a model held best, and hoped to gain, is no longer reported."""
        findings = replace(self.trials.findings, favourite=-1, expected_gain=np.nan)
        self.trials.findings = findings
        self._keep_arrays("findings", findings.arrays())

    def open_request(self, purpose: Purpose, trial: int | None, sent: float) -> int:
        insert = "INSERT INTO requests (time, purpose, trial) VALUES (?, ?, ?)"
        return self._database.insert(insert, sent, purpose.value, trial)

    def close_request(self, request: int, fate: Fate, note: str | None = None) -> None:
        update = "UPDATE requests SET fate = ?, note = ? WHERE id = ?"
        self._database.run(update, fate.value, note, request)

    def requests(self, *, in_flight: bool = False) -> list[Request]:
        """All, oldest first; or only those whose end was never seen."""
        rows = self._database.run("SELECT * FROM requests" + " WHERE fate IS NULL" * in_flight)
        with self._database.parsing():
            return [
                Request(id, float(sent), Purpose(purpose), trial, fate and Fate(fate), note)
                for id, sent, purpose, trial, fate, note in rows
            ]

    def commit_if_due(self) -> None:
        """Commit, unless the last time was a moment ago: quick answers share one."""
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        self._keep_totals()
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
                self._keep_totals()

    def _settled(self, width: int) -> tuple[Genes, Floats]:
        """The settled trials' rows and errors, in order, with no tuple kept for each."""
        blank = raw(np.full(width, np.nan), FLOAT)
        numbers = [(name, np.intp) for name in ("id", "state", "queries", "position", "size")]
        rows = self._database.array(
            np.dtype([*numbers, ("errors", f"S{len(blank) or 1}")]),
            "SELECT id, state, queries, coalesce(position, id), length(errors), "
            "coalesce(nullif(errors, x''), ?) FROM trials",
            blank,
        )
        rows = rows[np.argsort(rows["position"], kind="stable")]
        is_sound = np.isin(rows["state"], list(State)) & np.isin(rows["size"], [0, len(blank)])
        if not (is_sound & (rows["id"] >= 0)).all():
            raise ValueError("a trial is out of place")
        errors = np.frombuffer(rows["errors"].tobytes(), FLOAT, len(rows) * width)
        return rows, errors.reshape(len(rows), width)

    def _keep_totals(self) -> None:
        if self.totals != self._saved:
            self.keep_fact("totals", vars(self.totals))
            self._saved = replace(self.totals)

    def _arrays(self, owner: str) -> Arrays:
        rows = self._database.run("SELECT name, npy FROM arrays WHERE owner = ?", owner)
        return {name: from_npy(data) for name, data in rows}

    def _keep_arrays(self, owner: str, arrays: Arrays) -> None:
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
