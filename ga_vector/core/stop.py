"""Why a run ends."""

from enum import StrEnum


class Stop(StrEnum):
    CONVERGED = "converged"
    EXHAUSTED = "exhausted"
    BUDGET = "budget"
    TIME = "time"
    QUOTA = "quota"
    REFUSED = "refused"
    FAILING = "failing"
    INTERRUPTED = "interrupted"
    SCRIPT = "script"
    """The run is the record of a user's own script, which ends when it likes."""
