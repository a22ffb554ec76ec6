"""The things that a journal and a ledger record. Every value here is part of their format."""

from dataclasses import dataclass
from enum import StrEnum

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.stop import Stop


class Purpose(StrEnum):
    """Why a request was sent."""

    EVALUATE = "evaluate"
    CHECK = "check"
    """To see whether the server still answers as it did. The answer is no trial of the run."""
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


@dataclass(frozen=True)
class Request:
    """A row of a journal: a paid request, or an unpaid one that failed."""

    id: int
    sent: float
    purpose: Purpose
    trial: int | None
    fate: Fate | None
    """None while it is in flight."""
    note: str | None


@dataclass
class Totals:
    """A run's totals, kept so that `status` need not read its trials."""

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
class Payment:
    """A request that counts against a quota, with whatever identifies it in other files."""

    time: float
    fingerprint: bytes | None
    """Of its candidate."""
    run: str | None = None
    sent: float | None = None
    """With `run`, its row in a journal."""
    source: str | None = None
    """Its row in a ledger of version 1, which did not record the run."""


@dataclass(frozen=True)
class Answer:
    candidate: Genes
    errors: Floats | None
    """None if the candidate was rejected."""
    run: str
    time: float
    question: str = ""
    set_aside: str | None = None
    """Why it is never reused: `wrong`, `stale`, or `repeat` if another stands for its candidate."""
    id: int = 0
    """Its row in the ledger."""
