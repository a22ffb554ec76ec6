"""The kinds of parameter, as they are written in Python. They are checked with the settings."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ga_vector.core.progress import Value


@dataclass(frozen=True)
class Float:
    """A real number, with both ends included. `log` searches it by ratios."""

    low: float
    high: float
    log: bool = False
    integer: bool = field(default=False, init=False, repr=False)


@dataclass(frozen=True)
class Int:
    """A whole number, with both ends included. `log` searches it by ratios."""

    low: int
    high: int
    log: bool = False
    integer: bool = field(default=True, init=False, repr=False)


@dataclass(frozen=True)
class Choice:
    """One of some texts, numbers, booleans or None. The first is the default start."""

    choices: Iterable[Value]
