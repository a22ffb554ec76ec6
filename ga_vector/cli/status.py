"""`status`: runs, their best, and the quota that is left."""

from pathlib import Path
from typing import Annotated

import typer

from ga_vector.cli.shell import command


def status(
    run: Annotated[Path | None, typer.Argument(metavar="[RUN]", help="One run's folder.")] = None,
    runs: Annotated[Path, typer.Option(metavar="DIR", help="Where runs live.")] = Path("runs"),
) -> None:
    """Show runs, their best, and the quota that is left. Sends no query."""
    from ga_vector.views.status import all_runs, one_run
    from ga_vector.views.words import printable

    for line in one_run(run, command("--resume", run)) if run else all_runs(runs):
        typer.echo(printable(line))
