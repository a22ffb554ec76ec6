"""A run's progress, as frames for the live view."""

from dataclasses import replace
from time import time
from typing import Self

from rich.console import Console
from rich.text import Text

from ga_vector.core.progress import Observer, Progress
from ga_vector.core.wording import MOST_NAMED
from ga_vector.views.live import Frame, LiveView
from ga_vector.views.words import (
    MOCK,
    assigned,
    duration,
    errors_to_list,
    moment,
    number,
    printable,
)

# A log always mentions a wait of this many seconds, which would otherwise look like a hang.
LONG_WAIT = 5


class RunView(Observer):
    """When it ends, the bar and the trend stay on a terminal; the summary says the rest."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._view = LiveView(console)
        self._ended = False

    def __enter__(self) -> Self:
        self._view.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended = True
        self._view.__exit__()

    def update(self, progress: Progress) -> None:
        urgent = progress.wait is not None and progress.wait.until - time() > LONG_WAIT
        self._view.show(lambda: self._frame(progress), urgent=urgent)

    def notice(self, text: str) -> None:
        self._console.print(Text(printable(text), "yellow"), soft_wrap=True)

    def _frame(self, progress: Progress) -> Frame:
        doing = f"generation {progress.generation:,}: {progress.activity}"
        frame = Frame(
            title=str(progress.folder),
            activity=f"waiting: {progress.wait.reason}" if progress.wait else doing,
            done=progress.queries,
            total=progress.budget,
            unit="queries" if progress.is_paid else "evaluations",
            figures=_figures(progress),
            trend=progress.trend,
            badge=MOCK if progress.is_mock else "",
        )
        return replace(frame, activity="", figures={}) if self._ended else frame


def _figures(progress: Progress) -> dict[str, str]:
    figures = {}
    if progress.quota_left is not None:
        figures["quota left"] = f"{progress.quota_left:,}"
    if best := progress.best:
        figures["best"] = number(best.fitness)
        if shown := errors_to_list(best):
            errors = ", ".join(f"{name} {number(error)}" for name, error in shown.items())
            figures["best"] += f" ({errors})"
        if best.parameters:
            figures["at"] = assigned(best.parameters, MOST_NAMED, 4)
    if wait := progress.wait:
        figures["going on"] = f"in {duration(wait.until - time())}, at {moment(wait.until)}"
    return figures
