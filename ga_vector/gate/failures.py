"""Telling a candidate that always fails from a server that is down, at the least cost."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from ga_vector.core.arrays import Genes
from ga_vector.evaluators.base import Bug, Failure, Misdirected, Rejected, Unusable

MOST_TRIES = 4
# Failures in a row, and rejections in a row, after which a control is asked.
SUSPECT_FAILURES = 5
SUSPECT_REJECTIONS = 20
SUSPECT_FIRST_REJECTIONS = 10
# A free evaluator that has never answered is given this many, unless it plainly has a bug.
MOST_FIRST_REJECTIONS = 1000


class NextStep(Enum):
    AGAIN = auto()
    LATER = auto()
    GIVE_UP = auto()


class FailurePolicy:
    """A candidate is given up only if it fails both before and after another one's answer.

    The rest of its batch usually gives that answer. Otherwise a control does: a candidate that
    was answered before. Once such candidates have proved common, an answer just before the first
    failure will do, at the risk of giving up one candidate when the server goes down.
    """

    def __init__(self, is_exploring: bool) -> None:
        self.is_exploring = is_exploring
        """Whether it is free to go on looking for the first candidate that has an answer."""
        self.control: Genes | None = None
        self.has_answers = False
        self.rejections = 0
        """In a row."""
        self.last_rejection: Rejected | None = None
        self._bugs = 0
        # Tries before a candidate waits its turn: more once retries cure, fewer once they do not.
        self._tries = MOST_TRIES - 1
        self._failures: Counter[int] = Counter()
        self._failed_alone: set[int] = set()
        self._just_answered = False

    def answered(self, trials: Iterable[int] = ()) -> None:
        self.has_answers, self.rejections, self._just_answered = True, 0, True
        self.is_exploring = False
        if self._failures:
            for trial in trials:
                if self._failures.pop(trial, 0):
                    self._tries = min(MOST_TRIES, self._tries + 1)
            self.vouch()

    def vouch(self) -> None:
        """The server is up, so whatever has failed so far may be at fault itself."""
        self._failed_alone = set(self._failures)

    def failed(self, trial: int, failure: Failure) -> NextStep:
        just_answered, self._just_answered = self._just_answered, False
        if isinstance(failure, Rejected):
            self.rejections, self.last_rejection = self.rejections + 1, failure
            self._bugs = self._bugs + 1 if isinstance(failure, Bug) else 0
            return NextStep.GIVE_UP
        if not _may_be_the_candidate(failure):
            return NextStep.AGAIN
        self._failures[trial] += 1
        if just_answered and self._tries == 1:
            self._failed_alone.add(trial)
        if self._failures[trial] < self._tries:
            return NextStep.AGAIN
        if self._failures[trial] == self._tries or trial not in self._failed_alone:
            return NextStep.LATER
        del self._failures[trial]
        self._tries = max(1, self._tries - 1)
        return NextStep.GIVE_UP

    @property
    def rejects_too_many(self) -> bool:
        if self.is_exploring:
            return (
                self._bugs >= SUSPECT_FIRST_REJECTIONS or self.rejections >= MOST_FIRST_REJECTIONS
            )
        limit = SUSPECT_REJECTIONS if self.has_answers else SUSPECT_FIRST_REJECTIONS
        return self.rejections >= limit

    def needs_control(self, next_up: int, streak: Sequence[Failure]) -> bool:
        """Whether sending the next trial could teach us nothing about whose fault it is."""
        if not streak or not _may_be_the_candidate(streak[-1]):
            return False
        if isinstance(streak[-1], Misdirected) and not self.has_answers:
            return True  # the run stops at the next such reply, so it must not be this candidate's
        stuck = self._failures[next_up] >= self._tries and next_up not in self._failed_alone
        return stuck or len(streak) >= SUSPECT_FAILURES


def _may_be_the_candidate(failure: Failure) -> bool:
    return isinstance(failure, Unusable) and failure.retry_after is None
