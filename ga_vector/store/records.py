"""The things that a journal and a ledger record. Every value here is part of their format."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.facts import Brood
from ga_vector.core.stop import Stop


class State(IntEnum):
    """What became of an evaluation."""

    PENDING = 0
    ANSWERED = 1
    """By a query of this run."""
    REUSED = 2
    """Answered free, from the ledger."""
    FAILED = 3
    """Rejected, or given up after failing alone. It is not sent again."""


class Purpose(StrEnum):
    """Why a request was sent."""

    EVALUATE = "evaluate"
    CHECK = "check"
    """To see whether the server still answers a candidate as it did."""
    START = "start"
    SUBMIT = "submit"


class Fate(StrEnum):
    """How a request ended."""

    ANSWERED = "answered"
    UNSENT = "unsent"
    UNUSABLE = "unusable"
    REJECTED = "rejected"
    REFUSED = "refused"
    LOST = "lost"
    """Its process ended while it was in flight."""


@dataclass
class Totals:
    """A run's totals, kept so that `status` need not read its evaluations."""

    queries: int = 0
    """Charged against the budget."""
    failed: int = 0
    """Those of `queries` that brought no answer."""
    lost: int = 0
    """Those of `failed` that were in flight when their process ended."""
    reused: int = 0
    """Answers that came free from the ledger."""
    budget: int | None = None
    errors: dict[str, float] | None = None
    """Of the best candidate."""
    fitness: float | None = None
    stop: Stop | None = None


@dataclass(frozen=True)
class Generation:
    """A recorded brood, whose arrays the journal fills in as its evaluations settle."""

    first: int
    """The number of its first evaluation."""
    brood: Brood
    errors: Floats
    states: Indices

    @property
    def pending(self) -> list[int]:
        rows: list[int] = np.flatnonzero(self.states == State.PENDING).tolist()
        return rows


@dataclass(frozen=True)
class Past:
    """A run's broods, and arrays by evaluation number."""

    broods: list[Brood]
    errors: Floats
    states: Indices
    queries: Indices
    """The queries charged when each evaluation settled; 0 while it is pending."""

    def generations(self) -> Iterator[Generation]:
        first = 0
        for brood in self.broods:
            rows = slice(first, first + len(brood))
            yield Generation(first, brood, self.errors[rows], self.states[rows])
            first = rows.stop
