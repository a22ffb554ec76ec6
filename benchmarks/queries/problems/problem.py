"""A black box, and what only the judge knows about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Literal

import numpy as np
from numpy.random import Generator

from benchmarks.queries.problems.reference import saved_optimum
from ga_vector.core.arrays import Floats

Bounds = tuple[float, float] | Floats
"""`(low, high)` for all genes, or `(genes, 2)`."""


@dataclass(frozen=True)
class Problem:
    start: Floats
    bounds: Bounds
    exact: Callable[[Floats], Floats]
    """A vector's errors before noise and rounding; NaN where the server fails."""
    solve: Callable[[], Floats] | None = None
    """The best vector, found with the data in hand. None: it is in `optima.json`."""
    test: Callable[[Floats], float] | None = None
    """The error on rows that no optimiser sees."""
    noise: float = 0.0
    """The standard deviation of a reply, as a fraction of it."""
    digits: int | None = None
    """The significant digits of a reply."""
    names: tuple[str, ...] = ("train", "validation")
    residuals: bool = False
    """Whether the errors are residuals, so that the cost is the sum of their squares."""
    unit: Literal["least", "gap", "one"] = "least"
    """What an excess is a fraction of. The gap is from the start's cost to the least."""
    name: str = ""
    """Its family and instance."""

    @cached_property
    def box(self) -> Floats:
        """`(genes, 2)`."""
        return np.broadcast_to(self.bounds, (len(self.start), 2)).astype(float)

    @cached_property
    def optimum(self) -> Floats:
        return np.clip(self.solve() if self.solve else saved_optimum(self.name), *self.box.T)

    @cached_property
    def least(self) -> float:
        return self.cost(self.optimum)

    def errors(self, vector: Floats, rng: Generator) -> Floats:
        """What the server replies."""
        return self.blur(self.exact(vector), rng)

    def blur(self, errors: Floats, rng: Generator) -> Floats:
        if self.noise:
            errors = errors * rng.normal(1, self.noise, len(errors))
        if self.digits:
            errors = np.array([float(f"{error:.{self.digits}g}") for error in errors])
        return errors

    def total(self, errors: Floats) -> float:
        """The cost of a reply; infinite for a failure."""
        with np.errstate(all="ignore"):
            total = float(errors @ errors if self.residuals else errors.sum())
        return total if np.isfinite(total) else np.inf

    def cost(self, vector: Floats) -> float:
        """Without noise or rounding."""
        return self.total(self.exact(vector))

    def excess(self, costs: Floats | float) -> Floats:
        """How far costs are above the least, in the problem's `unit`."""
        units = {"least": self.least, "gap": self.cost(self.start) - self.least, "one": 1}
        return np.maximum(costs - self.least, 0) / units[self.unit]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that an optimiser could notice, or with the hidden rows."""
        points = np.random.default_rng(0).uniform(*self.box.T, (2, len(self.start)))
        figures = [*self.start, *self.box.flat, self.noise, self.digits or 0]
        for point in [self.start, 0.9 * self.start, *points]:
            with np.errstate(all="ignore"):
                figures += [*self.exact(point), self.test(point) if self.test else 0]
        return sha256(" ".join(f"{figure:.8g}" for figure in figures).encode()).hexdigest()[:16]
