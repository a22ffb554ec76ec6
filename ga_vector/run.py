"""A run: the loop that joins the search to the gate.

    search.ask → journal → gate: ledger? budget? quota? → evaluator → journal → search.tell

- The **search** proposes a brood of candidates, and learns from their errors. It does no I/O.
- The **journal** records each brood before any of it is sent, and each answer before it is used.
- The **gate** alone calls the evaluator. It reuses what the **ledger** says was paid for, counts
  the rest against the budget and the quota, retries, and raises `Halt` when it cannot go on.
- The **cancellation** stops the run on a signal or at its time limit.
- The **monitor** keeps the best so far, and tells the observer.

The search depends only on its seed and on what it is told, and the journal holds all that it
was told. So a resume is no special case: a new run is the resume of an empty journal.
"""

from pathlib import Path

from ga_vector.core.progress import Observer, Outcome
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Evaluator
from ga_vector.gate.cancellation import Cancellation, Halt, interruption
from ga_vector.loop.parts import Parts, open_parts
from ga_vector.loop.restore import restore
from ga_vector.search.genetic import Search
from ga_vector.settings.run import Settings
from ga_vector.store.records import Generation

ENDINGS = {
    Stop.CONVERGED: "The search expects no gain from more queries.",
    Stop.EXHAUSTED: "The space is used up: every candidate has been tried.",
}


def run(
    settings: Settings,
    folder: Path,
    *,
    resume: bool = False,
    history: Path | None = None,
    evaluator: Evaluator | None = None,
    observer: Observer | None = None,
    wait: bool = False,
    began: float | None = None,
) -> Outcome:
    """Search until something says stop.

    A ready `evaluator` stands in for that of the settings. `wait` sits out a spent quota. The
    time limit counts from `began`, on the monotonic clock; by default, from now.
    """
    observer, cancellation = observer or Observer(), Cancellation(settings.seconds, began)
    with open_parts(
        settings, folder, resume, history, evaluator, observer, cancellation, wait
    ) as parts:
        try:
            search, unfinished = restore(parts)
            if unfinished:
                _answer(parts, search, unfinished)
            if parts.journal.fact("rescored_after") == search.archive.generations:
                search.regroup()
            ending = _evolve(parts, search)
        except Halt as halt:
            ending = halt
        except KeyboardInterrupt:
            ending = interruption()
        return parts.monitor.close(ending)


def _evolve(parts: Parts, search: Search) -> Halt:
    while not (halt := parts.cancellation.halt(ahead=parts.cancellation.thinking_time)):
        with parts.cancellation.thinking():
            brood = search.ask()
        if isinstance(brood, Stop):
            return Halt(brood, ENDINGS[brood])
        # Asked first, so that a search which converges on its last query says so.
        if halt := parts.gate.halt():
            break
        _answer(parts, search, parts.journal.begin(brood))
    return halt


def _answer(parts: Parts, search: Search, generation: Generation) -> None:
    parts.monitor.begin(generation)
    try:
        parts.gate.evaluate(generation)
    finally:
        # Even a brood that was cut short counts toward the best.
        search.tell(generation.brood, generation.errors)
        parts.monitor.told()
