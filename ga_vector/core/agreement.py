"""When a candidate is asked again, and when its answers count as the same."""

from enum import IntEnum

# Two answers this close differ only by the order of the evaluator's arithmetic.
EXACT = 1e-9
# A difference is noise within so many times the scatter, of which one sample may be small.
SCATTER_MARGIN = 5


class Scrutiny(IntEnum):
    """How readily a candidate is asked again."""

    NONE = 0
    """Never: the answers are our own arithmetic, or a person fetches them."""
    SUSPECTS = 1
    """On resume, and if its answer is at odds with the others. For the user's own code."""
    FULL = 2
    """Also the best at the end, unless a model foretold it. For servers."""
