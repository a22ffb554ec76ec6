"""What every evaluator and its settings can do, and the ways in which an evaluation fails."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar

from ga_vector.core.account import Account
from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.secrets import masked
from ga_vector.section import Section
from ga_vector.spaces.tour.cities import Cities
from ga_vector.spaces.vector.parameters import Naming

Errors = Sequence[float] | Floats
"""One candidate's errors, in the order of the evaluator's `names`."""


# How Python, and so a command that is written in it, reports a mistake in a program.
MISTAKE = re.compile(
    r"(Name|UnboundLocal|Type|Attribute|Import|ModuleNotFound|Syntax|Indentation|Index|Key"
    r"|NotImplemented)Error\b|ValueError: .*(shape|broadcast|dimension|unpack|ambiguous)"
)


class Failure(Exception):
    """No answer came. The message is stored and shown, so any key in it is masked."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(masked(message, outside=False))
        self.retry_after = retry_after
        """Seconds for which the server asked to be left alone."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (type(self), str(self)), vars(self)


def _arrived(kind: type[Failure], message: str) -> Failure:
    """A worker is never sent the key, so its failures are masked where they arrive."""
    return kind(masked(message))


class Unsent(Failure):
    """The request surely never arrived. It is free, and is tried again."""

    def __init__(
        self, message: str, retry_after: float | None = None, *, lasting: bool = False
    ) -> None:
        super().__init__(message, retry_after)
        self.lasting = lasting
        """Whether no retry can mend its cause, such as a bad certificate."""


class Unusable(Failure):
    """The request may have arrived, and no usable reply came. It is charged, and tried again."""


class Misdirected(Unusable):
    """The reply, which the message shows, says that the address or the protocol is wrong.

    It is charged. From a server that has answered before, it may be a passing fault.
    """

    def __init__(self, message: str, retry_after: float | None = None, *, cause: str = "") -> None:
        super().__init__(message, retry_after)
        self.cause = cause
        """The likely cause, as a whole sentence."""


class Rejected(Failure):
    """This candidate has no answer. It is charged, and not sent again."""


class BadRequest(Rejected):
    """Servers also say this of a passing fault of their own, so a later run may ask again."""


class Bug(Rejected):
    """The fault is plainly in the user's code, such as a NameError, and not in this candidate."""


class Refused(Failure):
    """The server will answer nothing for now. It is charged, and the run stops at once."""


class Evaluator(ABC):
    """Several workers may call it at once. For processes and Dask it must also pickle.

    The gate checks that errors are finite and as many as the names. An exception that is not a
    `Failure` ends the run.
    """

    account: Account | None = None
    """None if queries are unpaid: those skip the ledger, and are recorded in batches."""
    names: tuple[str, ...] = ()
    """Needed only where the settings give none: the errors' names, once an answer shows them."""
    batched: bool = False
    """Whether the gate should call `evaluate_batch`. Only for unpaid evaluators."""

    @abstractmethod
    def evaluate(self, candidate: Genes) -> Errors:
        """The errors of one `(genes,)` candidate, or a `Failure`."""

    def evaluate_batch(self, candidates: Genes) -> Floats:
        """`(count, errors)`, with NaN in a rejected row. A `Failure` stands for every row."""
        raise NotImplementedError


@dataclass(frozen=True)
class Outline(Naming):
    """What an evaluator may know of the space, before there is any candidate."""

    cities: Cities | None = None
    """Of a tour."""


class EvaluatorSection(Section):
    """The base of every kind of `evaluator` section."""

    adjustable: ClassVar[frozenset[str]] = frozenset()
    """The keys, dotted if nested, that do not affect answers. A resume may change no other."""
    scrutiny: ClassVar[Scrutiny] = Scrutiny.SUSPECTS

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """The names of the errors."""

    @property
    def is_mock(self) -> bool:
        """Whether the server lives only for this run, which then has a ledger of its own."""
        return False

    def check_placeholders(self, space: Outline) -> None:
        """Refuse a `{name}` that the space lacks, as `open` would."""

    @abstractmethod
    def open(self, space: Outline) -> AbstractContextManager[Evaluator]:
        """The evaluator, for the length of a run. Opening it evaluates nothing."""
