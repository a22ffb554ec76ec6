"""Making a check: it goes alone, and its verdict is recorded before anything else is asked."""

from ga_vector.core.batch import Batch
from ga_vector.core.trials import State
from ga_vector.gate.gate import Gate
from ga_vector.search import checks

CHANGED = (
    "The evaluator has changed: old candidates now get other answers. This run's earlier answers "
    "are set aside, and the search starts again from its best."
)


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
        errors = ", ".join(f"{error:g}" for error in trial.errors[:5])
        wrong = f"The answer to trial {trial.id} ({errors}) did not hold. It is set aside."
        gate.listener.notice(CHANGED if verdict.state is State.STALE else wrong)
