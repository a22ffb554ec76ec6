"""The best candidate up close: its genes beside their starts and scales, or its drawing."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle, islice
from math import isnan

import numpy as np
from matplotlib.figure import Figure

from ga_vector.core.arrays import Floats
from ga_vector.results.lineage import Lineage
from ga_vector.settings.partition import PartitionSettings
from ga_vector.views.report import canvas
from ga_vector.views.words import roughly, value_of

MOST_ROWS = 1000
MOST_ITEMS = 120
UNMEASURED = "not measured"


@dataclass(frozen=True)
class GeneSizes:
    chart: canvas.Chart | None
    columns: list[str]
    rows: list[list[str]]
    count: int


@dataclass(frozen=True)
class Piece:
    colour: str
    size: int
    items: list[int]
    """The first few."""


def pieces(lineage: Lineage) -> list[Piece]:
    """Of the best partition, largest first."""
    if not isinstance(lineage.run.settings.space, PartitionSettings):
        return []
    best = lineage.trials.candidates[lineage.leaders[0]]
    groups = sorted((np.flatnonzero(best == each) for each in np.unique(best)), key=len)[::-1]
    return [
        Piece(colour, len(items), items[:MOST_ITEMS].tolist())
        for items, colour in zip(groups, cycle(canvas.SERIES))
    ]


def gene_sizes(lineage: Lineage) -> GeneSizes | None:
    trials, space = lineage.trials, lineage.run.settings.space
    if (box := space.box()) is None:
        return None
    best = trials.candidates[lineage.leaders[0]]
    start = None if lineage.start is None else trials.candidates[lineage.start]
    scales = trials.findings.scales if trials.findings.scales.size and not space.is_named else None
    offered = {"start": start, "best": best, "scale": scales}
    series = {name: values for name, values in offered.items() if values is not None}
    columns = {
        name: [value_of(value, 5) for value in islice(space.values(genes).values(), MOST_ROWS)]
        for name, genes in series.items()
        if name != "scale"
    }
    if scales is not None:
        columns["scale"] = [UNMEASURED if isnan(s) else roughly(s) for s in scales[:MOST_ROWS]]
    bound = (best == box.low) | (best == box.high)
    if space.is_named:
        bound &= [not each.choices for each in space.naming().parameters.values()]
    if bound.any():
        columns["on a bound"] = ["yes" if on else "" for on in bound[:MOST_ROWS]]
    names = space.names if space.is_named else map(str, range(len(best)))
    rows = [list(row) for row in zip(names, *columns.values(), strict=False)]
    if space.is_named:  # whose sizes have nothing to do with each other
        return GeneSizes(None, ["parameter", *columns], rows, len(best))
    return GeneSizes(_sizes_chart(series), ["gene", *columns], rows, len(best))


def _sizes_chart(series: Mapping[str, Floats]) -> canvas.Chart | None:
    # A logarithmic axis has no place for zero.
    sizes = {name: np.where(genes == 0, np.nan, np.abs(genes)) for name, genes in series.items()}
    everything = np.concatenate(list(sizes.values()))
    if not np.isfinite(everything).any():
        return None
    axes = canvas.new_axes((canvas.HALF[0], 3.5), "gene", "size, without sign")
    canvas.count_along(axes.xaxis)
    canvas.fit(axes, "y", everything)
    size = float(np.interp(len(series["best"]), [20, 200], [6, 2]))
    legend = {}
    for name, mark, colour, marker, width, edge in (
        ("scale", "line", canvas.AMBER, "_", 2.6, 0.4),
        ("start", "ring", canvas.MUTED, "o", 1.3, 0.2),
        ("best", "dot", canvas.BLUE, "o", 1, 0),
    ):
        if name in series and np.isfinite(sizes[name]).any():
            face = colour if mark == "dot" else "none"
            axes.plot(sizes[name], marker, color=colour, mfc=face, ms=width * size, mew=edge * size)
            legend[name] = (mark, colour)
    return canvas.chart(axes, "Each gene's size", legend)


def drawing(lineage: Lineage) -> canvas.Chart | None:
    points = lineage.run.settings.space.drawing(lineage.trials.candidates[lineage.leaders[0]])
    if points is None:
        return None
    across, up = np.ptp(points, axis=0)
    height = np.clip(canvas.WIDE[0] * up / (across or 1), 2, 6.5)
    axes = Figure((canvas.WIDE[0], height)).add_axes(
        (0, 0, 1, 1), aspect="equal", adjustable="datalim"
    )
    axes.set_axis_off()
    axes.margins(0.02)
    width = float(np.interp(np.log10(len(points)), [2, 4, 5], [1.5, 0.55, 0.2]))
    axes.plot(*points.T, color=canvas.BLUE, linewidth=width)
    if len(points) <= canvas.MOST_DOTS:
        axes.plot(*points.T, "o", color=canvas.INK, markersize=2.4 * width)
    return canvas.chart(axes, "The best tour")
