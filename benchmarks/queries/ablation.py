"""What each rule of the guide is worth: the search on the tuning half, with that rule off."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import numpy as np

from benchmarks.queries import ours, tuning
from benchmarks.queries.meter import MARKS, Meter
from benchmarks.queries.problems.families import Case, cases
from benchmarks.queries.problems.kinds import FITTING, Half, Kind
from benchmarks.queries.problems.problem import Problem
from benchmarks.queries.tables import Row
from ga_vector.core.arrays import Floats
from ga_vector.search import constants
from ga_vector.search.surrogates.kernels import Kernel

GROUPS = {
    "Leaderboards": [Kind.LEADERBOARD],
    "Noise, kinks": [Kind.NOISY, Kind.KINKED],
    "Smooth": [Kind.SMOOTH, Kind.RESIDUALS],
    "Basins, BBOB": [Kind.BASINS, Kind.BBOB],
    "Fitting": FITTING,
}
MOST_GENES = 20


def _without(*kernels: Kernel) -> dict[str, object]:
    return {"AMPLITUDES": np.where(np.isin(list(Kernel), kernels), 0, constants.AMPLITUDES)}


RULES: dict[str, dict[str, object]] = {
    "probes learn from each other": {"PROBE_FACTOR": 1},
    "least curvature": {"LEAST_CURVATURE": 0},
    "exact quadratic": {"QUADRATIC_SIZES": (0, 0)},
    "scaled curvature kernel": _without(Kernel.SCALED_CURVATURE),
    "steepness kernel": _without(Kernel.STEEPNESS),
    "separable kernel": _without(Kernel.SEPARABLE),
    "bend kernels": _without(Kernel.BENDS, Kernel.SCALED_BENDS),
    "ripple kernel": _without(Kernel.SCALED_RIPPLES),
    "Box-Cox power": {"POWERS": (1,)},
    "heavy tails": {"OUTLYING": np.inf},
    "optimism": {"OPTIMISM": 0},
    "Newton's line": {"NEWTON_SHARES": ()},
    "steps aside": {"ASIDE_SHARES": ()},
    "valleys": {"VALLEY_AFTER": np.inf},
    "information where rough": {"ROUGH": 0},
    "shape by relevance": {"RELEVANCE_RATE": 0},
    "shape by curvature": {"CURVATURE_RATE": 0},
    "idle shrinkage": {"IDLE_SHRINKAGE": 1},
    "far restarts": {"ELSEWHERE": np.inf},
}
"""The constants at which each has no effect."""


def rows(rules: Sequence[str], every: int, jobs: int) -> Iterator[Row]:
    """The change in score when a rule is off, and its standard error over the problems."""
    groups = [
        [case for kind in kinds for case in cases(kind, Half.TUNING) if _is_small(case)][::every]
        for kinds in GROUPS.values()
    ]
    whole = [_scores({}, group, jobs) for group in groups]
    yield ["Rule switched off", *GROUPS]
    yield ["none", *(f"{scores.mean():.1f} on {len(scores)}" for scores in whole)]
    for rule in rules:
        changes = (
            _scores(RULES[rule], group, jobs) - scores
            for group, scores in zip(groups, whole, strict=True)
        )
        yield [rule, *(f"{d.mean():+.1f} ±{d.std() / len(d) ** 0.5:.1f}" for d in changes)]


def _is_small(case: Case) -> bool:
    return len(case.problem.start) <= MOST_GENES


def _scores(changed: dict[str, object], group: Sequence[Case], jobs: int) -> Floats:
    """The percentage of targets over all marks, with part of the next target counted too."""
    score = tuning.score("", group, tuning.runs(partial(_minimise, changed), group, jobs=jobs))
    logs = np.log([score.excesses(mark) + 1e-300 for mark in MARKS])
    easiest, hardest = np.log([np.take(case.kind.targets, [0, -1]) for case in group]).T
    margin = (easiest - hardest) / [2 * len(case.kind.targets) - 2 for case in group]
    shares = (easiest + margin - logs) / (easiest - hardest + 2 * margin)
    return 100 * np.clip(shares, 0, 1).mean(axis=0)


def _minimise(changed: dict[str, object], problem: Problem, meter: Meter, seed: int) -> None:
    with ExitStack() as stack:
        for name, value in changed.items():
            stack.enter_context(patch.object(constants, name, value))
        ours.drive(ours.search_for(problem, ours.DEFAULT, seed), meter)
