"""What the guide's model expected, beside what came back."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ga_vector.results.lineage import Lineage
from ga_vector.views.report import canvas

RECENT = 10
TAME_SHARE = 0.85
DOTS: dict[str, Any] = {"markersize": 4, "markeredgewidth": 1, "alpha": 0.7, "clip_on": False}


@dataclass(frozen=True)
class Predictions:
    charts: tuple[canvas.Chart, canvas.Chart]
    count: int
    recent: int
    recent_miss: float
    """The median relative miss of the `recent` last predictions."""


def predictions(lineage: Lineage) -> Predictions | None:
    run, answers, expected = lineage.run, lineage.trials.errors, lineage.predicted
    ids = np.flatnonzero(lineage.answered & np.isfinite(expected).all(axis=1))
    if not len(ids):
        return None
    with np.errstate(all="ignore"):
        misses = np.abs(expected / answers - 1)
    # An exact hit, and any miss of an answer that is 0, must still have a place on the chart.
    precision = np.finfo(float).eps
    misses = np.clip(np.nan_to_num(misses), precision, 1 / precision)

    shown = canvas.thinned(ids)
    agreement = canvas.new_axes(canvas.HALF, "answered", "predicted")
    # A few wild candidates would squeeze all the others into a corner.
    costs = lineage.trials.costs[shown]
    in_view = answers[shown[costs <= np.quantile(costs, TAME_SHARE, method="higher")]].ravel()
    limits = canvas.fit(agreement, "x", in_view)
    canvas.fit(agreement, "y", in_view)
    agreement.plot(limits, limits, color=canvas.FAINT, linewidth=1)
    timeline = canvas.Timeline.of(lineage)
    queries = timeline.places(lineage)
    history = timeline.axes(canvas.HALF, "relative miss", queries[-1])
    canvas.fit(history, "y", misses[shown].ravel())
    across, up = np.clip(answers, *limits), np.clip(expected, *limits)
    inside = (across == answers) & (up == expected)
    legend = {}
    for column, (name, colour) in enumerate(zip(run.names, canvas.SERIES, strict=False)):
        history.plot(queries[shown], misses[shown, column], "o", color=colour, **DOTS)
        within = inside[shown, column]
        for rows, face in (shown[within], colour), (shown[~within], "white"):
            places = across[rows, column], up[rows, column]
            agreement.plot(*places, "o", color=colour, mfc=face, **DOTS)
        legend[name] = ("dot", colour)
    beyond = {} if inside[shown].all() else {"off the chart": ("ring", canvas.FAINT)}
    charts = (
        canvas.chart(agreement, "Prediction against answer", legend | beyond),
        canvas.chart(history, "Each prediction's miss", legend),
    )
    recent = ids[-RECENT:]
    return Predictions(charts, len(ids), len(recent), float(np.median(misses[recent])))
