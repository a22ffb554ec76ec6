"""The command line: a file a command. Each imports what is heavy only when it runs.

May import anything. Nothing imports it.
"""

import sys

import typer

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

# Typer's own tracebacks can show local variables, and one of those is the key.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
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
