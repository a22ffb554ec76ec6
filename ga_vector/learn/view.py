"""What `learn` shows while it works and when it is done."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ga_vector.learn.learner import Learned, ScoredPolicy
from ga_vector.learn.machine import Action, Policy, follow
from ga_vector.learn.order import Order
from ga_vector.learn.training_set import LONGEST, SHORTEST_MEASURED
from ga_vector.learn.verification import LONG_LENGTHS
from ga_vector.views.live import Frame
from ga_vector.views.words import printable

# One for each item that is traced.
LETTERS = "ABCDE"
TRACE_WIDTH = 55


def frame(title: str, attempts: int, done: int, activity: str, best: ScoredPolicy | None) -> Frame:
    figures = {"policy": _performance(best) if best else "none yet"}
    return Frame(title, activity, done, attempts, "attempts", figures)


def print_result(console: Console, learned: Learned, order: Order, files: Iterable[Path]) -> None:
    print_trace(console, learned.best.policy, order)
    checked = (
        f"Right on all {learned.verification.lists:,} lists checked, of 0 to {max(LONG_LENGTHS)}"
    )
    console.print(Text.assemble(("Learned. ", "bold green"), checked, " items, ties included."))
    console.print(
        Text(
            f"On the {learned.measured:,} lists of {SHORTEST_MEASURED} to {LONGEST} items it "
            f"{_performance(learned.best)}.\n"
            f"Before the GA, Q-learning's best {_performance(learned.by_q_learning)}."
        )
    )
    for file in files:
        console.print(Text(printable(f"Wrote {file}")), soft_wrap=True)


def print_trace(console: Console, policy: Policy, order: Order) -> None:
    """Each step on the user's first items. Letters stand in for them if they would not fit."""
    names = [printable(repr(item)) for item in order.items[: len(LETTERS)]]
    console.print()
    if len(" ".join(names)) > TRACE_WIDTH:
        for letter, name in zip(LETTERS, names, strict=False):
            console.print(Text(f"{letter} = {name}"), no_wrap=True, overflow="ellipsis")
        console.print()
        names = list(LETTERS[: len(names)])
    _, ranks = np.unique(order.ranks[: len(names)], return_inverse=True)
    steps = Table("step", "items", "i", "j", "then", box=None, pad_edge=False, header_style="dim")
    for step, (machine, (state,)) in enumerate(follow(policy, ranks[None].astype(np.int8)), 1):
        i, j, action = machine.i.item(), machine.j.item(), Action(policy[state])
        words = (Text(name, "bold cyan" if at in (i, j) else "") for at, name in enumerate(names))
        steps.add_row(str(step), Text(" ").join(words), str(i), str(j), action.label)
        if action == Action.SWAP and max(i, j) < len(names):
            names[i], names[j] = names[j], names[i]
    console.print(steps, "")


def _performance(scored: ScoredPolicy) -> str:
    return "fails on some lists" if scored.failed else f"averages {scored.steps:.2f} steps"
