"""Several runs side by side: which did best, and where their settings differ."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import inf

from ga_vector.core.wording import counted
from ga_vector.results.lineage import Lineage
from ga_vector.results.saved import SavedRun
from ga_vector.views.report import settings
from ga_vector.views.words import gain, number, told_apart

MOST_ITEMS = 12
"""Of one list's differing items."""
ABSENT = "–"


def fitness(lineages: Mapping[str, Lineage]) -> dict[str, float]:
    """The best of each run that has an answer."""
    runs = {name: lineage.run for name, lineage in lineages.items()}
    return {
        name: run.scored(run.best).fitness for name, run in runs.items() if run.best is not None
    }


def gains(lineages: Mapping[str, Lineage]) -> dict[str, str]:
    """Each best against its start, all in one unit."""
    pairs = {
        name: (float(lineages[name].fitness[start]), best)
        for name, best in fitness(lineages).items()
        if (start := lineages[name].start) is not None
    }
    is_absolute = any(min(pair) <= 0 for pair in pairs.values())
    least_ratio = 1 if any(max(pair) >= 2 * min(pair) for pair in pairs.values()) else inf
    return {
        name: gain(*pair, lineages[name].trials.objective.maximise, least_ratio, is_absolute)
        for name, pair in pairs.items()
    }


def verdict(lineages: Mapping[str, Lineage]) -> str:
    runs, bests = [lineage.run for lineage in lineages.values()], fitness(lineages)
    if not comparable(runs):
        return (
            "These runs differ in their objective or their evaluator, so none is called the best."
        )
    if not bests:
        return "None of these runs has an answer."
    objective = runs[0].trials.objective
    spent = {name: lineages[name].run.totals.queries for name in bests}
    first, *others = sorted(bests, key=lambda name: (objective.sign * bests[name], spent[name]))
    value = number(bests[first], told_apart(bests.values()))
    text = f"{first} did best: fitness {value}, for {counted(spent[first], 'query', 'queries')}."
    if not others:
        return text
    second = others[0]
    lead = gain(bests[second], bests[first], objective.maximise)
    against = "the same as" if bests[second] == bests[first] else f"{lead} than"
    return f"{text} That is {against} {second}, which spent {spent[second]:,}."


def comparable(runs: Sequence[SavedRun]) -> bool:
    """Whether fitness means the same in all: one objective, over one evaluator's answers."""
    adjustable = tuple(f"evaluator.{key}" for key in runs[0].settings.evaluator.adjustable)
    keys = [key for key in _differing(runs) if not key.startswith(adjustable)]
    objectives = {run.trials.objective for run in runs}
    return len(objectives) == 1 and not any(key.startswith("evaluator.") for key in keys)


def differences(runs: Sequence[SavedRun]) -> list[list[str]]:
    """Every setting on which they disagree: its key, then each run's value."""
    rows = []
    for key, values in _differing(runs).items():
        items = _items(key, values)
        rows += [[name, *_distinct(key, row)] for name, row in islice(items, MOST_ITEMS)]
        if rest := sum(1 for _ in items):
            rows.append([f"{key}: {rest:,} more", *[""] * len(runs)])
    return rows


def _differing(runs: Sequence[SavedRun]) -> dict[str, list[object]]:
    flats = [settings.flat(run) for run in runs]
    keys = dict.fromkeys(key for flat in flats for key in flat)
    rows = {key: [flat.get(key, ABSENT) for flat in flats] for key in keys}
    return {key: row for key, row in rows.items() if row.count(row[0]) < len(row)}


def _items(key: str, values: Sequence[object]) -> Iterator[tuple[str, Sequence[object]]]:
    """Long lists of one length are compared item by item."""
    lists = [value for value in values if isinstance(value, list)]
    is_parallel = len(lists) == len(values) and len(set(map(len, lists))) == 1
    if not is_parallel or len(json.dumps(lists[0])) <= settings.LONGEST:
        yield key, values
        return
    for place, row in enumerate(zip(*lists, strict=True)):
        if row.count(row[0]) < len(row):
            yield from _items(f"{key}[{place}]", row)


def _distinct(key: str, values: Sequence[object]) -> list[str]:
    """Where shortening hides the difference, equal values get one number."""
    texts, kinds = [settings.shown(key, value) for value in values], list(map(values.index, values))
    if len(set(texts)) == len(set(kinds)):
        return texts
    return [f"{text} (version {kind + 1})" for text, kind in zip(texts, kinds, strict=True)]
