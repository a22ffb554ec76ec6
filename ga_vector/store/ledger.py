"""Spent quota and paid answers, for each server and key, shared by all runs and processes."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from ga_vector.core.account import Account, Quota, canonical
from ga_vector.core.arrays import Genes
from ga_vector.store.answers import Answers
from ga_vector.store.database import Database
from ga_vector.store.folders import MOCK_LEDGER, is_held, writing_in
from ga_vector.store.formats import LEDGER_FORMAT as FORMAT
from ga_vector.store.records import Payment
from ga_vector.store.serialisation import fingerprint

# A process that is alive but suspended keeps its claim to a candidate for this long.
CLAIM_SECONDS = 600
# A ledger of version 1 timed a request just before its journal did, or else at its end.
EARLY_SECONDS, LATE_SECONDS = 5, 120


@dataclass(frozen=True)
class Allowance:
    """What is left of one key's quota."""

    server: str
    quota: Quota
    used: int
    frees_at: float | None
    """When the next request may go, if none may go now."""

    @property
    def left(self) -> int | None:
        return None if self.quota.daily is None else max(0, self.quota.daily - self.used)


class Ledger:
    """One process's view of one account. Use it within `transaction`, which locks others out."""

    def __init__(self, database: Database, account: Account, holder: Path) -> None:
        self.path = database.path
        self.account = account
        self.transaction = database.transaction
        self.fold_if_due = database.fold_if_due
        self._database = database
        self._holder = holder
        self._sent = 0.0
        with self.transaction():
            if not (salt := database.value("SELECT bytes FROM salt")):
                database.run("INSERT INTO salt VALUES (?)", salt := os.urandom(16))
            for other in holder.parent.glob(f".{database.path.name}-*"):
                if other != holder and not is_held(other):
                    other.unlink(missing_ok=True)
        self.salt: bytes = salt
        name, quota = (canonical(account.server), account.key_hash(salt)), account.quota
        with self.transaction():
            database.run("INSERT OR IGNORE INTO accounts (server, key_hash) VALUES (?, ?)", *name)
            select = "SELECT id FROM accounts WHERE server = ? AND key_hash = ?"
            self._id: int = database.value(select, *name)
            update = "UPDATE accounts SET daily_quota = ?, reset_hour = ? WHERE id = ?"
            database.run(update, quota.daily, quota.reset_hour, self._id)
        self.answers = Answers(database, self._id, account.question)

    @classmethod
    @contextmanager
    def open(cls, path: Path, account: Account) -> Iterator["Ledger"]:
        """While it is open, a lock file tells other processes that its claims are alive."""
        holder = path.with_name(f".{path.name}-{uuid4().hex}")
        lock = FileLock(holder, thread_local=False)
        with writing_in(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        with Database.write(path, FORMAT, create=True) as database:
            if path.name == MOCK_LEDGER:
                database.stop_syncing()  # its answers cost nothing
            with database.transaction(), writing_in(path.parent):
                database.run("SELECT 1")  # so that no one sweeps the file away before it is held
                lock.acquire()
            try:
                yield cls(database, account, holder)
            finally:
                lock.release()
                holder.unlink(missing_ok=True)

    def allowance(self) -> Allowance:
        # A time in the future came from a wrong clock. It counts as now, and expires in a day.
        update = "UPDATE requests SET time = ?2 WHERE account = ?1 AND time > ?2"
        self._database.run(update, self._id, time.time())
        return _allowance(self._database, self._id, self.account.server, self.account.quota)

    def last_sent(self) -> float:
        return self._database.value("SELECT last_sent FROM accounts WHERE id = ?", self._id) or 0.0

    def is_claimed(self, candidate: Genes) -> bool:
        """Whether another living process is asking for this candidate now."""
        rows = self._database.run(
            "SELECT holder, time FROM requests "
            "WHERE account = ? AND fingerprint = ? AND holder IS NOT NULL AND holder != ?",
            *(self._id, fingerprint(candidate), self._holder.name),
        )
        recent = time.time() - CLAIM_SECONDS
        return any(at > recent and is_held(self._holder.with_name(name)) for name, at in rows)

    def charge(self, run: str, candidate: Genes | None) -> tuple[int, float]:
        """Count a request that is about to leave, and claim its candidate. Its row and its time."""
        # The time names the request, so on a coarse clock no two may share one.
        now = time.time()
        now = self._sent = self._sent + 1e-6 if 0 <= self._sent - now < 1 else now
        self._database.run("UPDATE accounts SET last_sent = ? WHERE id = ?", now, self._id)
        payment = Payment(now, None if candidate is None else fingerprint(candidate), run, now)
        return self._insert(payment, self._holder.name), now

    def release(self, request: int) -> None:
        """End a claim. The request counts from now, which is no earlier than the server's time."""
        update = "UPDATE requests SET holder = NULL, time = ? WHERE id = ?"
        self._database.run(update, time.time(), request)

    def refund(self, request: int) -> None:
        self._database.run("DELETE FROM requests WHERE id = ?", request)

    def sent_by(self, run: str) -> set[float]:
        """The times that name a run's requests."""
        select = "SELECT sent FROM requests WHERE account = ? AND run = ?"
        return {sent for (sent,) in self._database.run(select, self._id, run)}

    def knows(self, payment: Payment) -> bool:
        select = "SELECT 1 FROM requests WHERE account = ? AND"
        return bool(
            self._database.value(f"{select} source = ?", self._id, payment.source)
            or self._database.value(
                f"{select} run = ? AND sent = ?", self._id, payment.run, payment.sent
            )
        )

    def take_in(self, payment: Payment) -> bool:
        """A request from another file. False if it was counted already.

        Version 1 wrote a request to a journal and a ledger with no link between the two rows. They
        are paired by their candidate and their time.
        """
        if self.knows(payment):
            return False
        alike = "SELECT id FROM requests WHERE account = ?1 AND fingerprint IS ?2"
        if payment.run is None:
            twin = f"{alike} AND source IS NULL AND ?3 - sent BETWEEN -?4 AND ?5 ORDER BY sent"
        else:
            twin = f"{alike} AND run IS NULL AND time - ?3 BETWEEN -?4 AND ?5 ORDER BY time"
        values = self._id, payment.fingerprint, payment.time, EARLY_SECONDS, LATE_SECONDS
        if (row := self._database.value(twin, *values)) is None:
            self._insert(payment, None)
            return True
        self._database.run(
            "UPDATE requests SET run = coalesce(run, ?), sent = coalesce(sent, ?), "
            "source = coalesce(source, ?) WHERE id = ?",
            *(payment.run, payment.sent, payment.source, row),
        )
        return False

    def _insert(self, payment: Payment, holder: str | None) -> int:
        return self._database.insert(
            "INSERT INTO requests VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            *(self._id, payment.time, payment.fingerprint, holder),
            *(payment.run, payment.sent, payment.source),
        )


def allowances(path: Path) -> list[Allowance]:
    """Every account in a ledger, under the quota that it was last used with."""
    if not path.is_file() or not path.stat().st_size:
        return []
    with Database.read(path, FORMAT) as database:
        rows = database.run("SELECT id, server, daily_quota, reset_hour FROM accounts")
        return [
            _allowance(database, id_, canonical(server), Quota(*quota))
            for id_, server, *quota in rows
        ]


def _allowance(database: Database, account: int, server: str, quota: Quota) -> Allowance:
    counted, now = "FROM requests WHERE account = ? AND time > ?", time.time()
    values = account, quota.counted_since(now)
    used = database.value(f"SELECT count(*) {counted}", *values)
    if quota.daily is None or used < quota.daily:
        return Allowance(server, quota, used, None)
    select = f"SELECT time {counted} ORDER BY time LIMIT 1 OFFSET ?"
    blocking = database.value(select, *values, used - quota.daily)
    return Allowance(server, quota, used, quota.expiry(min(blocking, now)))
