"""`submit`: hand in a run's best vector."""

from functools import partial
from typing import Annotated

import typer

from ga_vector.cli.shell import EXIT_STATUS, Run, find_run, program
from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop


def submit(
    run: Run,
    wait: Annotated[bool, typer.Option("--wait", help="Sit out a spent quota.")] = False,
) -> None:
    """Send a run's best vector to the server's /submit. It costs one query of the quota."""
    from ga_vector.core.progress import Wait
    from ga_vector.evaluators.base import Rejected
    from ga_vector.evaluators.error_server import ErrorServerSettings
    from ga_vector.gate.cancellation import Halt
    from ga_vector.gate.gate import Gate
    from ga_vector.gate.listener import Listener
    from ga_vector.results.saved import SavedRun
    from ga_vector.store.folders import ledger_path
    from ga_vector.store.journal import Journal
    from ga_vector.store.records import Purpose
    from ga_vector.views.words import command_line, listed, moment, printable

    class Announcer(Listener):
        shown: Wait | None = None

        def idle(self, wait: Wait | None) -> None:
            if wait and wait != self.shown:
                typer.echo(
                    printable(f"Waiting until {moment(wait.until)}: {wait.reason}"), err=True
                )
            self.shown = wait

    run = find_run(run)
    saved = SavedRun.open(run)
    settings, archive = saved.settings.evaluator, saved.archive
    if not isinstance(settings, ErrorServerSettings):
        raise InputError(f"{run} has no error server to submit to. Use export for its result.")
    if archive.best is None:
        raise InputError(f"{run} has no answer yet, and so no best vector. Resume it first.")
    best, ledger = archive.candidates[archive.best], ledger_path(run, settings.is_mock)
    with (
        Journal.resume(run) as journal,
        settings.open() as server,
        Gate.open(journal, server, ledger, listener=Announcer(), wait=wait) as gate,
    ):
        try:
            receipt = gate.request(Purpose.SUBMIT, partial(server.submit, best))
        except Rejected as rejection:
            typer.echo(printable(f"Not submitted. The server rejected it: {rejection}"), err=True)
            raise typer.Exit(EXIT_STATUS[Stop.REFUSED]) from None
        except Halt as halt:
            when = f" at {moment(halt.until)}" if halt.until else ""
            typer.echo(printable(f"Not submitted. {halt}"), err=True)
            again = f"{program()} submit {command_line(run)}"
            typer.echo(printable(f"Try again{when}: {again}"), err=True)
            raise typer.Exit(EXIT_STATUS[halt.stop]) from None
    who = "The mock server (not a real one)" if settings.is_mock else settings.url
    typer.echo(f"{listed(best)}\n{who} says: {receipt}")
