"""What a run cost, and how it was set up."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ga_vector.core.trials import State
from ga_vector.results.lineage import Lineage
from ga_vector.results.saved import SavedRun
from ga_vector.views.report.canvas import ORIGIN_COLOURS

LONGEST_SETTING = 90


@dataclass(frozen=True)
class Spending:
    """The evaluations of one origin."""

    origin: str
    colour: str
    answered: int
    reused: int
    failed: int
    improvements: int


def spending(lineage: Lineage) -> list[Spending]:
    rows = []
    for origin, colour in ORIGIN_COLOURS.items():
        own = lineage.origins == origin
        states = np.bincount(lineage.run.trials.states[own], minlength=len(State)).tolist()
        counts = states[State.ANSWERED], states[State.REUSED], states[State.FAILED]
        if any(counts):
            rows.append(Spending(origin, colour, *counts, int(own[lineage.improvements].sum())))
    return rows


def settings(run: SavedRun) -> dict[str, str]:
    """By the dotted keys that `--set` takes."""
    unused = () if run.settings.evaluator.is_mock else "evaluator.mock."
    flat = _flat(run)
    return {key: _shown(key, flat[key]) for key in flat if not key.startswith(unused)}


def differences(runs: Sequence[SavedRun]) -> list[list[str]]:
    """Every setting on which they disagree: its key, then each run's value."""
    flats = [_flat(run) for run in runs]
    keys = dict.fromkeys(key for flat in flats for key in flat)
    rows = {key: [flat.get(key, "–") for flat in flats] for key in keys}
    differing = {key: row for key, row in rows.items() if len(set(row)) > 1}
    return [[key, *(_shown(key, text) for text in row)] for key, row in differing.items()]


def comparable(runs: Sequence[SavedRun]) -> bool:
    """Whether fitness means the same in all: one objective, over one evaluator's answers."""
    adjustable = tuple(f"evaluator.{key}" for key in runs[0].settings.evaluator.adjustable)
    keys = [row[0] for row in differences(runs) if not row[0].startswith(adjustable)]
    objectives = {run.trials.objective for run in runs}
    return len(objectives) == 1 and not any(key.startswith("evaluator.") for key in keys)


def _flat(run: SavedRun) -> dict[str, str]:
    return dict(_leaves(run.settings.model_dump(mode="json", exclude_none=True)))


def _leaves(section: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in section.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value if isinstance(value, str) else json.dumps(value)


def _shown(key: str, text: str) -> str:
    if key == "evaluator.url":  # a page gets passed on, and any value after the ? may be a token
        text = re.sub(r"([?&][^&=]*=)[^&]+", r"\1…", text)
    return text if len(text) <= LONGEST_SETTING else text[:LONGEST_SETTING] + "…"
