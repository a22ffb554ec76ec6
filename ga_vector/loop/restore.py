"""Building a run's search from its journal, by the same steps for a new run and a resumed one."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ga_vector.assembly.searches import build_search, read_hints
from ga_vector.core.batch import Batch, Hints
from ga_vector.core.errors import InputError
from ga_vector.core.trials import Trials
from ga_vector.evaluators.base import Rejected
from ga_vector.evaluators.error_server import ErrorServer
from ga_vector.loop.parts import Parts
from ga_vector.search.search import Search
from ga_vector.settings.run import Settings
from ga_vector.settings.vector import VectorSettings
from ga_vector.store.records import Purpose
from ga_vector.views.words import counted


def restore(parts: Parts) -> Search:
    journal, trials, earlier = parts.journal, parts.journal.trials, parts.earlier
    settings = _with_servers_start(parts)
    hints = _hints(parts, settings) if journal.names else None
    with parts.cancellation.breakable():
        search = build_search(settings, trials, hints)

    journal.note("settings", settings.model_dump(mode="json"))
    rescored = earlier.objective.build(journal.names) != trials.objective
    if rescored or (earlier.search, earlier.seed) != (settings.search, settings.seed):
        journal.begin_epoch()
    parts.monitor.follow(search)
    journal.commit()
    if trials.lowest is None:
        parts.gate.trust(search.genetic.space.random(np.random.default_rng(settings.seed), 1)[0])
    else:
        parts.gate.trust(trials.candidates[trials.lowest])
    return search


def with_late_history(parts: Parts, search: Search) -> Search:
    """A history cannot be read until the errors have names, so the search has begun without it."""
    journal, trials = parts.journal, search.trials
    if not parts.history or search.genetic.hints or not trials.objective.names:
        return search
    hints = _hints(parts, parts.settings)
    first = build_search(parts.settings, Trials(trials.objective), hints).ask()
    if isinstance(first, Batch) and (rest := first.only(trials.fresh(first.candidates))):
        parts.monitor.begin(rest)
        journal.add(replace(rest, population=search.genetic.population(trials)))
    return build_search(parts.settings, trials, hints)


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


def _hints(parts: Parts, settings: Settings) -> Hints | None:
    """The history is read once, and then lives in the journal."""
    journal, hints = parts.journal, parts.journal.hints
    if hints is None and parts.history:
        hints = read_hints(settings, Path(parts.history), journal.names)
        journal.keep_hints(hints)
        rows = counted(len(hints.errors), "row")
        parts.monitor.notice(f"The history gives {rows}, as hints and not answers.")
    return hints
