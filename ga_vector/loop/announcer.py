"""Following a gate that has no live view: for a submission, or a user's script."""

from collections.abc import Callable
from math import inf, nan

from ga_vector.core.arrays import users_copy
from ga_vector.core.progress import Scored, Wait
from ga_vector.core.trials import Trials
from ga_vector.evaluators.base import Failure
from ga_vector.gate.listener import Listener
from ga_vector.search import recommend
from ga_vector.store.journal import Journal
from ga_vector.views.words import moment


class Announcer(Listener):
    def __init__(self, journal: Journal, say: Callable[[str], None]) -> None:
        self.last_failure: Failure | None = None
        self._journal = journal
        self._say = say
        self._wait: Wait | None = None

    def recorded(self) -> None:
        record_best(self._journal, recommend.best(self._journal.trials, wary=True))

    def failed(self, failure: Failure) -> None:
        self.last_failure = failure

    def idle(self, wait: Wait | None) -> None:
        if wait and wait != self._wait:
            self._say(f"Waiting until {moment(wait.until)}: {wait.reason}")
        self._wait = wait

    def notice(self, text: str) -> None:
        self._say(text)


def as_answered(trials: Trials, id: int) -> Scored:
    """A trial with its own answer, and no model's estimate. NaN if it has none."""
    errors, candidates, objective = trials.errors[[id]], trials.candidates[[id]], trials.objective
    cost = float(trials.costs_of(errors, candidates)[0]) if errors.size else inf
    named = dict(zip(objective.names, errors[0].tolist(), strict=True))
    return Scored(users_copy(candidates[0]), named, objective.sign * cost if cost < inf else nan)


def record_best(journal: Journal, id: int | None) -> Scored | None:
    """Copy the best into the totals, so that `status` need not read the trials."""
    best = None if id is None else recommend.scored(journal.trials, id)
    journal.totals.errors = dict(best.errors) if best else None
    journal.totals.fitness = best.fitness if best else None
    return best
