"""Building a run's search from its journal, by the same steps for a new run and a resumed one."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ga_vector.errors import InputError
from ga_vector.evaluators.base import Evaluator, Rejected
from ga_vector.evaluators.error_server import ErrorServer
from ga_vector.facts import Hints
from ga_vector.gate.gate import Gate
from ga_vector.search.genetic import Search
from ga_vector.settings.run import Settings
from ga_vector.settings.vector import VectorSettings
from ga_vector.store.journal import Journal
from ga_vector.store.records import Generation, Purpose, State


def check_changes(stored: Settings, settings: Settings) -> None:
    """Refuse a resume under which the recorded answers would mean something else."""
    adjustable = [f"evaluator.{key}." for key in stored.evaluator.adjustable]
    sections = {"space", "evaluator"}
    old, new = (each.model_dump(mode="json", include=sections) for each in (stored, settings))
    for key in _differences(old, new):
        if not f"{key}.".startswith(tuple(adjustable)):
            raise InputError(
                f"{key}: cannot change on resume, since the run's answers depend on it. "
                "Start a new run: it reuses whatever the same server has already answered."
            )


def with_servers_start(
    settings: Settings, evaluator: Evaluator, gate: Gate, journal: Journal
) -> Settings:
    """The settings with `start: server` fetched."""
    if not isinstance(settings.space, VectorSettings) or settings.space.start != "server":
        return settings
    if not isinstance(evaluator, ErrorServer):
        raise InputError("space.start: only an error server has a start to give. Name a file.")
    try:
        start = gate.errand(Purpose.START, evaluator.start)
    except Rejected as rejection:
        raise InputError(f"space.start: the server gave none ({rejection}). Name a file.") from None
    space = settings.space.model_copy(update={"start": start})
    settings = settings.model_copy(update={"space": space}).loaded()
    journal.note("settings", settings.model_dump(mode="json"))
    journal.commit()
    return settings


def read_hints(journal: Journal, settings: Settings) -> Hints | None:
    """The history is read once, and then lives in the journal."""
    hints = journal.hints
    if hints is None and (history := journal.fact("history")):
        hints = settings.space.hints(Path(history), journal.names)
        journal.keep_hints(hints)
    return hints


def replay(
    journal: Journal, gate: Gate, search: Search, stored: Settings, settings: Settings
) -> Generation | None:
    """Tell the search every finished brood, and return the unfinished one, if there is one."""
    generations = list(journal.past().generations())
    newest = generations[-1] if generations else None
    gate.till.recover(newest)
    journal.note("settings", settings.model_dump(mode="json"))
    names = journal.names
    rescored = stored.objective.build(names) != settings.objective.build(names)
    if rescored:
        journal.note("rescored_after", len(generations))
    if newest and (rescored or (stored.search, stored.seed) != (settings.search, settings.seed)):
        journal.settle(newest, newest.pending, State.DROPPED)
    unfinished = generations.pop() if newest and newest.pending else None
    for generation in generations:
        search.tell(generation.brood, generation.errors)
    if journal.fact("rescored_after") == len(generations):
        search.regroup()
    return unfinished


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in old:
        if isinstance(old[key], dict) and isinstance(new.get(key), dict):
            yield from (f"{key}.{inner}" for inner in _differences(old[key], new[key]))
        elif old[key] != new.get(key):
            yield key
