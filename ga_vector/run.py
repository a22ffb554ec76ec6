"""A run: the loop that joins the search to the gate, and what it stands on.

    search.ask → journal → gate: ledger? budget? quota? → evaluator → journal → search.tell

The search depends only on its seed and on what it is told, and the journal holds all that it
was told. So a resume is no special case: a new run is the resume of an empty journal.
"""

from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

import numpy as np

from ga_vector.evaluators.base import Evaluator
from ga_vector.facts import Genes
from ga_vector.gate.brake import Brake, Halt, interruption
from ga_vector.gate.gate import Gate
from ga_vector.progress import Observer, Outcome
from ga_vector.restore import check_changes, read_hints, replay, with_servers_start
from ga_vector.scoreboard import Scoreboard
from ga_vector.search.genetic import Search
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.stop import Stop
from ga_vector.store.folders import ledger_path
from ga_vector.store.journal import Journal
from ga_vector.store.records import Generation
from ga_vector.workers import open_pool

ENDINGS = {
    Stop.CONVERGED: "More queries would not improve the best.",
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
    brake = Brake(settings.seconds)
    with ExitStack() as stack:
        enter = stack.enter_context
        settings = settings.loaded()
        objective = settings.objective.build(settings.evaluator.names)
        journal = enter(Journal.resume(folder) if resume else _create(folder, settings, history))
        stored = load(Settings, stored=journal.fact("settings")).settings if resume else settings
        check_changes(stored, settings)
        journal.standing.budget, journal.standing.stop = settings.budget, None

        evaluator = evaluator or enter(settings.evaluator.open(settings.space))
        is_paid = evaluator.tariff is not None
        pool = enter(open_pool(settings.workers, is_paid))
        board = Scoreboard(settings, observer or Observer(), is_paid)
        ledger = ledger_path(folder, settings.evaluator.is_mock)
        gate = enter(
            Gate.open(journal, evaluator, ledger, pool=pool, brake=brake, watcher=board, wait=wait)
        )
        board.till = gate.till
        enter(brake.catching_signals())

        try:
            settings = with_servers_start(settings, evaluator, gate, journal)
            hints = read_hints(journal, settings)
            with brake.breakable():
                search = settings.space.search(settings.search, objective, settings.seed, hints)
            unfinished = replay(journal, gate, search, stored, settings)
            board.follow(search, hints, unfinished)
            journal.commit()
            gate.trust(_witness(search))
            stop = _evolve(search, unfinished, journal, gate, brake, board)
            return board.close(Halt(stop, ENDINGS[stop]))
        except Halt as halt:
            return board.close(halt)
        except KeyboardInterrupt:
            return board.close(interruption())


def _evolve(
    search: Search,
    generation: Generation | None,
    journal: Journal,
    gate: Gate,
    brake: Brake,
    board: Scoreboard,
) -> Stop:
    """Go on until the search ends by itself. Every other ending is a `Halt`."""
    while True:
        if generation is None:
            if halt := brake.halt():
                raise halt
            with brake.breakable():
                brood = search.ask()
            if isinstance(brood, Stop):
                return brood
            if halt := gate.till.halt():
                raise halt
            generation = journal.begin(brood)
        board.begin(generation)
        try:
            gate.evaluate(generation)
        finally:
            # Even a brood that was cut short counts toward the best.
            search.tell(generation.brood, generation.errors)
            board.told()
        generation = None


def _create(
    folder: Path, settings: Settings, history: Path | None
) -> AbstractContextManager[Journal]:
    return Journal.create(
        folder,
        settings.model_dump(mode="json"),
        settings.evaluator.names,
        mock=settings.evaluator.is_mock,
        history=history and str(history.absolute()),
    )


def _witness(search: Search) -> Genes:
    """A candidate that should be answerable: the best so far, or else one from anywhere."""
    if (best := search.archive.best) is not None:
        return np.array(search.archive.candidates[best])
    return np.array(search.space.random(np.random.default_rng(0), 1)[0])
