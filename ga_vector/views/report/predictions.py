"""What the guide's model expected, beside what came back."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from ga_vector.views.lineage import Lineage
from ga_vector.views.report import canvas

RECENT = 10


@dataclass(frozen=True)
class Predictions:
    charts: tuple[canvas.Chart, canvas.Chart]
    count: int
    recent: int
    recent_miss: float
    """The median relative miss of the `recent` last predictions."""


def predictions(lineage: Lineage) -> Predictions | None:
    run, answers = lineage.run, lineage.archive.errors
    expected = np.full_like(answers, np.nan)
    for generation, brood in enumerate(run.broods):
        if brood.predicted is not None:
            expected[lineage.members(generation)] = brood.predicted
    numbers = np.flatnonzero(lineage.answered & np.isfinite(expected).all(axis=1))
    if not len(numbers):
        return None
    with np.errstate(all="ignore"):
        misses = np.abs(expected / answers - 1)
    # An exact hit, and any miss of an answer that is 0, must still have a place on the chart.
    precision = np.finfo(float).eps
    misses = np.clip(np.nan_to_num(misses), precision, 1 / precision)

    shown = canvas.thinned(numbers)
    agreement = canvas.new_axes(canvas.HALF, "answered", "predicted")
    limits = canvas.fit(agreement, "x", answers[shown].ravel())
    canvas.fit(agreement, "y", answers[shown].ravel())
    agreement.plot(limits, limits, color=canvas.FAINT, linewidth=1)
    history = canvas.query_axes(canvas.HALF, "relative miss", run.queries_at[-1])
    canvas.fit(history, "y", misses[shown].ravel())
    legend = {}
    for column, (name, colour) in enumerate(zip(run.names, cycle(canvas.SERIES))):
        for axes, x, y in (
            (agreement, answers[shown, column], expected[shown, column]),
            (history, run.queries_at[shown], misses[shown, column]),
        ):
            axes.plot(x, y, "o", color=colour, markersize=4.5, alpha=0.7)
        legend[name] = ("dot", colour)
    charts = (
        canvas.chart(agreement, "Prediction against answer", legend),
        canvas.chart(history, "Each prediction's miss", legend),
    )
    recent = numbers[-RECENT:]
    return Predictions(charts, len(numbers), len(recent), float(np.median(misses[recent])))
