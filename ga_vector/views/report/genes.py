"""The best candidate up close: its genes beside their starts and scales, or its drawing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from ga_vector.core.arrays import Floats
from ga_vector.results.lineage import Lineage
from ga_vector.views.report import canvas
from ga_vector.views.words import number

MOST_ROWS = 1000


@dataclass(frozen=True)
class GeneSizes:
    chart: canvas.Chart | None
    columns: list[str]
    rows: list[list[str]]
    count: int


def gene_sizes(lineage: Lineage) -> GeneSizes | None:
    trials, box = lineage.trials, lineage.run.settings.space.box()
    if box is None:
        return None
    best = trials.candidates[lineage.leaders[0]]
    start = None if lineage.start is None else trials.candidates[lineage.start]
    offered = {
        "start": start,
        "best": best,
        "scale": scales if len(scales := trials.findings.scales) else None,
    }
    series = {name: values for name, values in offered.items() if values is not None}
    digits = {"start": 5, "best": 5, "scale": 2}
    columns = {
        name: [number(value, digits[name]) for value in values[:MOST_ROWS]]
        for name, values in series.items()
    }
    if (bound := (best == box.low) | (best == box.high)).any():
        columns["on a bound"] = ["yes" if on else "" for on in bound[:MOST_ROWS]]
    rows = [[str(gene), *row] for gene, row in enumerate(zip(*columns.values(), strict=True))]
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
        if name in series and series[name].any():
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
    return canvas.chart(axes, "The best candidate")
