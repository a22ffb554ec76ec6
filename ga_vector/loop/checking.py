"""Making a check: it goes alone, and its verdict is recorded before anything else is asked."""

from contextlib import nullcontext

from ga_vector.core.batch import Batch
from ga_vector.core.trials import State
from ga_vector.core.wording import some_of
from ga_vector.gate.gate import Gate
from ga_vector.loop.context import RunContext
from ga_vector.search import checks
from ga_vector.search.search import Search

# Under a tiny quota, checks would leave no query for the search. So many go between two.
TRIALS_BETWEEN_RESTS = 5
CHANGED = (
    "The evaluator has changed: old candidates now get other answers. This run's earlier answers "
    "are set aside, and the search starts again from its best."
)


def check_old_answers(context: RunContext, search: Search) -> None:
    """The evaluator may have changed while the run was at rest. Unpaid checks need no budget."""
    gate, trials = context.gate, search.trials
    since = len(trials) - checks.is_checking(trials)
    with nullcontext() if context.evaluator.account else gate.outside_budget():
        make_check(gate, None)
        while not gate.halt() and (check := checks.opening_check(trials, search.scrutiny, since)):
            context.monitor.begin(check)
            make_check(gate, check)


def check_after_rest(context: RunContext, search: Search) -> None:
    """As on a resume, when `--wait` has sat out a quota."""
    trials = search.trials
    if all(trials.first_of(id) == id for id in trials.order[-TRIALS_BETWEEN_RESTS:].tolist()):
        check_old_answers(context, search)


def make_check(gate: Gate, check: Batch | None) -> None:
    """With None, finish the check that a crash left pending or unjudged."""
    trials = gate.journal.trials
    if check:
        gate.journal.add(check)
    if checks.is_checking(trials):
        gate.evaluate(trials.pending[-1:])
    while verdict := checks.review(trials):
        gate.set_aside(verdict.ids, verdict.state)
        trial = trials[verdict.ids[0]]
        errors = some_of([f"{error:g}" for error in trial.errors])
        wrong = f"The answer to trial {trial.id} ({errors}) did not hold. It is set aside."
        gate.listener.notice(CHANGED if verdict.state is State.STALE else wrong)
