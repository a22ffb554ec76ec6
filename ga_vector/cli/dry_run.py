"""`--dry-run`: read all that a run would read, and show it. No evaluator is opened."""

import json
from pathlib import Path

import numpy as np
import typer

from ga_vector.assembly.searches import build_search, read_hints
from ga_vector.assembly.spaces import outline_of
from ga_vector.core.batch import Hints
from ga_vector.core.errors import InputError
from ga_vector.core.trials import Trials
from ga_vector.core.wording import counted
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.spaces.vector.parameters import Naming
from ga_vector.store.journal import Journal, stored_settings
from ga_vector.views.words import as_json, printable


def dry_run(settings: Settings, history: Path | None, resume: Path | None, is_json: bool) -> None:
    earlier = resume and load(Settings, stored=stored_settings(resume)).settings
    settings = settings.following(earlier) if earlier else settings.loaded()
    space, names, hints = settings.space, settings.evaluator.names, None
    settings.evaluator.check_placeholders(outline_of(space))
    notes, is_fetched = list(space.notes), getattr(space, "start", None) == "server"
    if resume:
        with Journal.read(resume) as journal:
            names, hints = journal.names, journal.hints
    objective = settings.objective.build(names, is_new=not resume)
    if history and is_fetched and not space.names:
        raise InputError("space.genes: is needed to read a history without the server's start.")
    if history:
        hints, note = read_hints(settings, history, names)
        notes.append(note)
    if is_fetched:
        notes.append("The start is the server's, and was not fetched.")
    search = None if is_fetched else build_search(settings, Trials(objective))
    starts = search.genetic.space.starts if search else np.empty((0, 0))

    for note in notes:
        typer.echo(printable(note), err=is_json)
    if is_json:
        rows = hints and {"candidates": hints.candidates.tolist(), "errors": hints.errors.tolist()}
        typer.echo(json.dumps({"starts": [start.tolist() for start in starts], "history": rows}))
        return
    lines = [f"The aim: {objective}.", f"{counted(len(starts), 'start')}:" if len(starts) else ""]
    lines += [f"  {as_json(space.naming(), start)}" for start in starts]
    for line in filter(None, lines + (_history(space.naming(), hints, names) if hints else [])):
        typer.echo(printable(line))
    typer.echo("Nothing was sent or stored.")


def _history(naming: Naming, hints: Hints, names: tuple[str, ...]) -> list[str]:
    """Its ends are enough to tell whether each column was given its right role."""
    count = len(hints.errors)
    lines = [f"{counted(count, 'row')} of history" + "; --json lists them all" * (count > 2) + ":"]
    for label, row in [("first", 0), ("last", -1)][:count]:
        errors = dict(zip(names, hints.errors[row].tolist(), strict=True))
        candidate = as_json(naming, hints.candidates[row])
        lines.append(f"  {label}: {candidate} gave {json.dumps(errors)}")
    return lines
