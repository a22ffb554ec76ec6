"""Whether the errors are quadratic along the coordinates that were probed twice.

One more probe on each of two such lines is a cheap test, and a gain if it passes.
"""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.trials import Trials
from ga_vector.search import constants
from ga_vector.search.guide.scaling import Probe
from ga_vector.search.surrogates.rounding import rounding

Probes = Mapping[int, list[tuple[Probe, tuple[int, int]]]]
"""By place, each probe with the ids of its base and itself. Tests follow the axes' own places."""


class Verdict(NamedTuple):
    power: int = 0
    """To which the errors are quadratic: 2 for a root mean square, and 0 if they are not."""
    noise: float = -1.0
    wanted: tuple[int, float, int] | None = None
    """The axis, the step and the base of a probe that must come first."""
    needs_noise: bool = False
    """Whether noise, which is not yet measured, could explain the miss."""


def judge(trials: Trials, made: Probes, size: int, noise: float) -> Verdict:
    lines = [axis for axis in range(size) if _is_line(made[axis][-2:])]
    lines.sort(key=lambda axis: made[axis][-1][1][1])
    worst = np.zeros(2)
    if trials.objective.residuals or not lines:
        return Verdict()
    for axis in dict.fromkeys([lines[-1], lines[0]]):
        (far, (base, far_id)), (near, (_, near_id)) = made[axis][-2:]
        tests = made[size + axis]
        if not tests:
            return Verdict(wanted=(axis, -0.7 * near.step, base))
        ids = [
            trials.standing_for(id) for id in (base, far_id, near_id, *(id for _, (_, id) in tests))
        ]
        errors = trials.errors[ids][:, np.flatnonzero(trials.objective.weights)]
        steps = np.array([0, far.step, near.step, *(probe.step for probe, _ in tests)])
        # With a fifth point, any one of them may be a wrong answer.
        fours = [list(rows) for rows in combinations(range(len(ids)), 4)]
        misses = [
            min(miss(steps[rows], errors[rows] ** power) for rows in fours) for power in (1, 2)
        ]
        worst = np.maximum(worst, misses)
        power = 2 if worst[1] < worst[0] / 100 and (errors > 0).all() else 1
        least = worst[power - 1]
        allowed = max(
            constants.QUADRATIC_WITHIN, constants.MISFIT**2 * rounding(np.nan_to_num(errors))
        )
        if noise > 0:  # One difference may be small by luck, and the miss is a second sample.
            noise = max(noise, min(least / 2, 10 * noise))
        if least <= max(allowed, constants.MISFIT * noise):
            continue
        if noise < 0 and least < constants.CONFIRMED_WITHIN:
            return Verdict(needs_noise=True)
        is_worth_another = (
            len(tests) == 1 and len(lines) >= constants.QUADRATIC_SIZES[0] and noise <= 0
        )
        return Verdict(wanted=(axis, 0.45 * near.step, base) if is_worth_another else None)
    return Verdict(power, max(noise, 0))


def miss(steps: Floats, values: Floats) -> float:
    """How far the last of four rows is off the parabola through the others, as a share of it."""
    steps = steps[1:] - steps[0]
    slopes = (values[1:] - values[0]) / steps[:, None]
    expected = slopes[1] + (slopes[0] - slopes[1]) * (steps[2] - steps[1]) / (steps[0] - steps[1])
    share = np.abs((slopes[2] - expected) * steps[2]).sum() / np.abs(values[3]).sum()
    return float(np.nan_to_num(share, nan=np.inf))


def _is_line(probes: list[tuple[Probe, tuple[int, int]]]) -> bool:
    if len(probes) < 2 or not all(np.isfinite(probe.change) and probe.step for probe, _ in probes):
        return False
    (far, (far_base, _)), (near, (near_base, _)) = probes
    return far_base == near_base and abs(near.step) < abs(far.step)
