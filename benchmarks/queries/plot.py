"""The results as one picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from benchmarks.queries.meter import BUDGET, MARKS
from benchmarks.queries.results import Standing
from benchmarks.queries.scores import most_targets

QUERIES = np.arange(10, BUDGET + 1)
COLUMNS = 4


def draw(standings: Sequence[Standing], path: Path) -> None:
    rows = -(-len(standings) // COLUMNS)
    figure = Figure(figsize=(13, 3.1 * rows), layout="constrained")
    for place, standing in enumerate(standings, 1):
        _panel(figure.add_subplot(rows, COLUMNS, place), standing)
    figure.supxlabel("Queries. A peer is named if it is the best at a mark; the others are grey.")
    figure.supylabel("Targets reached")
    figure.savefig(path, dpi=100)


def _panel(axes: Axes, standing: Standing) -> None:
    ours, _, peers = standing
    axes.plot(QUERIES, ours.share(QUERIES), "k", linewidth=2.4, label=ours.name, zorder=4)
    bests = [(most_targets(peers, mark), mark) for mark in MARKS]
    leaders = {peer.name for peer, mark in bests if peer.share(mark)}
    for peer in peers:
        style = {"label": peer.name, "zorder": 3} if peer.name in leaders else {"color": "0.85"}
        axes.plot(QUERIES, peer.share(QUERIES), linewidth=1.1, **style)
    axes.set(xscale="log", xlim=QUERIES[[0, -1]])
    axes.set_title(standing.kind.heading, loc="left", fontweight="bold")
    axes.set_xticks(ticks := [QUERIES[0], *MARKS], map(str, ticks))
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", frameon=False, fontsize="x-small")
