"""The ledger's answers for one account: keeping, recalling, checking and setting them aside."""

import time
from collections.abc import Iterator

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.store.database import Database
from ga_vector.store.records import Answer
from ga_vector.store.serialisation import FLOAT, fingerprint, from_npy, raw, to_npy

ASKED = "account = ? AND question = ?"
CURRENT = f"{ASKED} AND set_aside IS NULL"


class Answers:
    """Use it within the ledger's `transaction`. Nothing is ever deleted."""

    def __init__(self, database: Database, account: int, question: str) -> None:
        self._database = database
        self._account = account
        self._scope = account, question

    def recall(self, candidate: Genes) -> Answer | None:
        condition = f"{CURRENT} AND fingerprint = ?"
        return next(self._select(condition, *self._scope, fingerprint(candidate)), None)

    def all(self) -> list[Answer]:
        """To any question, set aside or not."""
        return list(self._select("account = ? ORDER BY id", self._account))

    def oldest(self, run: str, after: int, count: int) -> list[Answer]:
        """The first answers that other runs got, among the rows after this one."""
        others = f"{CURRENT} AND run != ? AND id > ? AND errors IS NOT NULL"
        return list(
            self._select(f"{others} ORDER BY time LIMIT ?", *self._scope, run, after, count)
        )

    def keep(self, run: str, candidate: Genes, errors: Floats | None) -> None:
        """A fresh answer, unless another stands for its candidate."""
        self._insert(Answer(candidate, errors, run, time.time(), self._scope[1]))

    def take_in(self, answer: Answer) -> bool:
        """An answer from another file. False if it was known, when only its verdict is news."""
        same = f"{ASKED} AND fingerprint = ? AND errors IS ?"
        values = self._account, answer.question, fingerprint(answer.candidate), _raw(answer.errors)
        if not self._database.value(f"SELECT 1 FROM answers WHERE {same}", *values):
            return self._insert(answer) or self._insert(answer, "repeat")
        # The evaluator may have changed back since, so staleness is a verdict on one run alone.
        if answer.set_aside == "wrong":
            self._set_aside("wrong", same, *values)
        elif answer.set_aside == "stale":
            self._set_aside("stale", f"{same} AND run = ?", *values, answer.run)
        return False

    def discredit(self, candidate: Genes, errors: Floats | None, reason: str) -> None:
        """Set one answer aside, whichever run paid for it."""
        same = f"{ASKED} AND fingerprint = ? AND errors IS ?"
        self._set_aside(reason, same, *self._scope, fingerprint(candidate), _raw(errors))

    def outdate(self, run: str, newest: int) -> None:
        """Set aside all that other runs were told, up to this row."""
        self._set_aside("stale", f"{ASKED} AND run != ? AND id <= ?", *self._scope, run, newest)

    def newest(self) -> int:
        return self._database.value("SELECT max(id) FROM answers") or 0

    def checked(self, run: str) -> int:
        """The row up to which this run has seen that others' answers hold."""
        select = f"SELECT max(newest) FROM checks WHERE {ASKED} AND run = ?"
        return self._database.value(select, *self._scope, run) or 0

    def scatter(self) -> float:
        """The most that two answers in a row for one candidate have been seen to differ."""
        select = f"SELECT max(scatter) FROM checks WHERE {ASKED}"
        return self._database.value(select, *self._scope) or 0.0

    def record_check(self, run: str, change: float, scatter: float | None, newest: int) -> None:
        insert = "INSERT INTO checks VALUES (?, ?, ?, ?, ?, ?)"
        self._database.run(insert, *self._scope, run, change, scatter, newest)

    def revoke_checks(self, run: str) -> None:
        self._database.run("UPDATE checks SET newest = NULL WHERE run = ?", run)

    def _insert(self, answer: Answer, reason: str | None = None) -> bool:
        reason = reason or answer.set_aside
        return self._database.changes(
            "INSERT OR IGNORE INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(self._account, answer.question, answer.run, min(answer.time, time.time())),
            *(fingerprint(answer.candidate), to_npy(answer.candidate), _raw(answer.errors)),
            *(reason and time.time(), reason),
        )

    def _set_aside(self, reason: str, condition: str, *values: object) -> None:
        update = "UPDATE answers SET set_aside = ?, reason = ? WHERE set_aside IS NULL"
        self._database.run(f"{update} AND {condition}", time.time(), reason, *values)

    def _select(self, condition: str, *values: object) -> Iterator[Answer]:
        columns = "candidate, errors, run, time, question, reason, id"
        rows = self._database.run(f"SELECT {columns} FROM answers WHERE {condition}", *values)
        for candidate, data, *rest in rows:
            with self._database.parsing():
                errors = None if data is None else np.frombuffer(data, FLOAT)
                answer = Answer(from_npy(candidate), errors, *rest)
            yield answer


def _raw(errors: Floats | None) -> bytes | None:
    return None if errors is None else raw(errors, FLOAT)
