"""Measuring each coordinate's scale: one probe, and another only if that was absurd or absent.

Each probe starts from the best answer so far, so it is also a first step of the search. This is a
pure function of the probes made: it runs over them from the top at each proposal.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, isfinite, log
from typing import NamedTuple

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.search import constants
from ga_vector.spaces.vector.box import Box


class Probe(NamedTuple):
    step: float
    change: float
    """Of the cost. Infinite if the probe failed, and NaN while it is pending."""


@dataclass
class Scaling:
    """`start` and `box` are in the search's coordinates. `level` is the size of the cost there."""

    start: Floats
    box: Box
    grains: Floats
    level: float
    is_bold: bool
    """Whether the bounds, and not the start, seem to tell how far a coordinate may go."""
    _factor: float = 1.0
    _shares: list[float] = field(default_factory=list)
    _growths: list[float] = field(default_factory=list)

    def order(self) -> list[int]:
        """The smallest beside its range first, since the start says least about that one."""
        return list(np.argsort(np.abs(self.start) / self.box.width, kind="stable").tolist())

    def next_step(self, axis: int, probes: Sequence[Probe]) -> float | None:
        """None once the axis is measured. Call it in `order`: later axes learn from this one."""
        if not probes:
            return max(self._first_step(axis), self.grains[axis])
        (step, change), longest = probes[-1], self._longest(axis)
        if len(probes) > 1 and self._is_absurd(probes[-2].change) and self.level < change < inf:
            growth = log(probes[-2].change / change) / (log(abs(probes[-2].step / step)) or inf)
            self._growths.append(float(np.clip(growth, 0.7, 2)))
        if len(probes) < constants.MOST_PROBES and step:
            if change == inf and abs(step) > self.grains[axis]:
                return -float(np.sign(step)) * self._after_failure(axis, probes)
            if self._is_absurd(change) and abs(step) > self.grains[axis]:
                growth = float(np.median(self._growths or [2]))
                return float(-step * self._shortfall(change) ** (1 / growth))
            is_absent = abs(change) < constants.ABSENT * self.level
            # Failures may have been passing ones, and are no proof of a short scale.
            if is_absent and abs(step) < longest / 3 and not self.level < probes[0].change < inf:
                return float(np.sign(step)) * min(
                    longest, abs(step) * min(self._shortfall(change), constants.BOUNDLESS**2)
                )
        self._learn(axis, probes)
        return None

    def unit(self, axis: int, probes: Sequence[Probe]) -> tuple[float, float]:
        """A useful step, and the change of cost to expect of it."""
        step, change = next((each for each in probes[::-1] if isfinite(each.change)), probes[-1])
        step, size = (
            abs(step) or self._longest(axis),
            abs(change) if isfinite(change) else self.level,
        )
        is_trusted = change < 0 or (self.is_bold and len(probes) == 1)
        shrink = 1 if is_trusted else min(1, self._shortfall(size)) ** 0.5
        if self._shortfall(size) > 1:
            unit = min(
                max(step, self._longest(axis)),
                step * self._shortfall(size) ** constants.EXTRAPOLATION,
            )
            return unit, size * (unit / step) ** (1 / constants.EXTRAPOLATION)
        unit = max(step * shrink, self.grains[axis])
        return unit, size * (unit / step) ** 2

    def _first_step(self, axis: int) -> float:
        sizes, width = np.abs(self.start), self.box.width[axis]
        shares = (sizes / self.box.width)[sizes > 0]
        usual = float(np.median(shares)) if len(shares) else 0.0
        to_bound = min(
            self.start[axis] - self.box.low[axis], self.box.high[axis] - self.start[axis]
        )
        # A small value beside a bound, such as a rate, is on a scale of its own.
        is_edge = 0 < to_bound <= sizes[axis] and not (
            self.is_bold and to_bound > constants.EDGE * width
        )
        if self.is_bold and not is_edge:
            step = self._longest(axis) * self._factor
        elif is_edge or max(usual, sizes[axis] / width) > constants.NEGLIGIBLE_START:
            step = (
                constants.START_SHARE
                * self._factor
                * max(sizes[axis], usual * width / 2 * (not is_edge))
            )
        elif self._shares:
            step = width * float(np.exp(np.median(self._shares)))
        else:
            step = max(1, sizes[axis]) if width > constants.WIDE else inf
        return min(step, self._longest(axis))

    def _after_failure(self, axis: int, probes: Sequence[Probe]) -> float:
        """Ever faster shorter: one failure may be a wall, but more mean that the cost blows up."""
        failures = sum(probe.change == inf for probe in probes)
        length: float = abs(probes[-1].step) * constants.AFTER_FAILURE**2 ** (failures - 1)
        return min(length, constants.START_SHARE * abs(self.start[axis]) or inf)

    def _learn(self, axis: int, probes: Sequence[Probe]) -> None:
        """Later probes grow shorter after a large rise, and longer after a gain or a small one."""
        step, change = abs(probes[-1].step) or self._longest(axis), probes[-1].change
        if not isfinite(change):
            return
        shortfall = self._shortfall(change)
        useful = step * (shortfall if shortfall > 1 else self.unit(axis, probes)[0] / step)
        self._shares.append(log(min(useful, self._longest(axis)) / self.box.width[axis]))
        if change > 0 and (len(probes) > 1 or shortfall < 1 / (1 + self.is_bold)):
            self._factor /= constants.PROBE_FACTOR
        elif (change < 0 or shortfall > 3) and step < 0.99 * self._longest(axis):
            self._factor *= constants.PROBE_FACTOR

    def _longest(self, axis: int) -> float:
        reach = constants.BOUNDLESS * max(1, abs(self.start[axis]))
        return float(min(constants.RANGE_SHARE * self.box.width[axis], reach))

    def _is_absurd(self, change: float) -> bool:
        return change > constants.ABSURD * self.level or change == inf

    def _shortfall(self, change: float) -> float:
        """By what factor a change falls short of a useful one."""
        return 0.0 if change == inf else constants.USEFUL * self.level / (abs(change) or 1e-300)
