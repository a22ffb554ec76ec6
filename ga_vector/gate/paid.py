"""Counting paid queries against the quota too, and keeping their answers in the ledger."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.core.progress import Wait
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.evaluators.base import BadRequest, Failure
from ga_vector.gate.accounting import Accounting, Permit, fate_of
from ga_vector.gate.cancellation import Halt
from ga_vector.gate.listener import Listener
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Ledger
from ga_vector.store.records import Answer, Fate, Purpose

TWIN_POLL_SECONDS = 0.01
# Requests leave a little further apart than the limit asks, since they may arrive closer.
PACE_MARGIN = 1.1


class PaidAccounting(Accounting):
    """A request is counted on disk before it leaves, and its answer is on disk before it is used.

    The ledger is written first both times, so that a crash between the two files can neither
    hide a request from the quota nor lose an answer.
    """

    def __init__(self, journal: Journal, ledger: Ledger, listener: Listener) -> None:
        super().__init__(journal)
        self._ledger = ledger
        self._listener = listener
        self._run: str = journal.fact("id")
        self._has_answers = False
        with ledger.transaction():
            listener.quota(ledger.allowance().left)
        self._recover()

    def recall(self, candidate: Genes) -> Answer | None:
        with self._ledger.transaction():
            return self._ledger.answers.recall(candidate)

    def admit(
        self,
        purpose: Purpose,
        count: int = 1,
        trial: int | None = None,
        candidate: Genes | None = None,
    ) -> Permit | Wait | Halt:
        budgeted = purpose is not Purpose.SUBMIT
        if budgeted and (halt := self.halt()):
            return halt
        with self._ledger.transaction():
            if obstacle := self._obstacle(candidate):
                return obstacle
            ledger_request, sent = self._ledger.charge(self._run, candidate)
        is_counted = budgeted and self._charge(1)
        journal_request = self.journal.open_request(purpose, trial, sent)
        self.journal.commit()
        return Permit(purpose, 1, candidate, journal_request, ledger_request, is_counted)

    @contextmanager
    def recording(self, permit: Permit) -> Iterator[None]:
        """The journal need not wait for the disk: after a power cut, it asks the ledger."""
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
                self._ledger.answers.keep(self._run, permit.candidate, errors)
        self._end(permit.journal_request, permit.is_counted, Fate.ANSWERED)

    def failed(self, permit: Permit, trial: int | None, failure: Failure) -> None:
        fate, ledger = fate_of(failure), self._ledger
        # A server that has answered nothing may be rejecting everything, by some mistake.
        is_for_good = fate is Fate.REJECTED and self._has_answers
        is_for_good &= not isinstance(failure, BadRequest)
        with ledger.transaction():
            if fate is Fate.UNSENT:
                ledger.refund(permit.ledger_request)
                self._listener.quota(ledger.allowance().left)
            else:
                ledger.release(permit.ledger_request)
            if is_for_good and permit.candidate is not None:
                ledger.answers.keep(self._run, permit.candidate, None)
        self._end(permit.journal_request, permit.is_counted, fate, str(failure))

    def set_aside(self, ids: Indices, state: State) -> None:
        """In the ledger, the answers that disproved these take their place."""
        trials, answers = self.journal.trials, self._ledger.answers
        doomed = set(ids.tolist())
        with self._ledger.transaction():
            for trial in map(trials.__getitem__, doomed):
                errors = None if trial.state is State.FAILED else trial.errors
                answers.discredit(trial.candidate, errors, state.name.lower())
            for first in doomed & trials.repeats.keys():
                for id in trials.repeats[first]:
                    if id not in doomed and trials.answered(id):
                        answers.keep(self._run, trials.candidates[id], trials.errors[id])
        super().set_aside(ids, state)

    def _recover(self) -> None:
        """Settle the requests that were in flight when the run last ended."""
        trials = self.journal.trials
        for request in self.journal.requests(in_flight=True):
            fate, id = Fate.LOST, request.trial
            if id is not None and id in trials.pending and trials.first_of(id) == id:
                known = self.recall(trials.candidates[id])
                if known and known.run == self._run:
                    rejected = known.errors is None
                    fate = Fate.REJECTED if rejected else Fate.ANSWERED
                    state = State.FAILED if rejected else State.ANSWERED
                    self.journal.settle([id], state, known.errors)
            self._end(request.id, request.purpose is not Purpose.SUBMIT, fate)

    def _obstacle(self, candidate: Genes | None) -> Wait | Halt | None:
        ledger, account, now = self._ledger, self._ledger.account, time.time()
        if candidate is not None and (
            ledger.is_claimed(candidate) or ledger.answers.recall(candidate)
        ):
            return Wait("another run is asking for the same candidate", now + TWIN_POLL_SECONDS)
        if rate := account.requests_per_second:
            last_sent = ledger.last_sent()
            if last_sent <= now < (due := last_sent + PACE_MARGIN / rate):
                return Wait("keeping to the limit on requests a second", due)
        if daily := account.quota.daily:
            allowance = ledger.allowance()
            self._listener.quota(max(0, daily - allowance.used - 1))
            if allowance.frees_at is not None:
                reason = f"The daily quota of {daily:,} is spent."
                return Halt(Stop.QUOTA, reason, allowance.frees_at)
        return None
