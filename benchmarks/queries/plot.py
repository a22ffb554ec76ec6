"""The results as one picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from benchmarks.queries.entrants import Entrant
from benchmarks.queries.meter import CHECKPOINTS
from benchmarks.queries.ours import DEFAULT, UNGUIDED
from benchmarks.queries.peers import PEERS
from benchmarks.queries.problems.families import Group
from benchmarks.queries.scores import BUDGET
from benchmarks.queries.standings import TITLES, Standing, hindsight, progress, within

QUERIES = np.arange(1, BUDGET + 1)
FIRST_SHOWN = 10


def draw(standings: Sequence[Standing], path: Path) -> None:
    figure = Figure(figsize=(11, 7), layout="constrained")
    figure.get_layout_engine().set(h_pad=0.12, w_pad=0.12)
    for axes, group in zip(figure.subplots(2, 2).flat, Group, strict=True):
        _panel(axes, within(standings, group))
        axes.set_title(TITLES[group], loc="left", fontweight="bold")
    figure.supxlabel("Queries. Each peer is in its better scaling; a line ends where a cap cut it.")
    figure.supylabel("Targets reached")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right", frameon=False)
    figure.savefig(path, dpi=110)


def _panel(axes: Axes, standings: Sequence[Standing]) -> None:
    ours = progress(standings, Entrant(DEFAULT))
    axes.plot(QUERIES, ours, "k", linewidth=2.4, label=DEFAULT, zorder=3)
    axes.plot(QUERIES, progress(standings, Entrant(UNGUIDED)), "k:", label=UNGUIDED)
    axes.plot(QUERIES, hindsight(standings), "--", color="0.4", label="best peer for\neach family")
    for name in PEERS:
        scalings = Entrant(name), Entrant(name, scaled=True)
        better = max(scalings, key=lambda entrant: progress(standings, entrant).sum())
        lengths = [len(run.costs) for standing in standings for run in standing[better].runs]
        end = int(np.median(lengths))
        axes.plot(QUERIES[:end], progress(standings, better)[:end], linewidth=1.1, label=name)
    axes.set(xscale="log", xlim=(FIRST_SHOWN, BUDGET))
    axes.set_xticks(ticks := [FIRST_SHOWN, 20, *CHECKPOINTS], [f"{tick:,}" for tick in ticks])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
