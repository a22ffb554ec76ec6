"""`export`: the files that users hand in."""

import typer

from ga_vector.cli.shell import OutFolder, PickOption, Run, find_run
from ga_vector.core.errors import InputError
from ga_vector.core.picks import Pick


def export(run: Run, out: OutFolder, pick: PickOption = Pick.BEST) -> None:
    """Write the ten to hand in, their generations and a CSV."""
    from ga_vector.results.saved import SavedRun
    from ga_vector.views.export import write_export
    from ga_vector.views.words import FROM_MOCK, printable

    saved = SavedRun.open(find_run(run))
    try:
        contents = write_export(saved, out, pick)
    except OSError as error:
        raise InputError(
            f"Cannot write in {out}: {error.strerror}. Choose another --out."
        ) from None
    for line in contents:
        typer.echo(printable(line))
    if saved.settings.evaluator.is_mock:
        typer.echo(FROM_MOCK)
