"""The main job: start a run with `--config`, or go on with one with `--resume`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from ga_vector.cli.shell import EXIT_STATUS, command
from ga_vector.errors import InputError

if TYPE_CHECKING:
    from ga_vector.progress import Outcome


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
        str | None, Option(metavar="FILE", help="The start vectors, or server, or zeros.")
    ] = None,
    history: Annotated[
        Path | None, Option(metavar="FILE", help="A log of earlier queries, to learn from.")
    ] = None,
    budget: Annotated[
        int | None, Option(metavar="N", help="The run's total queries, also on resume.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The random seed.")] = None,
    runs: Annotated[
        Path | None, Option(metavar="DIR", help="Where runs and the ledger live. Default: runs.")
    ] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="The run's folder. Default: the date.")
    ] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting.")
    ] = None,
    wait: Annotated[
        bool, Option("--wait", help="Sit out a spent quota, and go on when it frees.")
    ] = False,
    as_json: Annotated[
        bool, Option("--json", help="Put one JSON object on standard output.")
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
        return
    if (config is None) == (resume is None):
        raise InputError("Give either --config FILE, to start a run, or --resume RUN, to go on.")
    for flag, value in {"--history": history, "--runs": runs, "--name": name}.items():
        if resume and value is not None:
            raise InputError(f"{flag} is for a new run, and cannot be given with --resume.")

    from rich.console import Console

    from ga_vector.run import run
    from ga_vector.settings.loading import load
    from ga_vector.settings.run import Settings
    from ga_vector.store.folders import new_folder
    from ga_vector.store.journal import stored_settings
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
    # A user's function may print, and that must not end up in the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        with loaded.blame(), RunView(Console(stderr=True)) as view:
            folder = resume or new_folder(runs or Path("runs"), name)
            outcome = run(
                loaded.settings,
                folder,
                resume=bool(resume),
                history=history,
                observer=view,
                wait=wait,
            )
        print_summary(Console(), outcome, command("--resume", folder))
    if as_json:
        typer.echo(_as_json(outcome))
    raise typer.Exit(EXIT_STATUS.get(outcome.stop, 0))


def _as_json(outcome: "Outcome") -> str:
    best = outcome.best
    scored = best and vars(best) | {"candidate": best.candidate.tolist()}
    run = str(outcome.folder)
    return json.dumps(
        {"run": run, "stop": outcome.stop, "queries": outcome.queries, "best": scored}
    )
