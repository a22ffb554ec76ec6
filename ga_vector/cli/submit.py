"""`submit`: hand in one vector."""

from typing import Annotated

import typer

from ga_vector.cli.shell import EXIT_STATUS, PickOption, Run, find_run, program
from ga_vector.core.picks import Pick
from ga_vector.core.stop import Stop


def submit(
    run: Run,
    pick: PickOption = Pick.BEST,
    wait: Annotated[bool, typer.Option("--wait", help="Sit out a spent quota.")] = False,
) -> None:
    """Send a pick's first vector to the server's /submit, once. It costs one query of the quota."""
    from ga_vector.evaluators.base import Rejected
    from ga_vector.gate.cancellation import Halt
    from ga_vector.loop.submission import submit_pick
    from ga_vector.views.words import command_line, listed, moment, printable

    def say(text: str) -> None:
        typer.echo(printable(text), err=True)

    run = find_run(run)
    try:
        receipt = submit_pick(run, pick, wait, say)
    except Rejected as rejection:
        say(f"Not submitted. The server rejected it: {rejection}")
        raise typer.Exit(EXIT_STATUS[Stop.REFUSED]) from None
    except Halt as halt:
        say(f"{'No receipt came' if halt.stop is Stop.FAILING else 'Not submitted'}. {halt}")
        when = f" at {moment(halt.until)}" if halt.until else ""
        option = f" --pick {pick}" * (pick is not Pick.BEST)
        say(f"Try again{when}: {program()} submit {command_line(run)}{option}")
        raise typer.Exit(EXIT_STATUS[halt.stop]) from None
    typer.echo(f"{listed(receipt.candidate)}\n{receipt.server} says: {printable(receipt.text)}")
