"""The command line: a file a command. Each imports what is heavy only when it runs.

May import anything. Nothing imports it.
"""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from ga_vector.cli.export import export
from ga_vector.cli.init import init
from ga_vector.cli.learn import learn
from ga_vector.cli.report import report
from ga_vector.cli.search import search
from ga_vector.cli.serve import serve
from ga_vector.cli.status import status
from ga_vector.cli.submit import submit
from ga_vector.errors import InputError

BAD_INPUT = 2


class Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """A stray word is more often a misplaced value than a misspelt command."""
        if args[0].endswith((".yaml", ".yml")):
            raise InputError(f"To start a run with these settings, give --config {args[0]}")
        if args[0] not in self.commands and any(ctx.params.values()):
            raise InputError(f"{args[0]} belongs to no option. A setting is --set KEY=VALUE.")
        return super().resolve_command(ctx, args)


# Typer's own tracebacks can show local variables, and one of those is the key.
app = typer.Typer(
    cls=Commands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.callback(invoke_without_command=True, no_args_is_help=True)(search)
for command in status, report, export, submit, serve, init, learn:
    app.command()(command)


def main() -> None:
    try:
        app()
    except InputError as error:
        from ga_vector.views.words import printable

        typer.echo("Error: " + "\n".join(map(printable, str(error).split("\n"))), err=True)
        sys.exit(BAD_INPUT)
