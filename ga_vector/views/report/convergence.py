"""Fitness against queries, for one run or for several."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.trials import State
from ga_vector.results.lineage import Lineage
from ga_vector.views.report import canvas
from ga_vector.views.report.canvas import Chart, Timeline
from ga_vector.views.words import number, told_apart

GAIN_SHARES = (0.25, 0.5, 0.75, 0.9, 0.99, 0.9999)
MOST_GENERATIONS = 300
MOST_ON_EDGE = 150


def progress(lineage: Lineage) -> Chart:
    """Every answer, each generation's population, and the best so far."""
    timeline = Timeline.of(lineage)
    queries, fitness = timeline.places(lineage), lineage.fitness
    answered = np.flatnonzero(lineage.answered)
    axes = timeline.axes(canvas.WIDE, "fitness", queries[-1])
    # Wild probes and children would flatten the chart, so the worst third may lie off its edge.
    ranked = lineage.trials.ranked()
    in_view = np.append(lineage.improvements, canvas.thinned(ranked[: 1 + len(ranked) * 2 // 3]))
    low, high = canvas.fit(axes, "y", fitness[in_view])
    inside = (low <= fitness[answered]) & (fitness[answered] <= high)
    _best_so_far(axes, lineage, queries, canvas.INK, "-")
    legend = {"best so far": ("line", canvas.INK)}
    if _median_members(axes, lineage, queries):
        legend["the population's median"] = ("line", canvas.BLUE)
    legend |= canvas.dots_by_origin(axes, lineage, answered[inside], queries, fitness)
    edge = low if lineage.trials.objective.maximise else high
    failed = np.flatnonzero(lineage.trials.states == State.FAILED)
    for label, ids, marker, mark, colour in (
        ("off the chart", answered[~inside], "o", "ring", canvas.FAINT),
        ("failed", failed, "|", "tick", canvas.ROSE),
    ):
        if len(ids := canvas.thinned(ids, MOST_ON_EDGE)):
            places = queries[ids], np.full(len(ids), edge)
            axes.plot(*places, marker, color=colour, mfc="white", mew=1, ms=4.5, clip_on=False)
            legend[label] = (mark, colour)
    return canvas.chart(axes, f"Fitness against {timeline.unit}", legend)


def approach(lineage: Lineage) -> Chart | None:
    """The best so far's distance from the final best, which shows the last digits being won."""
    improvements = lineage.improvements
    if len(improvements) < 2:
        return None
    timeline = Timeline.of(lineage)
    queries = timeline.places(lineage)
    behind = np.abs(lineage.fitness[improvements] - lineage.fitness[improvements[-1]])
    axes = timeline.axes((canvas.HALF[0], 2.7), "fitness still to gain", queries[-1])
    canvas.fit(axes, "y", behind)
    places = np.append(queries[improvements], queries[-1])
    axes.step(places, np.append(behind, 0), where="post", color=canvas.INK)
    return canvas.chart(axes, "Distance from the final best")


def milestones(lineage: Lineage) -> list[tuple[str, str, str]]:
    """For some shares of the whole gain: the queries that it took, and the fitness then."""
    improvements, queries = lineage.improvements, Timeline.of(lineage).places(lineage)
    costs = lineage.trials.costs[improvements] / 2  # halved, so that differences cannot overflow
    first = costs[0] if lineage.start is None else lineage.trials.costs[lineage.start] / 2
    if first == costs[-1]:
        return []
    gained: Floats = (first - costs) / (first - costs[-1])
    reached = {improvements[np.argmax(gained >= share)]: share for share in GAIN_SHARES}
    reached[improvements[-1]] = 1
    digits = told_apart(lineage.fitness[list(reached)])
    return [
        (f"{100 * share:g}%", f"{queries[id]:,}", number(lineage.fitness[id], digits))
        for id, share in reached.items()
    ]


def comparison(lineages: Mapping[str, Lineage]) -> Chart | None:
    """The best so far of each named run."""
    answered = {name: lineage for name, lineage in lineages.items() if len(lineage.improvements)}
    if not answered:
        return None
    runs = answered.values()
    timeline = Timeline.of(*runs)
    axes = timeline.axes(canvas.WIDE, "fitness", max(timeline.places(each)[-1] for each in runs))
    canvas.fit(axes, "y", np.concatenate([each.fitness[each.improvements] for each in runs]))
    looks = cycle([(line, colour) for line in ("-", "--") for colour in canvas.SERIES])
    legend = {}
    for (name, lineage), (line, colour) in zip(answered.items(), looks, strict=False):
        _best_so_far(axes, lineage, timeline.places(lineage), colour, line)
        legend[name] = ("line" if line == "-" else "dashes", colour)
    return canvas.chart(axes, f"Best fitness against {timeline.unit}", legend)


def _median_members(axes: Axes, lineage: Lineage, queries: Indices) -> bool:
    """Draw each population's middle member, where its generation began, if there is any."""
    populations = [batch.population for batch in lineage.batches]
    peopled = np.flatnonzero([len(population) for population in populations])
    shown = canvas.thinned(peopled, MOST_GENERATIONS)
    middles = [populations[each][len(populations[each]) // 2] for each in shown]
    began = [lineage.members(each)[0] - 1 for each in shown]
    axes.plot(queries[began], lineage.fitness[middles], color=canvas.BLUE, lw=1.1)
    return len(shown) > 1


def _best_so_far(axes: Axes, lineage: Lineage, queries: Indices, colour: str, line: str) -> None:
    improvements = lineage.improvements
    axes.step(
        np.append(queries[improvements], queries[-1]),
        lineage.fitness[np.append(improvements, improvements[-1])],
        where="post",
        color=colour,
        linestyle=line,
        marker="o",
        markevery=[-1],
        zorder=3,
    )
