"""`status`: runs, their best, and the quota that is left."""

from pathlib import Path
from typing import Annotated

import typer

from ga_vector.cli.shell import RUNS, find_run, program


def status(
    run: Annotated[Path | None, typer.Argument(metavar="RUN", help="One run's folder.")] = None,
    runs: Annotated[Path, typer.Option(metavar="DIR", help="Where runs live.")] = RUNS,
) -> None:
    """Show runs, their best, and the quota that is left. Sends no query."""
    from ga_vector.store.folders import JOURNAL
    from ga_vector.views.status import all_runs, one_run
    from ga_vector.views.words import printable

    folder = find_run(run, runs) if run else runs
    holds_runs = run is None or any(folder.glob(f"*/{JOURNAL}"))
    for line in all_runs(folder) if holds_runs else one_run(folder, program()):
        typer.echo(printable(line))
