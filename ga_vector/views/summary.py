"""What a run says when it ends: why, what it found, what that cost, and what to do next."""

import shlex

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ga_vector.progress import Outcome, Scored
from ga_vector.stop import Stop
from ga_vector.views.words import HEADLINES, counted, gain, listed, moment, number, printable

GENES_SHOWN = 30


def print_summary(console: Console, outcome: Outcome, resume_command: str) -> None:
    """Commands and paths are never wrapped, so that they can be copied."""
    colour = "yellow" if outcome.unfinished or outcome.best is None else "green"
    headline = (f"{HEADLINES[outcome.stop]}.", f"bold {colour}")
    console.print(Text.assemble("\n", headline, " ", printable(outcome.reason)))
    if outcome.frees_at is not None:
        console.print(Text(f"The next query may go at {moment(outcome.frees_at)}."))
    console.print(Text(_cost(outcome)))
    if outcome.is_mock:
        console.print(Text("These answers came from the mock server, not a real one.", "yellow"))
    if best := outcome.best:
        console.print("", _scores(best, outcome.start, outcome.maximise))
        genes = listed(best.candidate, GENES_SHOWN)
        console.print(Text.assemble("\n", ("Best candidate\n", "dim"), genes))
        for path in outcome.files:
            console.print(Text(f"Saved as {printable(str(path))}"), soft_wrap=True)
    if steps := _next_steps(outcome, resume_command):
        console.print()
        width = max(map(len, steps)) + 2
        for purpose, command in steps.items():
            line = Text.assemble((purpose.ljust(width), "dim"), (printable(command), "cyan"))
            console.print(line, soft_wrap=True)


def _cost(outcome: Outcome) -> str:
    unit = ("query", "queries") if outcome.is_paid else ("evaluation",)
    spent = f"Spent {counted(outcome.queries, *unit)}"
    parts = [spent if outcome.budget is None else f"{spent} of {outcome.budget:,}"]
    if outcome.failed:
        parts.append(f"{outcome.failed:,} failed")
    if outcome.reused:
        parts.append(f"{counted(outcome.reused, 'answer')} came free from earlier queries")
    if outcome.quota_left is not None:
        parts.append(f"{outcome.quota_left:,} left in the quota")
    return "; ".join(parts) + "."


def _scores(best: Scored, start: Scored | None, maximise: bool) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(style="dim", overflow="fold")
    if start:
        table.add_column("start", justify="right", no_wrap=True)
    table.add_column("best", justify="right", style="bold", no_wrap=True)
    compared = [start, best] if start else [best]
    if list(best.errors.values()) != [best.fitness]:
        for name in best.errors:
            errors = (number(scored.errors[name]) for scored in compared)
            table.add_row(Text(printable(name)), *errors)
    gains = [Text(gain(start.fitness, best.fitness, maximise), "green")] if start else []
    table.add_row("fitness", *(number(scored.fitness) for scored in compared), *gains)
    return table


def _next_steps(outcome: Outcome, resume_command: str) -> dict[str, str]:
    steps = {}
    if outcome.unfinished or outcome.stop is Stop.TIME:
        steps["Go on"] = resume_command
    if outcome.stop is Stop.QUOTA:
        steps["Or wait"] = f"{resume_command} --wait"
    if outcome.stop is Stop.BUDGET:
        steps["Go on"] = f"{resume_command} --budget {2 * max(outcome.queries, 1)}"
    if outcome.best:
        program, run = resume_command.partition(" --resume ")[0], shlex.quote(str(outcome.folder))
        steps["Report"] = f"{program} report {run}"
        steps["Export"] = f"{program} export {run} --out export"
    return steps
