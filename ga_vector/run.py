"""A run: the loop that joins the search to the gate.

    search.ask → journal → gate: ledger? budget? quota? → evaluator → journal → trials

- The **search** proposes a batch of trials from the trials so far. It does no I/O.
- The **journal** records each trial before it is sent, and each answer before it is used.
- The **gate** alone calls the evaluator. It reuses what the **ledger** says was paid for, counts
  the rest against the budget and the quota, retries, and raises `Halt` when it cannot go on.
- A **check** is a trial that asks a candidate again. An answer that it disproves is set aside.
- The **monitor** tells the observer how the run is going.

The search depends only on its seed and on the trials, and the journal holds those. So a resume is
no special case: a new run is the resume of an empty journal.
"""

from contextlib import suppress
from functools import partial
from pathlib import Path

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.batch import Batch
from ga_vector.core.progress import Callback, Observer, Outcome
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Evaluator
from ga_vector.gate.cancellation import Cancellation, Halt, interruption
from ga_vector.loop.by_hand import standing
from ga_vector.loop.checking import check_after_rest, check_old_answers, make_check
from ga_vector.loop.context import RunContext, open_context
from ga_vector.loop.restore import restore, with_late_history
from ga_vector.loop.target import at_target
from ga_vector.search.search import Search
from ga_vector.settings.run import Settings

ENDINGS = {
    Stop.CONVERGED: "The search expects no gain from more queries.",
    Stop.EXHAUSTED: "The space is used up: every candidate has been tried.",
    Stop.TARGET: "The best is as good as was asked for.",
    Stop.WAITING: "The ask command gives candidates, and tell takes their scores.",
    Stop.BUDGET: "The budget is spent.",
}


def run(
    settings: Settings,
    folder: Path,
    *,
    resume: bool = False,
    history: Path | None = None,
    evaluator: Evaluator | None = None,
    observer: Observer | None = None,
    callback: Callback | None = None,
    wait: bool = False,
    began: float | None = None,
) -> Outcome:
    """Search until something says stop.

    A ready `evaluator` stands in for that of the settings. `wait` sits out a spent quota. The
    time limit counts from `began`, on the monotonic clock; by default, from now.
    """
    observer, cancellation = observer or Observer(), Cancellation(settings.seconds, began)
    opened = open_context(
        settings, folder, resume, history, evaluator, observer, cancellation, wait, callback
    )
    with opened as context:
        try:
            search = restore(context)
            if settings.evaluator.kind == "manual":
                stop = standing(context.journal, settings)
                raise Halt(stop, ENDINGS[stop])
            check_old_answers(context, search)
            ending = _search(context, search)
        except Halt as halt:
            ending = halt
        except KeyboardInterrupt:
            ending = interruption()
        with suppress(Halt):
            context.gate.evaluate([])  # what workers still have
        return context.monitor.close(ending)


def _search(context: RunContext, search: Search) -> Halt:
    gate, cancellation = context.gate, context.cancellation
    while not (halt := cancellation.halt(ahead=cancellation.proposal_seconds)):
        search = with_late_history(context, search)
        last, ending = gate.is_last, _at_target(context, search)
        if gate.unsent and not ending:
            _evaluate(context, search, search.check(last=last) if gate.room else None)
            continue
        with cancellation.proposing():
            batch = ending or search.ask(context.batch_size, last=last)
        # Asked first, so that a search which converges on its last query says so.
        halt = Halt(batch, ENDINGS[batch]) if isinstance(batch, Stop) else gate.halt()
        if not halt and isinstance(batch, Batch):
            _evaluate(context, search, batch)
        elif gate.is_busy:
            gate.evaluate([])  # their answers may change the search's mind
        else:
            break
    assert halt
    return halt


def _at_target(context: RunContext, search: Search) -> Batch | Stop | None:
    return at_target(search.trials, search.scrutiny, context.settings.target)


def _evaluate(context: RunContext, search: Search, batch: Batch | None) -> None:
    """Record a batch, and send what is pending."""
    gate = context.gate
    if batch:
        context.monitor.begin(batch)
    if batch and batch.is_check:
        make_check(gate, batch)
    else:
        if batch:
            context.journal.add(batch)
        keeps_last = search.scrutiny > Scrutiny.NONE and gate.room > 0 and not gate.is_last
        until = partial(_at_target, context, search) if context.can_end_early else None
        gate.evaluate(gate.unsent, reserve=int(keeps_last), overlap=context.overlaps, until=until)
        if gate.has_rested:
            check_after_rest(context, search)
