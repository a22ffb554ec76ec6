"""The one counter between every optimiser and its problem."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

MARKS = (25, 50, 100, 200)
BUDGET = MARKS[-1]


class Spent(BaseException):
    """The budget is spent. Like Ctrl-C, it passes through an optimiser's own error handling."""


@dataclass(frozen=True)
class Run:
    costs: list[float]
    """After each query, the noiseless cost of the vector that the optimiser holds best."""
    best: list[float]
    """The vector that it holds best at the end."""
    seconds: float
    """The optimiser's own CPU time."""
    release: str = ""


class Meter:
    """Charges every call, repeats and failures included."""

    def __init__(self, problem: Problem, budget: int, seed: int) -> None:
        self._problem = problem
        self._budget = budget
        self._rng = np.random.default_rng([seed, *b"noise"])
        self._vectors: list[Floats] = []
        self._replies: list[float] = []
        self._costs: list[float] = []
        self._bests: list[int] = []
        self._began = process_time()

    @property
    def left(self) -> int:
        return self._budget - len(self._vectors)

    def errors(self, vector: Floats) -> Floats:
        """The server's reply: NaN if it fails."""
        if not self.left:
            raise Spent
        entered = process_time()
        vector = np.clip(vector, *self._problem.box.T)
        with np.errstate(all="ignore"):
            exact = self._problem.exact(vector)
            errors = self._problem.blur(exact, self._rng)
        number = len(self._vectors)
        self._vectors.append(vector)
        self._replies.append(self._problem.total(errors))
        self._costs.append(self._problem.total(exact))
        held = self._bests[-1] if self._bests else number
        self._bests.append(number if self._replies[number] < self._replies[held] else held)
        self._began += process_time() - entered  # The problem's time is not the optimiser's.
        return errors

    def prefer(self, number: int) -> None:
        """Hold this query's vector best, in place of the one with the lowest reply."""
        self._bests[-1] = number

    def run(self) -> Run:
        costs = [self._costs[number] for number in self._bests]
        return Run(costs, self._vectors[self._bests[-1]].tolist(), process_time() - self._began)


Minimise = Callable[[Problem, Meter, int], None]
"""An optimiser, given a seed. It reads only the problem's start, box, names and `residuals`."""


def measure(minimise: Minimise, problem: Problem, seed: int) -> Run:
    """Run an optimiser until it returns or has spent the budget."""
    with threadpool_limits(1):
        meter = Meter(problem, BUDGET, seed)
        with suppress(Spent):
            minimise(problem, meter, seed)
        return meter.run()
