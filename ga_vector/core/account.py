"""What a paid evaluator's queries cost, and to whom."""

import os
import re
from dataclasses import dataclass, field
from functools import cache
from hashlib import scrypt

LOOPBACK = re.compile(r"(?<=//)(localhost|\[::1\])(?=[:/]|$)")
HOUR = 3600
DAY = 24 * HOUR


@dataclass(frozen=True)
class Quota:
    """A limit on requests a day. Times are seconds since the epoch."""

    daily: int | None = None
    reset_hour: float | None = None
    """In UTC. None counts over any 24 hours."""

    def counted_since(self, now: float) -> float:
        """Requests after this time still count."""
        if self.reset_hour is None:
            return now - DAY
        return now - (now - self.reset_hour * HOUR) % DAY

    def expiry(self, requested: float) -> float:
        """When a request stops counting."""
        return DAY + (requested if self.reset_hour is None else self.counted_since(requested))


@dataclass(frozen=True)
class Account:
    """Answers and quota are shared by all runs that have the same server and key."""

    server: str
    """An address that is safe to store and to show."""
    key: str = field(repr=False)
    quota: Quota = field(default_factory=Quota)
    requests_per_second: float | None = None
    noise: float = 0.05
    """The relative difference between two answers for one candidate that is still only noise."""
    question: str = ""
    """Tells apart ways of asking one server, which share its quota but not its answers."""

    def key_hash(self, salt: bytes) -> bytes:
        """What stands for the key in a file."""
        return _hashed(self.key, salt)

    def is_at(self, server: str) -> bool:
        return canonical(server) == canonical(self.server)


def canonical(server: str) -> str:
    """One server has one spelling, so that it has one quota."""
    return LOOPBACK.sub("127.0.0.1", server, 1)


@cache
def _hashed(key: str, salt: bytes) -> bytes:
    """Slow and salted, so that a short key cannot be guessed from a file that is passed on."""
    return scrypt(os.fsencode(key), salt=salt, n=2**14, r=8, p=1, dklen=32)
