"""What `learn` shows while it works and when it is done."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ga_vector.learn.checks import LONG_LENGTHS
from ga_vector.learn.course import LONGEST, SHORTEST_MEASURED
from ga_vector.learn.learner import Learned, Pupil
from ga_vector.learn.order import Order
from ga_vector.learn.outputs import trace
from ga_vector.views.live import Frame
from ga_vector.views.words import printable


def frame(title: str, attempts: int, done: int, activity: str, best: Pupil | None) -> Frame:
    figures = {"best policy": _standing(best) if best else "none yet"}
    return Frame(title, activity, done, attempts, "attempts", figures)


def print_result(console: Console, learned: Learned, order: Order, files: Iterable[Path]) -> None:
    steps = Table("step", "items", "i", "j", "then", box=None, pad_edge=False, header_style="dim")
    for step, (items, i, j, action) in enumerate(trace(learned.best.policy, order), 1):
        words = (
            Text(printable(item), "bold cyan" if place in (i, j) else "")
            for place, item in enumerate(items)
        )
        steps.add_row(str(step), Text(" ").join(words), str(i), str(j), action.label)
    console.print("", steps, "")
    checked = f"Right on all {learned.verdict.lists:,} lists checked, of 0 to {max(LONG_LENGTHS)}"
    console.print(Text.assemble(("Learned. ", "bold green"), checked, " items, ties included."))
    console.print(
        Text(
            f"On the {learned.measured:,} lists of {SHORTEST_MEASURED} to {LONGEST} items it "
            f"{_standing(learned.best)}.\n"
            f"Before the GA, Q-learning's best {_standing(learned.by_q_learning)}."
        )
    )
    for file in files:
        console.print(Text(printable(f"Wrote {file}")), soft_wrap=True)


def _standing(pupil: Pupil) -> str:
    return "fails on some lists" if pupil.failed else f"averages {pupil.steps:.2f} steps"
