"""One error against another: the front of the answers, and the front that the model predicts."""

import json
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes

from ga_vector.core.arrays import Floats, Indices
from ga_vector.results.lineage import Lineage
from ga_vector.results.saved import SavedRun
from ga_vector.search.guide.tradeoff import Front, predict
from ga_vector.views.report import canvas
from ga_vector.views.words import as_json, command_line, number, told_apart

MOST_ROWS = 10
RATIOS = np.array([1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 1000])
"""The slider's stops: the second weight over the first, and the other way."""
ROOM = 40
"""The queries that the slider's command leaves for the new weights."""


@dataclass(frozen=True)
class TradeOff:
    chart: canvas.Chart
    front_size: int
    front: list[tuple[str, str, str]]
    """Some answers along the front: each one's id and errors."""
    choices: list[dict[str, str]]
    """The slider's stops along the predicted front, as text for the page. There may be none."""
    chosen: int
    """The stop nearest to the run's own weights."""


def trade_off(lineage: Lineage, program: str) -> TradeOff | None:
    trials, names = lineage.trials, lineage.run.names
    if len(names) < 2 or trials.objective.residuals:
        return None
    errors = trials.errors[:, :2]
    weights = np.array(trials.objective.weights[:2])
    answered = np.flatnonzero(lineage.answered)
    senses = trials.objective.sign * np.where(weights < 0, -1, 1)
    front = answered[unbeaten(errors[answered] * senses)]
    is_predictable = lineage.run.settings.space.box() is not None and len(names) == 2
    predicted = predict(lineage.run.search, _stops(*weights)) if is_predictable else None

    axes = canvas.new_axes((canvas.HALF[0], 4.1), *names[:2])
    ranked = trials.ranked()
    in_view = errors[np.concatenate([front, lineage.improvements, ranked[: len(ranked) // 2]])]
    if predicted:
        in_view = np.concatenate([in_view, predicted.errors])
    canvas.fit(axes, "x", in_view[:, 0])
    canvas.fit(axes, "y", in_view[:, 1])
    legend = canvas.dots_by_origin(axes, lineage, answered, errors[:, 0], errors[:, 1])
    axes.step(*errors[front].T, where="post", color=canvas.INK, linewidth=1.1)
    axes.plot(*errors[lineage.leaders[0]], "o", color=canvas.INK, ms=9, fillstyle="none", mew=1.4)
    legend |= {"unbeaten answers": ("line", canvas.INK), "best": ("ring", canvas.INK)}
    choices, chosen = [], 0
    if predicted:
        axes.plot(*predicted.errors.T, "--", color=canvas.VIOLET, zorder=1.9)
        legend["predicted limit"] = ("dashes", canvas.VIOLET)
        choices = _choices(lineage.run, predicted, axes, program)
        chosen = int(np.abs(predicted.weights - weights).sum(axis=1).argmin())
    shown = canvas.thinned(front, MOST_ROWS)
    digits = max(map(told_apart, errors[shown].T))
    rows = [
        (f"#{each}", number(errors[each, 0], digits), number(errors[each, 1], digits))
        for each in shown
    ]
    title = f"{names[1]} against {names[0]}"
    return TradeOff(canvas.chart(axes, title, legend), len(front), rows, choices, chosen)


def unbeaten(pairs: Floats) -> Indices:
    """The rows that no other beats in both columns, where less is better, by the first column."""
    order = np.lexsort((pairs[:, 1], pairs[:, 0]))
    seconds = pairs[order, 1]
    front: Indices = order[seconds < np.minimum.accumulate(np.append(np.inf, seconds))[:-1]]
    return front


def _stops(first: float, second: float) -> Floats:
    """The run's own among them. The first weight stays, so that a penalty keeps its meaning."""
    first_weight = first or abs(second) or 1
    sizes = abs(first_weight) * np.concatenate([[0, 1], RATIOS, 1 / RATIOS])
    seconds = {float(f"{size:.3g}") for size in sizes} | {abs(second)}
    stops = [(first_weight, np.copysign(each, second)) for each in sorted(seconds)]
    return np.array(stops + [(first, second)] * (not first))


def _choices(run: SavedRun, front: Front, axes: Axes, program: str) -> list[dict[str, str]]:
    places = (axes.transData - axes.figure.transFigure).transform(front.errors)
    objective, naming = run.trials.objective, run.settings.space.naming()
    return [
        {
            "aim": str(replace(objective, weights=tuple(weights))),
            "first": number(errors[0]),
            "second": number(errors[1]),
            "candidate": as_json(naming, candidate),
            "command": f"{program} {_resume(run, weights)}",
            "place": f"left: {across:.2%}; bottom: {up:.2%}",
        }
        for weights, errors, candidate, (across, up) in zip(
            front.weights.tolist(), front.errors, front.candidates, places, strict=True
        )
    ]


def _resume(run: SavedRun, weights: list[float]) -> str:
    named = dict(zip(run.names, weights, strict=True))
    changes = [
        f"objective.{name}={str(weight).removesuffix('.0')}" for name, weight in named.items()
    ]
    if not all(map(str.isidentifier, named)):
        changes = [f"objective={json.dumps(named)}"]
    words = ["--resume", run.folder, *(word for change in changes for word in ("--set", change))]
    needed = run.totals.queries + ROOM
    return command_line(*words, *["--budget", needed] * ((run.totals.budget or needed) < needed))
