"""A run: the loop that joins the search to the gate.

    search.ask → journal → gate: ledger? budget? quota? → evaluator → journal → search.tell

The search depends only on its seed and on what it is told, and the journal holds all that it
was told. So a resume is no special case: a new run is the resume of an empty journal.
"""

from pathlib import Path

from ga_vector.evaluators.base import Evaluator
from ga_vector.gate.brake import Halt, interruption
from ga_vector.progress import Observer, Outcome
from ga_vector.restore import restore
from ga_vector.rig import Rig, open_rig
from ga_vector.search.genetic import Search
from ga_vector.settings.run import Settings
from ga_vector.stop import Stop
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
) -> Outcome:
    """Search until something says stop. A ready `evaluator` stands in for that of the settings."""
    observer = observer or Observer()
    with open_rig(settings, folder, resume, history, evaluator, observer, wait) as rig:
        try:
            search, unfinished = restore(rig)
            if unfinished:
                _answer(rig, search, unfinished)
            ending = _evolve(rig, search)
        except Halt as halt:
            ending = halt
        except KeyboardInterrupt:
            ending = interruption()
        return rig.board.close(ending)


def _evolve(rig: Rig, search: Search) -> Halt:
    while not (halt := rig.brake.halt()):
        with rig.brake.breakable():
            brood = search.ask()
        if isinstance(brood, Stop):
            return Halt(brood, ENDINGS[brood])
        # Asked first, so that a search which converges on its last query says so.
        if halt := rig.gate.halt():
            break
        _answer(rig, search, rig.journal.begin(brood))
    return halt


def _answer(rig: Rig, search: Search, generation: Generation) -> None:
    rig.board.begin(generation)
    try:
        rig.gate.evaluate(generation)
    finally:
        # Even a brood that was cut short counts toward the best.
        search.tell(generation.brood, generation.errors)
        rig.board.told()
