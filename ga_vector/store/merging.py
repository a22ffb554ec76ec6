"""Taking journals and older ledgers into the user's ledger: nothing lost, nothing counted twice."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ga_vector.core.account import Account, canonical
from ga_vector.core.objective import Objective
from ga_vector.core.trials import State, Trials
from ga_vector.store.answers import Answers
from ga_vector.store.database import Database, StoreError
from ga_vector.store.folders import JOURNAL, LEDGER, LOCK, MOCK_LEDGER, is_held
from ga_vector.store.formats import LEDGER_FORMAT
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Ledger
from ga_vector.store.records import Answer, Fate, Payment, Request
from ga_vector.store.serialisation import fingerprint

REASONS = {State.WRONG: "wrong", State.STALE: "stale"}


@dataclass
class Taken:
    """What was new to the ledger."""

    requests: int = 0
    answers: int = 0


@dataclass(frozen=True)
class Payer:
    """Whose key paid for a journal's requests, from one on. A journal lists them in order."""

    first: int
    server: str
    question: str
    salt: str
    key_hash: str = field(repr=False)

    def is_of(self, account: Account) -> bool:
        salt = bytes.fromhex(self.salt)
        return account.is_at(self.server) and account.key_hash(salt).hex() == self.key_hash


def payers(journal: Journal) -> list[Payer]:
    return [Payer(*each) for each in journal.fact("payers") or ()]


def enrol(journal: Journal, ledger: Ledger) -> None:
    """Record that the ledger's account pays for this run from now on."""
    known, account = payers(journal), ledger.account
    if not known or not known[-1].is_of(account):
        # Version 1 did not record its payer, who is taken to be the first one to come back.
        first = max((each.id for each in journal.requests()), default=0) + 1 if known else 0
        key = ledger.salt.hex(), account.key_hash(ledger.salt).hex()
        known.append(Payer(first, canonical(account.server), account.question, *key))
        journal.keep_fact("payers", [list(vars(each).values()) for each in known])


def take_in_run(ledger: Ledger, journal: Journal, taken: Taken) -> None:
    """A run's journal, and the ledger that release 0.1.0 kept beside it."""
    older = journal.folder.resolve().parent / LEDGER
    is_shared = ledger.path.name != MOCK_LEDGER
    if is_shared and older.is_file() and older.stat().st_size and not older.samefile(ledger.path):
        _take_in_ledger(ledger, older, taken)
    _take_in_journal(ledger, journal, taken)


def take_in_neighbours(ledger: Ledger, folder: Path) -> None:
    """The resting runs beside this one that are known to have the same payer."""
    for path in folder.resolve().parent.glob(f"*/{JOURNAL}"):
        # A neighbour's trouble is no reason to stop this run.
        with suppress(StoreError):
            if not is_held(path.with_name(LOCK)):
                with Journal.read(path.parent) as journal:
                    if any(payer.is_of(ledger.account) for payer in payers(journal)):
                        _take_in_journal(ledger, journal, Taken())


def _take_in_ledger(ledger: Ledger, path: Path, taken: Taken) -> None:
    account, payments, ids = ledger.account, list[Payment](), []
    with Database.read(path, LEDGER_FORMAT) as database:
        salt = database.value("SELECT bytes FROM salt")
        for id, server, key_hash in database.run("SELECT id, server, key_hash FROM accounts"):
            if account.is_at(server) and key_hash == account.key_hash(salt):
                select = "SELECT time, fingerprint, run, sent, source FROM requests"
                rows = database.run(f"{select} WHERE account = ? ORDER BY time", id)
                payments += [Payment(*row) for row in rows]
                ids.append(id)
        with ledger.transaction():
            if all(map(ledger.knows, payments)):
                return
        answers = [each for id in ids for each in Answers(database, id, account.question).all()]
    _take_in(ledger, payments, answers, taken)


def _take_in_journal(ledger: Ledger, journal: Journal, taken: Taken) -> None:
    run, known = journal.fact("id"), payers(journal)
    ours = {payer: payer.is_of(ledger.account) for payer in known}

    def is_ours(request: Request) -> bool:
        return next((ours[each] for each in known[::-1] if each.first <= request.id), not known)

    requests = [each for each in journal.requests() if each.fate != Fate.UNSENT and is_ours(each)]
    with ledger.transaction():
        if ledger.sent_by(run) >= {each.sent for each in requests}:
            return
    trials, _ = journal.read_trials(Objective(journal.names, (1.0,) * len(journal.names)))
    payments = [
        Payment(each.sent, _fingerprint(trials, each.trial), run, each.sent) for each in requests
    ]
    reused = np.flatnonzero(trials.states == State.REUSED).tolist()
    times = dict.fromkeys(reused, journal.fact("began"))
    times |= {each.trial: each.sent for each in requests if each.fate is Fate.ANSWERED}
    # Version 1 did not record the question, but is only read for the run that asks it.
    question = known[0].question if known else ledger.account.question
    answers = [
        Answer(trial.candidate, trial.errors, run, at, question, REASONS.get(trial.state))
        for id, at in times.items()
        if id is not None and np.isfinite((trial := trials[id]).errors).all()
    ]
    _take_in(ledger, payments, answers, taken)


def _take_in(
    ledger: Ledger, payments: Iterable[Payment], answers: Iterable[Answer], taken: Taken
) -> None:
    with ledger.transaction():
        taken.requests += sum(map(ledger.take_in, payments))
        taken.answers += sum(map(ledger.answers.take_in, answers))


def _fingerprint(trials: Trials, id: int | None) -> bytes | None:
    return None if id is None else fingerprint(trials.candidates[id])
