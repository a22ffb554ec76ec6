"""What a run says when it ends: why, what it found, what that cost, and what to do next."""

from collections.abc import Iterator
from functools import partial

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ga_vector.core.picks import Pick
from ga_vector.core.progress import Outcome, Scored
from ga_vector.core.stop import Stop
from ga_vector.core.wording import counted
from ga_vector.views import advice
from ga_vector.views.words import (
    FROM_MOCK,
    GENES_SHOWN,
    HEADLINES,
    assigned,
    command_line,
    errors_to_list,
    gain,
    listed,
    moment,
    number,
    printable,
)

SMALLER_QUOTA = (
    "If its quota is smaller than your settings say, add --set evaluator.daily_quota=N: "
    "the run then stops in time, and --wait can sit it out."
)


def print_summary(console: Console, outcome: Outcome, program: str) -> None:
    """Commands and paths are never wrapped, so that they can be copied; in a log, nothing is."""
    say = partial(console.print, soft_wrap=not console.is_terminal)
    colour = "yellow" if outcome.unfinished or outcome.best is None else "green"
    headline = (f"{HEADLINES[outcome.stop]}.", f"bold {colour}")
    lines = [printable(outcome.reason)] if outcome.stop is not Stop.BUDGET else []
    if outcome.frees_at is not None:
        lines.append(f"The next query may go at {moment(outcome.frees_at)}.")
    if outcome.stop is Stop.REFUSED and outcome.best and outcome.quota_left:
        lines.append(SMALLER_QUOTA)
    say(Text.assemble("\n", headline, " ", "\n".join([*lines, _cost(outcome)])))
    if outcome.is_mock:
        say(Text(FROM_MOCK, "yellow"))
    if best := outcome.best:
        say(Text(f"The aim: {printable(str(outcome.objective))}.", "dim"))
        console.print("", _scores(best, outcome.start, outcome.objective.maximise))
        for text in advice.doubts(best, outcome.confirmed, outcome.doubted):
            say(Text(text, "yellow"))
        genes = listed(best.candidate, GENES_SHOWN)
        if best.parameters:
            genes = printable(assigned(best.parameters, GENES_SHOWN))
        say(Text.assemble("\n", ("Best candidate\n", "dim"), genes))
        for path in outcome.files:
            console.print(Text(f"Saved as {printable(str(path))}"), soft_wrap=True)
    for text in _advice(outcome):
        say(Text(f"\n{text}"))
    if steps := _next_steps(outcome, program):
        console.print()
        width = max(map(len, steps)) + 2
        for purpose, command in steps.items():
            line = Text.assemble((purpose.ljust(width), "dim"), (printable(command), "cyan"))
            console.print(line, soft_wrap=True)


def _advice(outcome: Outcome) -> Iterator[str]:
    if outcome.outlook and outcome.stop not in advice.FINISHED:
        yield outcome.outlook
    if outcome.picks.generalising:
        yield advice.promise(outcome.picks)
    if errors := outcome.picks.test_errors:
        each = ", ".join(f"{pick} pick {number(error, 4)}" for pick, error in errors.items())
        yield f"Mean error on the mock's test split, which the search never sees: {each}."


def _cost(outcome: Outcome) -> str:
    unit = ("query", "queries") if outcome.is_paid else ("evaluation",)
    spent = f"Spent {counted(outcome.queries, *unit)}"
    parts = [spent if outcome.budget is None else f"{spent} of {outcome.budget:,}"]
    if outcome.failed:
        parts.append(f"{outcome.failed:,} failed")
    if outcome.reused:
        parts.append(f"{counted(outcome.reused, 'answer')} came free from earlier queries")
    if outcome.quota_left is not None and outcome.stop is not Stop.REFUSED:
        parts.append(f"{outcome.quota_left:,} left in the quota")
    return "; ".join(parts) + "."


def _scores(best: Scored, start: Scored | None, maximise: bool) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(style="dim", overflow="fold")
    if start:
        table.add_column("start", justify="right", no_wrap=True)
    table.add_column("best", justify="right", style="bold", no_wrap=True)
    compared = [start, best] if start else [best]
    for name in errors_to_list(best):
        errors = (number(scored.errors[name]) for scored in compared)
        table.add_row(Text(printable(name)), *errors)
    gains = [Text(gain(start.fitness, best.fitness, maximise), "green")] if start else []
    table.add_row("fitness", *(number(scored.fitness) for scored in compared), *gains)
    return table


def _next_steps(outcome: Outcome, program: str) -> dict[str, str]:
    steps = advice.next_steps(outcome.folder, outcome.stop, outcome.queries, program)
    if outcome.best:
        steps["Report"] = f"{program} report {command_line(outcome.folder)}"
        steps["Export"] = advice.export_command(outcome.folder, Pick.BEST, program)
    if outcome.picks.generalising:
        steps["Or"] = advice.export_command(outcome.folder, Pick.GENERALISING, program)
    return steps
