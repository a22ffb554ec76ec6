"""A problem as a peer sees it: one number to minimise, in the coordinates that it was given."""

import numpy as np

from benchmarks.queries.meter import Meter
from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

SCALED_STEP = 0.5
SCALED_REACH = 3.0


def sizes(start: Floats) -> Floats:
    """What scaling by the start divides by. A zero gene gets the others' median."""
    magnitudes = np.abs(start)
    return np.where(magnitudes > 0, magnitudes, np.median(magnitudes[magnitudes > 0]))


class Task:
    def __init__(self, problem: Problem, meter: Meter, seed: int, scaled: bool) -> None:
        self._meter = meter
        self._units = sizes(problem.start) if scaled else np.ones(len(problem.start))
        self._worst = -np.inf
        self._lowest = np.inf
        self._lowest_before = np.inf
        self.seed = seed
        self.rng = np.random.default_rng(seed)
        self.start = self._best = problem.start / self._units
        self.low, self.high = problem.box.T / self._units
        self.noise = max(problem.noise, 10.0**-problem.digits if problem.digits else 0)
        """The relative error of a reply. Peers are told it; we are not."""
        self.noisy = bool(problem.noise)
        self.step = SCALED_STEP if scaled else float(np.min(self.high - self.low)) / 5
        """A first step, for peers that have no default."""
        reach = SCALED_REACH if scaled else np.inf
        self.region = (
            np.maximum(self.low, self.start - reach),
            np.minimum(self.high, self.start + reach),
        )
        """Where to sample. Scaling would mean nothing to a peer that samples the whole box."""

    def cost(self, point: Floats) -> float:
        """The sum of the errors. A failure reads as the worst answer so far."""
        cost = float(self._meter.errors(np.asarray(point) * self._units).sum())
        if not np.isfinite(cost):
            return self._worst
        self._worst = max(self._worst, cost)
        if cost < self._lowest:
            self._lowest, self._best = cost, np.array(point)
        return cost

    def restart(self) -> Floats:
        """The start; then the best point while that pays, and otherwise a random one."""
        paid = not np.isclose(self._lowest, self._lowest_before, rtol=1e-9, atol=0)
        self._lowest_before = self._lowest
        if paid or np.isinf(self._lowest):
            return np.clip(self._best, self.low, self.high)
        return self.rng.uniform(*self.region)
