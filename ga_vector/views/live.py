"""A few lines that follow a long job: redrawn in place on a terminal, and logged elsewhere."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from time import monotonic
from typing import Self

import numpy as np
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ga_vector.views.words import duration, printable

REDRAWS_A_SECOND = 8
# A log gets a line whenever the job has run half as long again, within these limits in seconds.
LOG_PAUSE = (1.0, 60.0)
BAR_WIDTH = 36
BLOCKS = "▁▂▃▄▅▆▇█"


class Screen(Console):
    """A console whose job goes on when its reader leaves, as `head` does."""

    def on_broken_pipe(self) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


@dataclass(frozen=True)
class Frame:
    """One moment of a job. Its words are shown as they are, never as markup."""

    title: str
    activity: str
    done: int
    total: int | None
    unit: str
    """What `done` counts, in the plural."""
    figures: Mapping[str, str] = field(default_factory=dict)
    trend: Sequence[float] = ()
    """The job's score so far, oldest first."""
    badge: str = ""
    """A warning that stays beside the title."""

    @property
    def count(self) -> str:
        return f"{self.done:,}" if self.total is None else f"{self.done:,} of {self.total:,}"


class LiveView:
    """Use it as a context manager, which restores the terminal however the job ends."""

    def __init__(self, console: Console, clock: Callable[[], float] = monotonic) -> None:
        self._console = console
        self._clock = clock
        self._began = clock()
        self._next_line = -inf
        self._make_frame: Callable[[], Frame] | None = None
        self._live = Live(
            console=console,
            get_renderable=self._drawing,
            refresh_per_second=REDRAWS_A_SECOND,
            redirect_stdout=False,
        )

    def __enter__(self) -> Self:
        if self._console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._live.stop()

    def show(self, make_frame: Callable[[], Frame], *, urgent: bool = False) -> None:
        """Cheap enough for every step: a frame is made only when drawn, maybe on another thread.

        An urgent frame is logged even if the last line was a moment ago.
        """
        self._make_frame = make_frame
        if self._live.is_started:
            return
        elapsed = self._clock() - self._began
        if urgent or elapsed >= self._next_line:
            self._next_line = elapsed + float(np.clip(elapsed / 2, *LOG_PAUSE))
            self._console.print(_line(make_frame(), elapsed), soft_wrap=True)

    def _drawing(self) -> RenderableType:
        if self._make_frame is None:
            return Group()
        frame = self._make_frame()
        if self._console.options.ascii_only:
            frame = replace(frame, trend=())
        return _panel(frame, self._clock() - self._began)


def sparkline(values: Sequence[float], width: int) -> str:
    """Evenly spaced values as block heights, on a log scale where they are all positive."""
    places = np.linspace(len(values) - 1, 0, min(width, len(values)))[::-1]
    heights = np.array([values[round(place)] for place in places], float)
    heights = heights[np.isfinite(heights)]
    if not len(heights):
        return ""
    heights = np.log(heights) if heights.min() > 0 else heights / 2  # halves cannot overflow
    shares = (heights - heights.min()) / (np.ptp(heights) or 1)
    return "".join(BLOCKS[round(share * (len(BLOCKS) - 1))] for share in shares)


def _panel(frame: Frame, elapsed: float) -> RenderableType:
    title = Text(printable(frame.title), "bold")
    if frame.badge:
        title = Text.assemble(title, "  ", (f" {frame.badge} ", "black on yellow"))
    bar = Table.grid(padding=(0, 2))
    bar.add_row(
        ProgressBar(frame.total, frame.done, BAR_WIDTH, complete_style="cyan", pulse_style="cyan"),
        Text(frame.count, no_wrap=True),
        Text(duration(elapsed), "dim", no_wrap=True),
    )
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="dim", no_wrap=True)
    rows.add_row(Text(frame.unit), bar)
    for label, figure in frame.figures.items():
        rows.add_row(Text(printable(label)), Text(printable(figure)))
    if trend := sparkline(frame.trend, BAR_WIDTH):
        rows.add_row("trend", Text(trend, "cyan"))
    if not frame.activity:
        return Group(title, rows)
    rows.add_row("now", Text(printable(frame.activity)))
    # The cursor rests on an empty line, where an echoed ^C cannot wrap and upset the redrawing.
    return Group(title, rows, Text())


def _line(frame: Frame, elapsed: float) -> Text:
    figures = (f"{label} {figure}" for label, figure in frame.figures.items())
    parts = [frame.badge, f"{frame.count} {frame.unit}", *figures, frame.activity]
    return Text(printable(f"[{duration(elapsed)}] {' | '.join(filter(None, parts))}"))
