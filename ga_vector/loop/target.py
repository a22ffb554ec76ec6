"""Whether a run has reached its `target`, by an answer that is borne out."""

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.batch import Batch
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.search import checks, recommend


def at_target(trials: Trials, scrutiny: Scrutiny, target: float | None) -> Batch | Stop | None:
    """The stop, or the check that must come before it. None if the search has further to go."""
    if target is None or (best := recommend.best(trials)) is None:
        return None
    sign, wary = trials.objective.sign, scrutiny is Scrutiny.FULL
    if sign * recommend.scored(trials, best).fitness > sign * target:
        return None
    if check := checks.closing_check(trials, scrutiny):
        return check
    if not scrutiny or recommend.is_confirmed(trials, best, wary=wary):
        return Stop.TARGET
    # A run's only answer gets no closing check, and here the run would end on it.
    is_unchecked = trials.first_of(best) not in trials.repeats and not checks.is_checking(trials)
    return checks.repeat(trials, best, "confirming an answer") if is_unchecked else None
