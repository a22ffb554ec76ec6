"""Building a run's search from its journal, by the same steps for a new run and a resumed one."""

from pathlib import Path

import numpy as np

from ga_vector.core.errors import InputError
from ga_vector.core.facts import Hints
from ga_vector.evaluators.base import Rejected
from ga_vector.evaluators.error_server import ErrorServer
from ga_vector.loop.parts import Parts
from ga_vector.search.genetic import Search
from ga_vector.settings.run import Settings
from ga_vector.settings.vector import VectorSettings
from ga_vector.store.journal import Journal
from ga_vector.store.records import Generation, Purpose


def restore(parts: Parts) -> tuple[Search, Generation | None]:
    """The search, told every finished brood; and the unfinished brood, if there is one."""
    journal = parts.journal
    generations = list(journal.past().generations())
    parts.gate.recover(generations[-1] if generations else None)
    settings = _with_servers_start(parts)
    hints = _hints(journal, settings)
    with parts.cancellation.breakable():
        objective = settings.objective.build(journal.names)
        search = settings.space.search(settings.search, objective, settings.seed, hints)

    generations = _adopt(journal, parts.earlier, settings, generations)
    unfinished = generations.pop() if generations and generations[-1].pending else None
    for generation in generations:
        search.tell(generation.brood, generation.errors)

    parts.monitor.follow(search, hints, unfinished)
    journal.commit()
    if search.archive.best is None:
        parts.gate.trust(search.space.random(np.random.default_rng(settings.seed), 1)[0])
    else:
        parts.gate.trust(search.archive.candidates[search.archive.best])
    return search, unfinished


def _with_servers_start(parts: Parts) -> Settings:
    settings, space = parts.settings, parts.settings.space
    if not isinstance(space, VectorSettings) or space.start != "server":
        return settings
    if not isinstance(parts.evaluator, ErrorServer):
        raise InputError("space.start: only an error server has a start to give. Name a file.")
    try:
        start = parts.gate.request(Purpose.START, parts.evaluator.start)
    except Rejected as rejection:
        raise InputError(f"space.start: the server gave none ({rejection}). Name a file.") from None
    space = space.model_copy(update={"start": start}).loaded()
    settings = settings.model_copy(update={"space": space})
    parts.journal.note("settings", settings.model_dump(mode="json"))
    parts.journal.commit()
    return settings


def _hints(journal: Journal, settings: Settings) -> Hints | None:
    """The history is read once, and then lives in the journal."""
    hints = journal.hints
    if hints is None and (history := journal.fact("history")):
        hints = settings.space.hints(Path(history), journal.names)
        journal.keep_hints(hints)
    return hints


def _adopt(
    journal: Journal, earlier: Settings, settings: Settings, generations: list[Generation]
) -> list[Generation]:
    """Record the settings, and withdraw unsent candidates that were bred under others."""
    journal.note("settings", settings.model_dump(mode="json"))
    rescored = earlier.objective.build(journal.names) != settings.objective.build(journal.names)
    rebred = (earlier.search, earlier.seed) != (settings.search, settings.seed)
    if (rescored or rebred) and generations and generations[-1].pending:
        # A guide's notes expect its whole brood, and its model learns from it under any objective.
        guided = generations[-1].brood.memory and settings.search.guide != "none"
        if not guided:
            journal.withdraw_pending(generations[-1])
            generations = list(journal.past().generations())
    if rescored:
        journal.note("rescored_after", len(generations))
    return generations
