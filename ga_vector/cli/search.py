"""The main job: start a run with `--config`, or go on with one with `--resume`."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from ga_vector import __version__
from ga_vector.cli.shell import EXIT_STATUS, RUNS, Assignments, Seed, find_run, program
from ga_vector.core.errors import InputError

if TYPE_CHECKING:
    from ga_vector.core.progress import Outcome

START_OR_RESUME = "Give either --config FILE, to start a run, or --resume RUN, to go on."


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"ga-vector {__version__}")
        raise typer.Exit


def search(
    context: typer.Context,
    config: Annotated[
        Path | None, Option(metavar="FILE", help="Start a run with these settings.")
    ] = None,
    resume: Annotated[Path | None, Option(metavar="RUN", help="Go on with this run.")] = None,
    url: Annotated[
        str | None, Option("--url", metavar="URL", help="The server's address, or mock.")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="FILE", help="The start vectors, or server, zeros or middle.")
    ] = None,
    history: Annotated[
        Path | None, Option(metavar="FILE", help="A log of earlier queries, to learn from.")
    ] = None,
    budget: Annotated[
        int | None, Option(metavar="N", help="The run's total queries, also on resume.")
    ] = None,
    seed: Seed = None,
    runs: Annotated[
        Path | None, Option(metavar="DIR", help="Where runs live. Default: runs.")
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="The run's folder. Default: the date.")
    ] = None,
    assignments: Assignments = None,
    wait: Annotated[
        bool, Option("--wait", help="Sit out a spent quota, and go on when it frees.")
    ] = False,
    is_dry: Annotated[
        bool, Option("--dry-run", help="Show what would be read. Send and store nothing.")
    ] = False,
    as_json: Annotated[
        bool, Option("--json", help="Put one JSON object on standard output.")
    ] = False,
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """A genetic algorithm for tuning weights when every query costs money.

    \b
    Start a run:  --config configs/sbx.yaml
    Go on:        --resume runs/NAME

    A server's key is read from GA_VECTOR_KEY.
    """
    if context.invoked_subcommand:
        if any(context.params.values()):
            raise InputError(f"Put options after the command: {context.invoked_subcommand} --help")
        return None
    if (config is None) == (resume is None):
        raise InputError(START_OR_RESUME)
    if resume:
        resume = find_run(resume, runs or RUNS)
        elsewhere = runs and runs.resolve() != resume.resolve().parent
        for flag, given in {"--history": history, "--runs": elsewhere, "--name": name}.items():
            if given:
                raise InputError(f"{flag} is for a new run, and cannot change one that resumes.")

    began = time.monotonic()
    from ga_vector.run import run
    from ga_vector.settings.loading import load
    from ga_vector.settings.run import Settings
    from ga_vector.store.folders import new_folder
    from ga_vector.store.journal import stored_settings
    from ga_vector.views.live import Screen
    from ga_vector.views.progress import RunView
    from ga_vector.views.summary import print_summary

    flags = {
        "--url": ("evaluator.url", url),
        "--start": ("space.start", start),
        "--budget": ("budget", budget),
        "--seed": ("seed", seed),
    }
    stored = stored_settings(resume) if resume else None
    loaded = load(Settings, config, stored=stored, flags=flags, assignments=assignments or ())
    if is_dry:
        from ga_vector.cli.dry_run import dry_run

        with loaded.blame():
            return dry_run(loaded.settings, history, resume, as_json)
    with _output_as_errors() if as_json else nullcontext():
        with loaded.blame(), RunView(Screen(stderr=True)) as view:
            folder = resume or new_folder(runs or RUNS, name)
            outcome = run(
                loaded.settings,
                folder,
                resume=bool(resume),
                history=history,
                observer=view,
                wait=wait,
                began=began,
            )
        print_summary(Screen(), outcome, program())
    if as_json:
        typer.echo(_as_json(outcome))
    raise typer.Exit(EXIT_STATUS.get(outcome.stop, 0))


@contextmanager
def _output_as_errors() -> Iterator[None]:
    """A user's function may print, or start a program that does, and that would spoil the JSON."""
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(output, 1)
        os.close(output)


def _as_json(outcome: "Outcome") -> str:
    scored = None
    if best := outcome.best:
        scored = {key: value for key, value in vars(best).items() if value is not None}
        scored["candidate"] = best.candidate.tolist()
    run = str(outcome.folder)
    return json.dumps(
        {"run": run, "stop": outcome.stop, "queries": outcome.queries, "best": scored}
    )
