"""`ask`: candidates for a person to score."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from ga_vector.cli.shell import Run, find_run, program
from ga_vector.core.stop import Stop
from ga_vector.core.wording import MOST_NAMED

if TYPE_CHECKING:
    from ga_vector.loop.by_hand import ManualRun

SHORTFALLS = {
    Stop.BUDGET: "The budget allows no more. To raise it: {program} --resume {run} --budget N",
    Stop.TARGET: "The target is reached. To go on: {program} --resume {run} --set target=null",
    Stop.CONVERGED: "From the scores so far, the search expects no gain from more.",
    Stop.EXHAUSTED: "There is no other candidate left to try.",
}


def ask(
    run: Run,
    count: Annotated[
        int, Option("-n", metavar="N", help="How many new trials. 0 only lists the pending ones.")
    ] = 1,
    as_json: Annotated[
        bool, Option("--json", help="Put one JSON object on standard output.")
    ] = False,
) -> None:
    """Propose trials for a manual run, and list those that still need a score."""
    from ga_vector.loop.by_hand import ManualRun
    from ga_vector.views.words import command_line, printable

    run = find_run(run)
    with ManualRun.open(run) as manual:
        earlier = manual.pending
        ids, stop = manual.ask(count)
    notes = manual.notices
    if stop:
        notes.append(SHORTFALLS[stop].format(program=program(), run=command_line(run)))
    if as_json:
        new, old = ([_entry(manual, id) for id in each] for each in (ids, earlier))
        typer.echo(json.dumps({"trials": new, "pending": old, "stop": stop}))
    else:
        lines = [*_listed(manual, "Still pending", earlier), *_listed(manual, "New", ids)]
        for line in lines or ["No trial is pending."]:
            typer.echo(printable(line))
        if lines:
            notes.append(
                f"For each score: {program()} tell {command_line(run)} ID {_wanted(manual)}"
            )
    for note in notes:
        typer.echo(printable(note), err=as_json)


def _entry(manual: "ManualRun", id: int) -> dict[str, object]:
    space, candidate = manual.settings.space, manual.trials.candidates[id]
    named = {"parameters": space.values(candidate)} if space.is_named else {}
    return {"id": id, "candidate": candidate.tolist(), **named}


def _listed(manual: "ManualRun", heading: str, ids: list[int]) -> Iterator[str]:
    """In JSON's form and with every digit, to be copied."""
    from ga_vector.views.words import as_json

    naming = manual.settings.space.naming()
    if ids:
        yield f"{heading}:"
    for id in ids:
        yield f"  trial {id}: {as_json(naming, manual.trials.candidates[id])}"


def _wanted(manual: "ManualRun") -> str:
    names = manual.trials.objective.names
    return " ".join(names).upper() if len(names) <= MOST_NAMED else "VALUE..."
