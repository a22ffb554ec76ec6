"""`report`: one page about a run, or about several."""

import re
import warnings
from pathlib import Path
from typing import Annotated

import typer

from ga_vector.cli.shell import find_run, program
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import masked

CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN", help="Each run's folder.")],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The page. Default: report.html in the run, or comparison.html beside several.",
        ),
    ] = None,
) -> None:
    """Write an HTML page about a run, or comparing several."""
    from ga_vector.results.saved import SavedRun
    from ga_vector.views.report.page import render
    from ga_vector.views.words import printable

    # `runs/*` also names files, such as an earlier comparison.
    runs = [run for run in dict.fromkeys(map(find_run, runs)) if not run.is_file()] or runs
    if out is None:
        out = runs[0] / "report.html" if len(runs) == 1 else runs[0].parent / "comparison.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out}: name a file that ends in .html.")
    # matplotlib's warning about a character that its font lacks holds that character.
    with warnings.catch_warnings(record=True) as caught:
        page = render([SavedRun.open(run) for run in runs], program())
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        typer.echo(printable(f"Warning: {message}"), err=True)
    page = CONTROL_CHARACTER.sub(lambda found: printable(found[0]), masked(page, outside=False))
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Choose another --out.") from None
    typer.echo(printable(f"Wrote {out}"))
