"""Replies, and what each fault does to one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ga_vector.mock.settings import Faults

REFUSAL = "authentication/usage quota error. This action will be reported."
JUNK = (
    "",
    "[NaN, NaN]",
    "null",
    '"abc"',
    "[true, true]",
    "[1e999, 1e999]",
    "[1.0, 2.0, 3.0]",
    "<html><body>Sign in to the network</body></html>",
)


@dataclass(frozen=True)
class MockReply:
    outcome: str
    """`answer`, `invalid`, `reject`, or the name of a fault."""
    body: str
    status: int = 200
    retry_after: int | None = None
    errors: Sequence[float] | None = None
    """Those in the body, if it answers a vector."""


def draw_fault(faults: Faults, luck: Random) -> str | None:
    shares = faults.shares
    return luck.choices([*shares, None], [*shares.values(), max(0, 1 - sum(shares.values()))])[0]


def spoil(reply: MockReply, fault: str | None, faults: Faults, luck: Random) -> MockReply:
    match fault:
        case None:
            return reply
        case "throttle":
            return MockReply(fault, "Too many requests", 429, faults.retry_after)
        case "error":
            return MockReply(fault, "The server failed", luck.choice([500, 502, 503, 504]))
        case "junk":
            return MockReply(fault, luck.choice(JUNK))
        case "refuse":
            return MockReply(fault, REFUSAL)
        case "wrong":
            if reply.errors is None:
                return reply
            factor = luck.choice(faults.wrong_factors)
            return MockReply(fault, json.dumps([factor * error for error in reply.errors]))
    return MockReply(fault, reply.body, reply.status)  # the rest happen on the wire


def blur(errors: Sequence[float], vector: Sequence[float], faults: Faults) -> list[float]:
    """Errors with their noise and rounding, which depend on the seed and the vector alone."""
    if faults.noise:
        luck = Random(json.dumps([faults.seed, *(gene + 0.0 for gene in vector)]))
        errors = [error * luck.lognormvariate(0, faults.noise) for error in errors]
    return [float(f"{error:.{faults.digits or 17}g}") for error in errors]


def rejects(faults: Faults, vector: Sequence[float]) -> bool:
    region = faults.reject
    return region is not None and min(region.between) <= vector[region.gene] <= max(region.between)
