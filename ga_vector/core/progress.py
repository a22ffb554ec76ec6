"""What a run tells those who watch it, while it lasts and when it ends."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ga_vector.core.arrays import Genes
from ga_vector.core.objective import Objective
from ga_vector.core.picks import Comparison
from ga_vector.core.stop import Stop

Value = bool | int | float | str | None
"""What a parameter can be."""


@dataclass(frozen=True)
class Scored:
    """A candidate that the evaluator really answered."""

    candidate: Genes
    errors: Mapping[str, float]
    fitness: float
    standard_error: float | None = None
    """Under noise the errors are a model's estimate, and this is the fitness's standard error."""
    parameters: dict[str, Value] | None = None
    """The candidate's values by their names, if the space has named parameters."""


Callback = Callable[[Scored, Scored], object]
"""Gets each answer and the best so far. It stops the run by returning True, or by StopIteration."""


@dataclass(frozen=True)
class Wait:
    reason: str
    """Such as "the daily quota is spent"."""
    until: float
    """Seconds since the epoch."""


@dataclass(frozen=True)
class Progress:
    """A moment of a run. It is safe to read later, and from another thread."""

    folder: Path
    is_mock: bool
    is_paid: bool
    activity: str
    generation: int
    queries: int
    """Charged against the budget, failures included."""
    budget: int | None
    quota_left: int | None
    best: Scored | None
    trend: Sequence[float]
    """The best fitness after each evaluation, from the first answer on."""
    wait: Wait | None


class Observer:
    """Override what you need. It is called on the run's own thread, so it must be quick."""

    def aim(self, objective: Objective) -> None:
        """Called once, as soon as the errors have names."""

    def update(self, progress: Progress) -> None:
        """Called after every answer or batch of them, and when a wait begins or ends."""

    def notice(self, text: str) -> None:
        """A sentence to keep on the screen. It may quote a server, so it is never markup."""


@dataclass(frozen=True)
class Outcome:
    folder: Path
    is_mock: bool
    is_paid: bool
    stop: Stop
    reason: str
    """A sentence that says why the run stopped. It may quote a server."""
    best: Scored | None
    start: Scored | None
    """The best of the user's start vectors, if any was answered."""
    objective: Objective
    confirmed: bool
    """Whether a model foretold the best's answer, or a second one bore it out."""
    doubted: Scored | None
    """An answer that looks far better still, and that could not be checked."""
    queries: int
    """Charged against the budget, over the whole run."""
    failed: int
    """Those of `queries` that brought no answer."""
    reused: int
    """Answers that came free from the ledger."""
    budget: int | None
    quota_left: int | None
    frees_at: float | None
    """After a `quota` stop, when the next request may go, in seconds since the epoch."""
    files: Sequence[Path]
    """The best candidate in its space's own formats."""
    picks: Comparison = field(default_factory=Comparison)
    outlook: str = ""
    """Whether more queries should help, in words."""

    @property
    def unfinished(self) -> bool:
        """Whether something stopped the run before its own limits did."""
        return self.stop in (Stop.QUOTA, Stop.REFUSED, Stop.FAILING, Stop.INTERRUPTED)
