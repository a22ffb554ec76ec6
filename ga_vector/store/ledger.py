"""Paid answers and spent quota, for each server and key, shared by all runs and processes."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b, scrypt
from pathlib import Path
from uuid import uuid4

import numpy as np
from filelock import FileLock

from ga_vector.core.account import Account, Quota
from ga_vector.core.arrays import Floats, Genes
from ga_vector.store.arrays import FLOAT, from_npy, raw, to_npy
from ga_vector.store.database import Database, Format
from ga_vector.store.folders import MOCK_LEDGER, is_held, writing_in

FORMAT = Format(
    "ledger",
    b"gavL",
    version=1,
    schema=(
        "CREATE TABLE salt (bytes BLOB NOT NULL)",
        """CREATE TABLE accounts (
            id INTEGER PRIMARY KEY, server TEXT NOT NULL, key_hash BLOB NOT NULL,
            daily_quota INTEGER, reset_hour REAL, last_sent REAL, UNIQUE (server, key_hash))""",
        """CREATE TABLE requests (
            id INTEGER PRIMARY KEY, account INTEGER NOT NULL, time REAL NOT NULL,
            fingerprint BLOB, holder TEXT)""",
        "CREATE INDEX by_time ON requests (account, time)",
        "CREATE INDEX in_flight ON requests (account, fingerprint) WHERE holder IS NOT NULL",
        """CREATE TABLE answers (
            id INTEGER PRIMARY KEY, account INTEGER NOT NULL, question TEXT NOT NULL,
            run TEXT NOT NULL, time REAL NOT NULL, fingerprint BLOB NOT NULL,
            candidate BLOB NOT NULL, errors BLOB, set_aside REAL)""",
        """CREATE UNIQUE INDEX current ON answers (account, question, fingerprint)
            WHERE set_aside IS NULL""",
        """CREATE TABLE checks (
            account INTEGER NOT NULL, question TEXT NOT NULL, run TEXT NOT NULL,
            change REAL NOT NULL, scatter REAL)""",
    ),
)
CURRENT = "answers WHERE account = ? AND question = ? AND set_aside IS NULL"
CHECKS = "checks WHERE account = ? AND question = ?"
# A process that is alive but suspended keeps its claim to a candidate for this long.
CLAIM_SECONDS = 600


@dataclass(frozen=True)
class Answer:
    candidate: Genes
    errors: Floats | None
    """None if the candidate was rejected."""
    run: str
    time: float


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
        self.transaction = database.transaction
        self.fold_if_due = database.fold_if_due
        self._database = database
        self._holder = holder
        with self.transaction():
            if not (salt := database.value("SELECT bytes FROM salt")):
                database.run("INSERT INTO salt VALUES (?)", salt := os.urandom(16))
            for other in holder.parent.glob(f".{database.path.name}-*"):
                if other != holder and not is_held(other):
                    other.unlink(missing_ok=True)
        # Slow and salted, so that a short key cannot be guessed from a shared ledger.
        key_hash = scrypt(os.fsencode(account.key), salt=salt, n=2**14, r=8, p=1, dklen=32)
        name, quota = (account.server, key_hash), account.quota
        with self.transaction():
            database.run("INSERT OR IGNORE INTO accounts (server, key_hash) VALUES (?, ?)", *name)
            select = "SELECT id FROM accounts WHERE server = ? AND key_hash = ?"
            self._id: int = database.value(select, *name)
            update = "UPDATE accounts SET daily_quota = ?, reset_hour = ? WHERE id = ?"
            database.run(update, quota.daily, quota.reset_hour, self._id)
        self._account = account
        self._scope = self._id, account.question

    @classmethod
    @contextmanager
    def open(cls, path: Path, account: Account) -> Iterator["Ledger"]:
        """While it is open, a lock file tells other processes that its claims are alive."""
        holder = path.with_name(f".{path.name}-{uuid4().hex}")
        lock = FileLock(holder, thread_local=False)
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
        return _allowance(self._database, self._id, self._account.server, self._account.quota)

    def last_sent(self) -> float:
        select = "SELECT last_sent FROM accounts WHERE id = ?"
        return self._database.value(select, self._id) or 0.0

    def is_claimed(self, candidate: Genes) -> bool:
        """Whether another living process is asking for this candidate now."""
        rows = self._database.run(
            "SELECT holder, time FROM requests "
            "WHERE account = ? AND fingerprint = ? AND holder IS NOT NULL AND holder != ?",
            *(self._id, _fingerprint(candidate), self._holder.name),
        )
        recent = time.time() - CLAIM_SECONDS
        return any(at > recent and is_held(self._holder.with_name(name)) for name, at in rows)

    def charge(self, candidate: Genes | None) -> int:
        """Count a request that is about to leave, and claim its candidate."""
        now, fingerprint = time.time(), None if candidate is None else _fingerprint(candidate)
        self._database.run("UPDATE accounts SET last_sent = ? WHERE id = ?", now, self._id)
        insert = "INSERT INTO requests VALUES (NULL, ?, ?, ?, ?)"
        return self._database.insert(insert, self._id, now, fingerprint, self._holder.name)

    def release(self, request: int) -> None:
        """End a claim. The request counts from now, which is no earlier than the server's time."""
        update = "UPDATE requests SET holder = NULL, time = ? WHERE id = ?"
        self._database.run(update, time.time(), request)

    def refund(self, request: int) -> None:
        self._database.run("DELETE FROM requests WHERE id = ?", request)

    def keep(self, run: str, candidate: Genes, errors: Floats | None) -> None:
        self._database.run(
            "INSERT OR IGNORE INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL)",
            *(*self._scope, run, time.time(), _fingerprint(candidate), to_npy(candidate)),
            None if errors is None else raw(errors, FLOAT),
        )

    def recall(self, candidate: Genes) -> Answer | None:
        return next(self._answers("fingerprint = ?", _fingerprint(candidate)), None)

    def oldest(self, run: str, count: int) -> list[Answer]:
        """The first answers that other runs got."""
        condition = "run != ? AND errors IS NOT NULL ORDER BY id LIMIT ?"
        return list(self._answers(condition, run, count))

    def has_checked(self, run: str) -> bool:
        return bool(self._database.value(f"SELECT 1 FROM {CHECKS} AND run = ?", *self._scope, run))

    def scatter(self) -> float:
        """The most that two answers in a row for one candidate have been seen to differ."""
        return self._database.value(f"SELECT max(scatter) FROM {CHECKS}", *self._scope) or 0.0

    def record_check(self, run: str, change: float, scatter: float | None) -> None:
        insert = "INSERT INTO checks VALUES (?, ?, ?, ?, ?)"
        self._database.run(insert, *self._scope, run, change, scatter)

    def set_aside(self, run: str, before: float) -> None:
        """Never reuse what other runs were told before this time. It stays in the file."""
        self._database.run(
            f"UPDATE answers SET set_aside = ? "
            f"WHERE id IN (SELECT id FROM {CURRENT} AND run != ? AND time < ?)",
            *(time.time(), *self._scope, run, before),
        )

    def _answers(self, condition: str, *values: object) -> Iterator[Answer]:
        select = f"SELECT candidate, errors, run, time FROM {CURRENT} AND {condition}"
        for candidate, data, run, at in self._database.run(select, *self._scope, *values):
            errors = None if data is None else np.frombuffer(data, FLOAT)
            yield Answer(from_npy(candidate), errors, run, at)


def allowances(path: Path) -> list[Allowance]:
    """Every account in a ledger, under the quota that it was last used with."""
    if not path.is_file() or not path.stat().st_size:
        return []
    with Database.read(path, FORMAT) as database:
        rows = database.run("SELECT id, server, daily_quota, reset_hour FROM accounts")
        return [_allowance(database, id_, server, Quota(*quota)) for id_, server, *quota in rows]


def _allowance(database: Database, account: int, server: str, quota: Quota) -> Allowance:
    counted = "FROM requests WHERE account = ? AND time > ?"
    values = account, quota.counted_since(time.time())
    used = database.value(f"SELECT count(*) {counted}", *values)
    if quota.daily is None or used < quota.daily:
        return Allowance(server, quota, used, None)
    select = f"SELECT time {counted} ORDER BY time LIMIT 1 OFFSET ?"
    blocking = database.value(select, *values, used - quota.daily)
    return Allowance(server, quota, used, quota.expiry(blocking))


def _fingerprint(candidate: Genes) -> bytes:
    """The same for equal numbers: 1 and 1.0, 0.0 and -0.0."""
    return blake2b(raw(candidate + 0.0, FLOAT), digest_size=16).digest()
