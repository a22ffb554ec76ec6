"""Counting queries against the budget, and recording how they ended."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.core.progress import Wait
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.evaluators.base import Failure, Refused, Rejected, Unsent, Unusable
from ga_vector.gate.cancellation import Halt
from ga_vector.store.journal import COMMIT_SECONDS, Journal
from ga_vector.store.records import Answer, Fate, Purpose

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
    is_counted: bool = True
    """Whether it counts against the budget."""
    began: float = field(default_factory=time.monotonic)


class Accounting:
    """For unpaid queries. One that a crash loses is simply made again, and counts once."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._totals = journal.totals
        self._in_flight = 0
        self._is_unlimited = False

    @property
    def room(self) -> int:
        """How many more queries the budget allows."""
        if self._totals.budget is None or self._is_unlimited:
            return sys.maxsize
        return self._totals.budget - self._totals.queries - self._in_flight

    @contextmanager
    def outside_budget(self) -> Iterator[None]:
        """Within, a spent budget stops nothing, and counts no further."""
        self._is_unlimited = True
        try:
            yield
        finally:
            self._is_unlimited = False

    def halt(self) -> Halt | None:
        if self.room > 0:
            return None
        reason = f"The budget of {self._totals.budget:,} is spent."
        if lost := self._totals.lost:
            reason += f" It includes {lost:,} lost in flight when the run was cut off."
        return Halt(Stop.BUDGET, reason)

    def recall(self, candidate: Genes) -> Answer | None:
        return None

    def admit(
        self,
        purpose: Purpose,
        count: int = 1,
        trial: int | None = None,
        candidate: Genes | None = None,
    ) -> Permit | Wait | Halt:
        """Leave to send up to `count` queries, or what stands in the way."""
        if halt := self.halt():
            return halt
        self._in_flight += count
        return Permit(purpose, count)

    @contextmanager
    def recording(self, permit: Permit) -> Iterator[None]:
        """Around the records of a reply. Only a quick answer, cheap to get again, may wait."""
        yield
        if time.monotonic() - permit.began >= COMMIT_SECONDS:
            self.journal.commit()
        else:
            self.journal.commit_if_due()

    def rest(self) -> None:
        """Nothing is happening, so bring the files up to date."""
        self.journal.commit()

    def close(self, permit: Permit) -> None:
        self._in_flight -= permit.count

    def answered(self, permit: Permit, count: int = 1, errors: Floats | None = None) -> None:
        self._charge(count)

    def failed(self, permit: Permit, trial: int | None, failure: Failure) -> None:
        request = self.journal.open_request(permit.purpose, trial, time.time())
        self._end(request, self._charge(1), fate_of(failure), str(failure))

    def set_aside(self, ids: Indices, state: State) -> None:
        self.journal.set_aside(ids, state)

    def _charge(self, count: int) -> bool:
        is_counted = self._totals.queries < (self._totals.budget or sys.maxsize)
        self._totals.queries += count * is_counted
        return is_counted

    def _end(self, request: int, is_counted: bool, fate: Fate, note: str | None = None) -> None:
        self.journal.close_request(request, fate, note)
        if not is_counted or fate is Fate.ANSWERED:
            return
        if fate is Fate.UNSENT:
            self._totals.queries -= 1
        else:
            self._totals.failed += 1
            self._totals.lost += fate is Fate.LOST


def fate_of(failure: Failure) -> Fate:
    return next((FATES[kind] for kind in FATES if isinstance(failure, kind)), Fate.UNUSABLE)
