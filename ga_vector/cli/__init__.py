"""The command line: a file a command. Each imports what is heavy only when it runs.

May import anything. Nothing imports it.
"""

import sys
import traceback
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

from ga_vector.cli.ask import ask
from ga_vector.cli.export import export
from ga_vector.cli.init import init
from ga_vector.cli.learn import learn
from ga_vector.cli.merge import merge
from ga_vector.cli.report import report
from ga_vector.cli.search import START_OR_RESUME, search
from ga_vector.cli.serve import serve
from ga_vector.cli.shell import BAD_INPUT
from ga_vector.cli.status import status
from ga_vector.cli.submit import submit
from ga_vector.cli.tell import PARSING, tell
from ga_vector.core.errors import InputError


class Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """A stray word is more often a misplaced value than a misspelt command."""
        word = args[0]
        if word not in self.commands:
            if word.endswith((".yaml", ".yml")):
                raise InputError(f"To start a run with these settings, give --config {word}")
            if any(ctx.params.values()):
                raise InputError(f"{word} belongs to no option. A setting is --set KEY=VALUE.")
            if word in ("run", "start", "resume") or Path(word).name != word:
                raise InputError(f"{word} is no command. {START_OR_RESUME}")
        return super().resolve_command(ctx, args)


# Typer's own tracebacks can show local variables, and one of those is the key.
app = typer.Typer(
    cls=Commands,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    subcommand_metavar="| COMMAND ...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True, no_args_is_help=True)(search)
for command in status, report, export, submit, merge, serve, init, learn, ask:
    app.command()(command)
app.command(context_settings=PARSING)(tell)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    try:
        app()
    except (InputError, OSError) as error:
        _complain(f"Error: {error}")
        sys.exit(BAD_INPUT)
    except Exception:
        _complain(traceback.format_exc().rstrip())  # a bug, whose message may hold the key
        sys.exit(1)


def _complain(text: str) -> None:
    from ga_vector.views.words import printable

    typer.echo("\n".join(map(printable, text.split("\n"))), err=True)
