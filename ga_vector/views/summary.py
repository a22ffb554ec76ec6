"""What a run says when it ends: why, what it found, what that cost, and what to do next."""

from collections.abc import Iterator
from functools import partial

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ga_vector.core.objective import MOST_NAMED
from ga_vector.core.progress import Outcome, Scored
from ga_vector.core.stop import Stop
from ga_vector.views.words import (
    HEADLINES,
    UNCONFIRMED,
    command_line,
    counted,
    gain,
    listed,
    moment,
    number,
    printable,
)

GENES_SHOWN = 30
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
        say(Text("These answers came from the mock server, not a real one.", "yellow"))
    if best := outcome.best:
        say(Text(f"The aim: {printable(str(outcome.objective))}.", "dim"))
        console.print("", _scores(best, outcome.start, outcome.objective.maximise))
        for text in _doubts(outcome, best):
            say(Text(text, "yellow"))
        genes = listed(best.candidate, GENES_SHOWN)
        say(Text.assemble("\n", ("Best candidate\n", "dim"), genes))
        for path in outcome.files:
            console.print(Text(f"Saved as {printable(str(path))}"), soft_wrap=True)
    if steps := _next_steps(outcome, program):
        console.print()
        width = max(map(len, steps)) + 2
        for purpose, command in steps.items():
            line = Text.assemble((purpose.ljust(width), "dim"), (printable(command), "cyan"))
            console.print(line, soft_wrap=True)


def _doubts(outcome: Outcome, best: Scored) -> Iterator[str]:
    if best.standard_error is not None:
        yield (
            "The answers are noisy, so the best's figures are a model's estimate from all of them, "
            f"good to ± {number(best.standard_error, 2)} (one standard error)."
        )
    if not outcome.confirmed:
        yield UNCONFIRMED
    if outcome.doubted:
        yield (
            f"One answer looks far better still (fitness {number(outcome.doubted.fitness)}). It is "
            "left out until a resume has checked it."
        )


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
    if list(best.errors.values()) != [best.fitness] and len(best.errors) <= MOST_NAMED:
        for name in best.errors:
            errors = (number(scored.errors[name]) for scored in compared)
            table.add_row(Text(printable(name)), *errors)
    gains = [Text(gain(start.fitness, best.fitness, maximise), "green")] if start else []
    table.add_row("fitness", *(number(scored.fitness) for scored in compared), *gains)
    return table


def _next_steps(outcome: Outcome, program: str) -> dict[str, str]:
    run = command_line(outcome.folder)
    resume = f"{program} --resume {run}"
    steps = {}
    if outcome.unfinished or outcome.stop is Stop.TIME:
        steps["Go on"] = resume
    if outcome.stop is Stop.QUOTA:
        steps["Or wait"] = f"{resume} --wait"
    if outcome.stop is Stop.BUDGET:
        steps["Go on"] = f"{resume} --budget {2 * max(outcome.queries, 1)}"
    if outcome.best:
        steps["Report"] = f"{program} report {run}"
        steps["Export"] = f"{program} export {run} --out export"
    return steps
