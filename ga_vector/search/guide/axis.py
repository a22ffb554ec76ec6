"""Probes of one gene, with the others held at the origin."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.trials import Trials
from ga_vector.search.guide.sample import powered_changes
from ga_vector.spaces.vector.box import Box

# A probe keeps this share of the way to a bound, where servers are likeliest to fail.
ROOM = 0.9
BOUNDLESS = 1e12


class Unanswered(Exception):
    """A measurement needs a vector that the run has not asked yet."""

    def __init__(self, vector: Floats) -> None:
        self.vector = vector


class Probe(NamedTuple):
    step: float
    errors: Floats


class Parabola(NamedTuple):
    """The cost's change, in levels, is `slope · step + curvature · step²`."""

    slope: float
    curvature: float

    def at(self, step: float) -> float:
        return step * (self.slope + self.curvature * step)

    @property
    def drop(self) -> float:
        """How far below the origin its lowest point is."""
        return self.slope**2 / (4 * self.curvature) if self.curvature > 0 else np.inf


@dataclass(frozen=True)
class Axis:
    trials: Trials
    box: Box
    origin: int
    gene: int
    weights: Floats
    level: float

    @property
    def value(self) -> float:
        # numpy's floats overflow to infinity, where Python's raise.
        return np.float64(self.trials.candidates[self.origin, self.gene])

    @property
    def room(self) -> float:
        """The step to the farther bound, unless that is as good as no bound."""
        down, up = self._limits
        longest = BOUNDLESS * max(1, abs(self.value))
        return min(up, longest) if up >= -down else max(down, -longest)

    def probe(self, step: float) -> Probe:
        """The answer at that step or, where a bound is too near, at a smaller one the other way."""
        down, up = self._limits
        allowed = min(max(step, ROOM * down), ROOM * up)
        if abs(allowed) < 0.3 * abs(step):
            allowed = -0.4 * step
        vector = self.trials.candidates[self.origin].copy()
        vector[self.gene] += allowed
        vector = self.box.clamp(vector)
        number = self.trials.id_of(vector)
        if number is None:
            raise Unanswered(vector)
        return Probe(vector[self.gene] - self.value, self.trials.errors[number])

    def either_way(self, step: float) -> Probe:
        """A probe that, if the server fails on it, is tried once more on the other side."""
        probe = self.probe(step)
        return probe if np.isfinite(probe.errors).all() else self.probe(-0.8 * probe.step)

    def change(self, probe: Probe, power: int) -> float:
        """The cost's change in levels; infinite if the probe failed."""
        changes = powered_changes(probe.errors, self.trials.errors[self.origin], power)
        change = np.float64(changes @ self.weights) / self.level
        return change if abs(change) < 1e150 else np.inf

    def parabola(self, one: Probe, other: Probe, power: int) -> Parabola:
        near, far = sorted([one, other], key=lambda probe: abs(probe.step))
        if near.step in (0, far.step):
            return Parabola(0, 0)
        near_slope, far_slope = (self.change(probe, power) / probe.step for probe in (near, far))
        curvature = (far_slope - near_slope) / (far.step - near.step)
        return Parabola(near_slope - curvature * near.step, curvature)

    @property
    def _limits(self) -> tuple[float, float]:
        low, high = float(self.box.low[self.gene]), float(self.box.high[self.gene])
        return low - self.value, high - self.value
