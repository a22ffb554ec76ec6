"""One error against another: the front of the answers, and the front that the model predicts."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from ga_vector.core.arrays import Floats, Indices
from ga_vector.results.lineage import Lineage
from ga_vector.search.guide.tradeoff import Front, predict_front
from ga_vector.views.report import canvas
from ga_vector.views.words import listed, number

MOST_ROWS = 10


@dataclass(frozen=True)
class TradeOff:
    chart: canvas.Chart
    front_size: int
    front: list[tuple[str, str, str]]
    """Some answers along the front: each one's number and errors."""
    choices: list[dict[str, str]]
    """The slider's stops along the predicted front, as text for the page. There may be none."""
    chosen: int
    """The stop nearest to the run's own weights."""


def trade_off(lineage: Lineage) -> TradeOff | None:
    trials, names = lineage.trials, lineage.run.names
    if len(names) < 2:
        return None
    errors = trials.errors[:, :2]
    weights = np.array(trials.objective.weights[:2])
    answered = np.flatnonzero(lineage.answered)
    senses = trials.objective.sign * np.where(weights < 0, -1, 1)
    front = answered[unbeaten(errors[answered] * senses)]
    has_box = lineage.run.settings.space.box() is not None
    predicted = predict_front(lineage.run.search) if has_box and len(names) == 2 else None

    axes = canvas.new_axes((5.6, 4.3), *names[:2])
    ranked = trials.ranked()
    in_view = errors[np.concatenate([front, lineage.improvements, ranked[: len(ranked) // 2]])]
    if predicted:
        in_view = np.concatenate([in_view, predicted.errors])
    canvas.fit(axes, "x", in_view[:, 0])
    canvas.fit(axes, "y", in_view[:, 1])
    legend = canvas.dots_by_origin(axes, lineage, answered, errors[:, 0], errors[:, 1])
    axes.step(*errors[front].T, where="post", color=canvas.INK, linewidth=1.1)
    axes.plot(*errors[lineage.leaders[0]], "o", color=canvas.INK, ms=9, fillstyle="none", mew=1.4)
    legend |= {"front of the answers": ("line", canvas.INK), "best": ("ring", canvas.INK)}
    choices, chosen = [], 0
    if predicted:
        axes.plot(*predicted.errors.T, "--", color=canvas.VIOLET, zorder=1.9)
        legend["predicted front"] = ("dashes", canvas.VIOLET)
        choices = _choices(predicted, axes)
        share = abs(weights[0]) / (np.abs(weights).sum() or 1)
        chosen = int(np.abs(predicted.weights[:, 0] - share).argmin())
    rows = [
        (f"#{each}", number(errors[each, 0]), number(errors[each, 1]))
        for each in canvas.thinned(front, MOST_ROWS)
    ]
    title = f"{names[1]} against {names[0]}"
    return TradeOff(canvas.chart(axes, title, legend), len(front), rows, choices, chosen)


def unbeaten(pairs: Floats) -> Indices:
    """The rows that no other beats in both columns, where less is better, by the first column."""
    order = np.lexsort((pairs[:, 1], pairs[:, 0]))
    seconds = pairs[order, 1]
    front: Indices = order[seconds < np.minimum.accumulate(np.append(np.inf, seconds))[:-1]]
    return front


def _choices(front: Front, axes: Axes) -> list[dict[str, str]]:
    places = (axes.transData - axes.figure.transFigure).transform(front.errors)
    return [
        {
            "a": number(weights[0], 4),
            "b": number(weights[1], 4),
            "first": number(errors[0]),
            "second": number(errors[1]),
            "candidate": listed(candidate),
            "place": f"left: {across:.2%}; bottom: {up:.2%}",
        }
        for weights, errors, candidate, (across, up) in zip(
            front.weights, front.errors, front.candidates, places, strict=True
        )
    ]
