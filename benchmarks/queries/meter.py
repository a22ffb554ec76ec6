"""The one counter between every optimiser and its problem."""

from dataclasses import dataclass
from time import process_time

import numpy as np

from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

CHECKPOINTS = (50, 100, 200, 1000)


class Spent(Exception):
    """The optimiser asked for a query that it cannot have."""


@dataclass(frozen=True)
class Run:
    costs: list[float]
    """After each query, the noiseless cost of the vector that the optimiser holds best."""
    tests: list[float]
    """That vector's test error at each checkpoint; NaN without a hidden split."""
    seconds: float
    """The optimiser's own CPU time."""
    finished: bool
    """Whether it stopped by itself, so that its last result stands for any budget."""

    def knows(self, queries: int) -> bool:
        return self.finished or len(self.costs) >= queries


class Meter:
    """Charges every call, repeats and failures included."""

    def __init__(self, problem: Problem, budget: int, seed: int, seconds: float = np.inf) -> None:
        self._problem = problem
        self._budget = budget
        self._seconds = seconds
        self._rng = np.random.default_rng([seed, *b"noise"])
        self._vectors: list[Floats] = []
        self._replies: list[float] = []
        self._costs: list[float] = []
        self._bests: list[int] = []
        self._began = process_time()

    def errors(self, vector: Floats) -> Floats:
        """The server's reply: NaN if it fails."""
        entered = process_time()
        if len(self._vectors) >= self._budget or entered - self._began > self._seconds:
            raise Spent
        vector = np.clip(vector, *self._problem.box.T)
        with np.errstate(all="ignore"):
            exact = self._problem.exact(vector)
        errors = self._problem.blur(exact, self._rng)
        number = len(self._vectors)
        self._vectors.append(vector)
        self._replies.append(_total(errors))
        self._costs.append(_total(exact))
        held = self._bests[-1] if self._bests else number
        self._bests.append(number if self._replies[number] < self._replies[held] else held)
        self._began += process_time() - entered  # The problem's time is not the optimiser's.
        return errors

    def prefer(self, number: int) -> None:
        """Hold this query's vector best, in place of the one with the lowest reply."""
        self._bests[-1] = number

    def run(self, finished: bool) -> Run:
        seconds = process_time() - self._began
        test = self._problem.test or (lambda _: np.nan)
        held = [self._vectors[self._bests[:queries][-1]] for queries in CHECKPOINTS]
        costs = [self._costs[number] for number in self._bests]
        return Run(costs, [float(test(vector)) for vector in held], seconds, finished)


def _total(errors: Floats) -> float:
    total = float(errors.sum())
    return total if np.isfinite(total) else np.inf
