"""A problem as a peer sees it: one number to minimise, in the coordinates that it was given."""

from enum import StrEnum

import numpy as np

from benchmarks.queries.meter import Meter
from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

START_STEP = 0.5
START_REACH = 3.0
BOUNDS_STEP = 0.3
"""Of 0.1, 0.2, 0.3 and 0.5, the best for local peers on the tuning half."""
NO_ANSWER = 1e30


class Scaling(StrEnum):
    NONE = "unscaled"
    START = "by start"
    BOUNDS = "by bounds"


def sizes(start: Floats) -> Floats:
    """What scaling by the start divides by. A zero gene gets the others' median, or 1."""
    magnitudes = np.abs(start)
    usual = np.median(magnitudes[magnitudes > 0]) if magnitudes.any() else 1
    return np.where(magnitudes > 0, magnitudes, usual)


class Task:
    def __init__(self, problem: Problem, meter: Meter, seed: int, scaling: Scaling) -> None:
        ranges = np.ptp(problem.box, axis=1)
        self._units, step, reach = {
            Scaling.NONE: (1, ranges.min() / 5, np.inf),
            Scaling.START: (sizes(problem.start), START_STEP, START_REACH),
            Scaling.BOUNDS: (ranges, BOUNDS_STEP, np.inf),
        }[scaling]
        self._total = problem.total
        self._worst = np.full(len(problem.names), NO_ANSWER)
        self._highest = -np.inf
        self._lowest = self._lowest_before = np.inf
        self.meter = meter
        self.rng = np.random.default_rng(seed)
        self.start = self._best = problem.start / self._units
        self.low, self.high = problem.box.T / self._units
        self.noise = max(problem.noise, 10.0**-problem.digits if problem.digits else 0)
        """The relative error of a reply. Peers are told it; we are not."""
        self.noisy = bool(problem.noise)
        self.step = float(step)
        """A first step, for peers that have no default."""
        self._bounded = scaling is Scaling.BOUNDS
        self.region = (
            np.maximum(self.low, self.start - reach),
            np.minimum(self.high, self.start + reach),
        )
        """Where to sample. Scaling would mean nothing to a peer that samples the whole box."""

    def radius(self, default: float) -> float:
        """A first trust region. A peer's default knows nothing of the bounds."""
        return min(self.step if self._bounded else default, np.min(self.high - self.low) / 2.01)

    def seed(self) -> int:
        """A new one for each restart."""
        return int(self.rng.integers(1, 2**31))

    def errors(self, point: Floats) -> Floats:
        """A failure reads as the worst answer so far."""
        errors = self.meter.errors(np.asarray(point) * self._units)
        cost = self._total(errors)
        if np.isinf(cost):
            return self._worst.copy()
        if cost > self._highest:
            self._highest, self._worst = cost, errors.copy()
        if cost < self._lowest:
            self._lowest, self._best = cost, np.array(point)
        return errors

    def cost(self, point: Floats) -> float:
        return self._total(self.errors(point))

    def restart(self) -> Floats:
        """The start; then the best point while that pays, and otherwise a random one."""
        paid = not np.isclose(self._lowest, self._lowest_before, rtol=1e-9, atol=0)
        self._lowest_before = self._lowest
        if paid or np.isinf(self._lowest):
            return np.clip(self._best, self.low, self.high)
        return self.rng.uniform(*self.region)
