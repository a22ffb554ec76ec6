"""The look that all charts share, and their way into the page."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.batch import REPEATS, Origin
from ga_vector.results.lineage import Lineage
from ga_vector.views.glossary import ORIGINS
from ga_vector.views.words import number, scientific

INK, MUTED, FAINT, RULE = "#1b2432", "#626c7a", "#aab2bd", "#e8ebef"
BLUE, AMBER, VIOLET, TEAL, ROSE = "#2b6fd6", "#e39a1c", "#8a4fd3", "#14977f", "#d6456b"
SERIES = (BLUE, AMBER, TEAL, ROSE, VIOLET, MUTED)
ORIGIN_COLOURS = {
    Origin.START: INK,
    Origin.SEED: FAINT,
    Origin.PROBE: AMBER,
    Origin.MODEL: VIOLET,
    Origin.OFFSPRING: TEAL,
    Origin.RANDOM: ROSE,
    Origin.GENERALISING: BLUE,
    Origin.SCRIPT: BLUE,
    Origin.GIVEN: INK,
    **dict.fromkeys(sorted(REPEATS), FAINT),
}
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ga-vector",
    "text.parse_math": False,
    "font.size": 9.5,
    "savefig.transparent": True,
    "font.sans-serif": ["Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.labelpad": 6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 6,
    "lines.linewidth": 1.6,
    "lines.markeredgewidth": 0,
}
WIDE, HALF, NARROW = (9.6, 3.7), (4.65, 3.5), (4.2, 3.3)
"""Inches, which the page shows as 100 pixels each."""
MOST_DOTS = 1500
# Magnitudes that differ by this factor get a logarithmic axis.
LOG_SPAN = 12
# An axis goes no further, as matplotlib's ticks and margins would overflow.
EXTREME = 1e150


@dataclass(frozen=True)
class Chart:
    title: str
    source: str
    """A data URI. As an image, a chart can neither run code nor clash with the page's names."""
    legend: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For each label, a mark (`dot`, `ring`, `line` or `dashes`) and its colour."""
    narrow: str = ""
    """A wide chart drawn again for a phone, where its labels would be too small."""


@dataclass(frozen=True)
class Timeline:
    """What runs are plotted against: queries, unless free answers would pile up on one."""

    is_free: bool

    @classmethod
    def of(cls, *lineages: Lineage) -> "Timeline":
        return cls(any(lineage.run.totals.reused for lineage in lineages))

    @property
    def unit(self) -> str:
        return "evaluations" if self.is_free else "queries"

    def places(self, lineage: Lineage) -> Indices:
        return np.arange(1, len(lineage.trials) + 1) if self.is_free else lineage.run.queries_at

    def axes(self, size: tuple[float, float], y_label: str, last: int) -> Axes:
        axes = new_axes(size, self.unit, y_label)
        count_along(axes.xaxis)
        axes.set_xlim(-0.01 * last, 1.01 * max(last, 1))
        return axes


def new_axes(size: tuple[float, float], x_label: str = "", y_label: str = "") -> Axes:
    return Figure(size).add_axes(_place(*size), xlabel=x_label, ylabel=y_label)


def _place(width: float, height: float) -> tuple[float, float, float, float]:
    """Margins are fixed, in inches: measuring the labels would double the time to draw."""
    left, bottom, right, top = 1.05, 0.5, 0.25, 0.12
    return left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height


def count_along(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter("{x:,.0f}")


def fit(axes: Axes, name: str, values: Floats) -> tuple[float, float]:
    """Give the `x` or `y` axis a scale and limits that suit the values, and return the limits."""
    values = np.clip(values[np.isfinite(values)], -EXTREME, EXTREME)
    values[np.abs(values) < 1 / EXTREME] = 0
    low, high = float(values.min()), float(values.max())
    sizes = np.abs(values[values != 0])
    axis = axes.xaxis if name == "x" else axes.yaxis
    set_scale = axes.set_xscale if name == "x" else axes.set_yscale
    if not len(sizes) or sizes.max() < LOG_SPAN * np.quantile(sizes, 0 if low > 0 else 0.25):
        axis.set_major_locator(MaxNLocator(5 if name == "x" else 7, steps=[1, 2, 5, 10]))
    elif low > 0:
        set_scale("log")
        ticks_a_decade = (1, 2, 5) if high < 100 * low else (1,)
        axis.set_major_locator(LogLocator(subs=ticks_a_decade, numticks=7))
    else:
        # Logarithmic on both sides of zero, and straight across it.
        near_zero = 10 ** np.floor(np.log10(np.quantile(sizes, 0.05)))
        set_scale("symlog", linthresh=near_zero, linscale=1 + np.log10(sizes.max() / near_zero) / 8)
        exponents = np.arange(np.log10(near_zero), np.log10(sizes.max()) + 1)
        powers = 10 ** exponents[:: 1 + len(exponents) // (4 if low < 0 < high else 7)]
        axis.set_ticks([0, *powers, *(-powers if low < 0 else ())])
    axis.set_minor_locator(NullLocator())
    write = number if axis.get_scale() == "linear" or sizes.max() < 1e5 else scientific
    axis.set_major_formatter(lambda value, _: write(value, 12) if value else "0")
    scale = axis.get_transform()
    ends = scale.transform(np.array([low, high]))
    margin = max(0.05 * np.ptp(ends), 1e-4 * np.abs(ends).max()) or 1
    low, high = scale.inverted().transform(ends + np.array([-margin, margin]))
    (axes.set_xlim if name == "x" else axes.set_ylim)(low, high)
    return low, high


def thinned(ids: Indices, most: int = MOST_DOTS) -> Indices:
    """Evenly spaced, with both ends, so that a long run's page stays light."""
    places = np.linspace(0, len(ids) - 1, min(most, len(ids)))
    return ids.take(places.round().astype(int))


def dots_by_origin(
    axes: Axes, lineage: Lineage, ids: Indices, x: Floats | Indices, y: Floats
) -> dict[str, tuple[str, str]]:
    """A dot at `x[id], y[id]` for each trial. Returns the legend."""
    legend = {}
    size = float(np.interp(len(ids), [200, MOST_DOTS], [4.5, 2.5]))
    for place, (origin, colour) in enumerate(ORIGIN_COLOURS.items()):
        if len(chosen := thinned(ids[lineage.origins[ids] == origin])):
            layer = 2.5 - place / 100  # the few starts lie above the many offspring
            axes.plot(x[chosen], y[chosen], "o", color=colour, ms=size, alpha=0.75, zorder=layer)
            legend[ORIGINS[origin].name] = ("dot", colour)
    return legend


def chart(axes: Axes, title: str, legend: Mapping[str, tuple[str, str]] | None = None) -> Chart:
    figure, narrow = axes.get_figure(root=True), ""
    assert figure is not None
    source = _data_uri(figure)
    if tuple(figure.get_size_inches()) == WIDE and axes.axison:
        figure.set_size_inches(NARROW)
        axes.set_position(_place(*NARROW))
        narrow = _data_uri(figure)
    return Chart(title, source, legend or {}, narrow)


def _data_uri(figure: Figure) -> str:
    picture = BytesIO()
    figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{b64encode(picture.getvalue()).decode()}"
