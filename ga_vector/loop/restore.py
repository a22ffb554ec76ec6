"""Building a run's search from its journal, by the same steps for a new run and a resumed one."""

from pathlib import Path

import numpy as np

from ga_vector.assembly.searches import build_search, late_opening, read_hints
from ga_vector.core.batch import Hints
from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Rejected
from ga_vector.evaluators.error_server import ErrorServer
from ga_vector.loop.context import RunContext
from ga_vector.search.search import Search
from ga_vector.settings.run import Settings
from ga_vector.settings.vector import VectorSettings
from ga_vector.store.records import Purpose


def restore(context: RunContext) -> Search:
    journal, trials, earlier = context.journal, context.journal.trials, context.earlier
    settings = _with_servers_start(context)
    for note in settings.space.notes:
        context.monitor.notice(note)
    hints = _hints(context, settings) if journal.names else None
    with context.cancellation.breakable():
        search = build_search(settings, trials, hints)

    journal.keep_fact("settings", settings.model_dump(mode="json"))
    is_wider = _bounds(earlier) != _bounds(context.settings)
    rescored = earlier.objective.build(journal.names) != trials.objective
    if rescored or is_wider or (earlier.search, earlier.seed) != (settings.search, settings.seed):
        journal.begin_epoch()
    if rescored or (settings.search.guide == "none" != earlier.search.guide):
        journal.drop_estimates()
    context.monitor.follow(search)
    journal.commit()
    if trials.lowest is None:
        [control] = search.genetic.space.random(np.random.default_rng(settings.seed), 1)
    else:
        control = trials.candidates[trials.lowest]
    context.gate.set_control(control)
    return search


def with_late_history(context: RunContext, search: Search) -> Search:
    """A history cannot be read until the errors have names, so the search has begun without it."""
    journal, trials = context.journal, search.trials
    if not context.history or search.genetic.hints or not trials.objective.names:
        return search
    hints = _hints(context, context.settings)
    if hints and (opening := late_opening(context.settings, search, hints)):
        context.monitor.begin(opening)
        journal.add(opening)
    return build_search(context.settings, trials, hints)


def _bounds(settings: Settings) -> object:
    return settings.space.model_dump(include={"bounds", "parameters"})


def _with_servers_start(context: RunContext) -> Settings:
    settings, space = context.settings, context.settings.space
    if not isinstance(space, VectorSettings) or space.start != "server":
        return settings
    if not isinstance(context.evaluator, ErrorServer):
        raise InputError("space.start: only an error server has a start to give. Name a file.")
    try:
        start = context.gate.request(Purpose.START, context.evaluator.start)
    except Rejected as rejection:
        raise InputError(f"space.start: the server gave none ({rejection}). Name a file.") from None
    space = space.model_copy(update={"start": start}).loaded()
    settings = settings.model_copy(update={"space": space})
    context.journal.keep_fact("settings", settings.model_dump(mode="json"))
    context.journal.commit()
    return settings


def _hints(context: RunContext, settings: Settings) -> Hints | None:
    """The history is read once, and then lives in the journal."""
    journal, hints = context.journal, context.journal.hints
    if hints is None and context.history:
        hints, note = read_hints(settings, Path(context.history), journal.names)
        journal.keep_hints(hints)
        context.monitor.notice(note)
    return hints
