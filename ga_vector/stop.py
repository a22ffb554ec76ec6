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
