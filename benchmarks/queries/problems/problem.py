"""A black box, and what only the judge knows about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats

Bounds = tuple[float, float] | Floats
"""`(low, high)` for all genes, or `(genes, 2)`."""


@dataclass(frozen=True)
class Problem:
    start: Floats
    bounds: Bounds
    exact: Callable[[Floats], Floats]
    """A vector's errors before noise and rounding; NaN where the server fails."""
    solve: Callable[[], Floats]
    """The best vector, found with the data in hand."""
    test: Callable[[Floats], float] | None = None
    """The error on rows that no optimiser sees."""
    noise: float = 0.0
    """The standard deviation of a reply, as a fraction of it."""
    digits: int | None = None
    """The significant digits of a reply."""
    names: tuple[str, ...] = ("train", "validation")
    relative: bool = True
    """Whether excess is a fraction of the least cost, or a plain difference."""

    @cached_property
    def box(self) -> Floats:
        """`(genes, 2)`."""
        return np.broadcast_to(self.bounds, (len(self.start), 2)).astype(float)

    @cached_property
    def optimum(self) -> Floats:
        return np.clip(self.solve(), *self.box.T)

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

    def cost(self, vector: Floats) -> float:
        """The noiseless sum of the errors."""
        return float(self.exact(vector).sum())

    def excess(self, costs: Floats | float) -> Floats:
        """How far costs are above the least: 0.01 is a ratio of 1.01."""
        return np.maximum(costs - self.least, 0) / (self.least if self.relative else 1)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that an optimiser could notice, or with the hidden rows."""
        points = np.random.default_rng(0).uniform(*self.box.T, (2, len(self.start)))
        figures = [*self.start, *self.box.flat, self.noise, self.digits or 0]
        for point in [self.start, 0.9 * self.start, *points]:
            figures += [*self.exact(point), self.test(point) if self.test else 0]
        return sha256(" ".join(f"{figure:.8g}" for figure in figures).encode()).hexdigest()[:16]
