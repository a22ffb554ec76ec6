"""Counting and recording queries: against the budget, and for paid ones against the quota too."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ga_vector.core.account import Account
from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.progress import Wait
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Failure, Refused, Rejected, Unsent, Unusable
from ga_vector.gate.cancellation import Halt
from ga_vector.gate.listener import Listener
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Answer, Ledger
from ga_vector.store.records import Fate, Generation, Purpose, State

TWIN_POLL_SECONDS = 0.01
# Requests leave a little further apart than the limit asks, since they may arrive closer.
PACE_MARGIN = 1.1
FATES = {
    Unsent: Fate.UNSENT,
    Unusable: Fate.UNUSABLE,
    Rejected: Fate.REJECTED,
    Refused: Fate.REFUSED,
}


@dataclass(frozen=True)
class Permit:
    """Leave to send one paid request, or `count` unpaid ones."""

    purpose: Purpose
    count: int = 1
    candidate: Genes | None = None
    journal_request: int = 0
    ledger_request: int = 0


class Accounting:
    """For unpaid queries. One that a crash loses is simply made again, and counts once."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._totals = journal.totals
        self._in_flight = 0

    @property
    def room(self) -> int:
        """How many more queries the budget allows."""
        budget = self._totals.budget
        return sys.maxsize if budget is None else budget - self._totals.queries - self._in_flight

    def halt(self) -> Halt | None:
        if self.room > 0:
            return None
        reason = f"The budget of {self._totals.budget:,} is spent."
        if lost := self._totals.lost:
            reason += (
                f" It includes {lost:,} lost in flight when the run was cut off: raise it by as "
                "many to get as far as an unbroken run."
            )
        return Halt(Stop.BUDGET, reason)

    def recover(self, generation: Generation | None) -> None:
        """No unpaid request is recorded before its end."""

    def recall(self, candidate: Genes) -> Answer | None:
        return None

    def admit(
        self,
        purpose: Purpose,
        count: int = 1,
        evaluation: int | None = None,
        candidate: Genes | None = None,
    ) -> Permit | Wait | Halt:
        """Leave to send up to `count` queries, or what stands in the way."""
        if halt := self.halt():
            return halt
        permit = Permit(purpose, min(count, self.room))
        self._in_flight += permit.count
        return permit

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Around the records of a reply. A cheap answer is as cheap to get again."""
        yield
        self.journal.commit_if_due()

    def rest(self) -> None:
        """Nothing is happening, so bring the files up to date."""
        self.journal.commit()

    def close(self, permit: Permit) -> None:
        self._in_flight -= permit.count

    def answered(self, permit: Permit, count: int = 1, errors: Floats | None = None) -> None:
        self._totals.queries += count

    def failed(self, permit: Permit, evaluation: int | None, failure: Failure) -> None:
        self._totals.queries += 1
        request = self.journal.open_request(permit.purpose, evaluation)
        self._end(request, permit.purpose, _fate(failure), str(failure))

    def _end(self, request: int, purpose: Purpose, fate: Fate, note: str | None = None) -> None:
        """Close a request that has been counted."""
        self.journal.close_request(request, fate, note)
        if purpose is Purpose.SUBMIT or fate is Fate.ANSWERED:
            return
        if fate is Fate.UNSENT:
            self._totals.queries -= 1
        else:
            self._totals.failed += 1
            self._totals.lost += fate is Fate.LOST


class PaidAccounting(Accounting):
    """A request is counted on disk before it leaves, and its answer is on disk before it is used.

    The ledger is written first both times, so that a crash between the two files can neither
    hide a request from the quota nor lose an answer.
    """

    def __init__(
        self, journal: Journal, ledger: Ledger, account: Account, listener: Listener
    ) -> None:
        super().__init__(journal)
        self._ledger = ledger
        self._account = account
        self._listener = listener
        self._run: str = journal.fact("id")
        self._has_answers = False
        with ledger.transaction():
            listener.quota(ledger.allowance().left)

    def recover(self, generation: Generation | None) -> None:
        for request, purpose, evaluation in self.journal.open_requests():
            fate = Fate.LOST
            if generation and evaluation is not None and evaluation >= generation.first:
                row = evaluation - generation.first
                known = self.recall(generation.brood.candidates[row])
                if known and known.run == self._run:
                    rejected = known.errors is None
                    fate = Fate.REJECTED if rejected else Fate.ANSWERED
                    state = State.FAILED if rejected else State.ANSWERED
                    self.journal.settle(generation, [row], state, known.errors)
            self._end(request, purpose, fate)

    def recall(self, candidate: Genes) -> Answer | None:
        with self._ledger.transaction():
            return self._ledger.recall(candidate)

    def admit(
        self,
        purpose: Purpose,
        count: int = 1,
        evaluation: int | None = None,
        candidate: Genes | None = None,
    ) -> Permit | Wait | Halt:
        budgeted = purpose is not Purpose.SUBMIT
        if budgeted and (halt := self.halt()):
            return halt
        with self._ledger.transaction():
            if obstacle := self._obstacle(candidate):
                return obstacle
            ledger_request = self._ledger.charge(candidate)
        self._totals.queries += budgeted
        journal_request = self.journal.open_request(purpose, evaluation)
        self.journal.commit()
        return Permit(purpose, 1, candidate, journal_request, ledger_request)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """The journal need not wait for the disk: after a power cut, `recover` asks the ledger."""
        with self.journal.unsynced():
            yield

    def rest(self) -> None:
        super().rest()
        self._ledger.fold_if_due()

    def close(self, permit: Permit) -> None:
        """Nothing is held back for a paid request, which is counted when it is admitted."""

    def answered(self, permit: Permit, count: int = 1, errors: Floats | None = None) -> None:
        self._has_answers = True
        with self._ledger.transaction():
            self._ledger.release(permit.ledger_request)
            if permit.candidate is not None:
                self._ledger.keep(self._run, permit.candidate, errors)
        self._end(permit.journal_request, permit.purpose, Fate.ANSWERED)

    def failed(self, permit: Permit, evaluation: int | None, failure: Failure) -> None:
        fate = _fate(failure)
        with self._ledger.transaction():
            if fate is Fate.UNSENT:
                self._ledger.refund(permit.ledger_request)
                self._listener.quota(self._ledger.allowance().left)
            else:
                self._ledger.release(permit.ledger_request)
            # A server that has answered nothing may be rejecting everything, by some mistake.
            if fate is Fate.REJECTED and self._has_answers and permit.candidate is not None:
                self._ledger.keep(self._run, permit.candidate, None)
        self._end(permit.journal_request, permit.purpose, fate, str(failure))

    def _obstacle(self, candidate: Genes | None) -> Wait | Halt | None:
        ledger, now = self._ledger, time.time()
        if candidate is not None and (ledger.is_claimed(candidate) or ledger.recall(candidate)):
            return Wait("another run is asking for the same candidate", now + TWIN_POLL_SECONDS)
        if rate := self._account.requests_per_second:
            last_sent = ledger.last_sent()
            if last_sent <= now < (due := last_sent + PACE_MARGIN / rate):
                return Wait("keeping to the limit on requests a second", due)
        if daily := self._account.quota.daily:
            allowance = ledger.allowance()
            self._listener.quota(max(0, daily - allowance.used - 1))
            if allowance.frees_at is not None:
                reason = f"The daily quota of {daily:,} is spent."
                return Halt(Stop.QUOTA, reason, allowance.frees_at)
        return None


def _fate(failure: Failure) -> Fate:
    return next((FATES[kind] for kind in FATES if isinstance(failure, kind)), Fate.UNUSABLE)
