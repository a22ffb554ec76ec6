"""Why a run ends."""

from enum import StrEnum


class Stop(StrEnum):
    CONVERGED = "converged"
    EXHAUSTED = "exhausted"
    TARGET = "target"
    BUDGET = "budget"
    TIME = "time"
    QUOTA = "quota"
    REFUSED = "refused"
    FAILING = "failing"
    INTERRUPTED = "interrupted"
    CALLBACK = "callback"
    WAITING = "waiting"
    """For scores that a person fetches."""
    SCRIPT = "script"
    """The run is the record of a user's own script, which ends when it likes."""
