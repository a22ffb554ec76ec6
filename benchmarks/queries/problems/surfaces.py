"""The squared errors that the mock serves: the real surface, and polynomial regressions."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from benchmarks.queries.problems.linear import LIMIT, Start
from benchmarks.queries.problems.losses import Rows, Squared
from benchmarks.queries.problems.problem import Problem
from ga_vector.mock.settings import CourseSurface, PolynomialSurface
from ga_vector.mock.surfaces import Surface, squared_error


def problem_of(surface: Surface) -> Problem:
    # A surface sums its rows' squares, where `Squared` takes their mean.
    splits = [split * np.sqrt(len(split)) for split in (surface.train, surface.validation)]
    hidden = surface.test
    return Problem(
        start=surface.start,
        bounds=(-LIMIT, LIMIT),
        exact=lambda weights: np.array(surface(weights)),
        solve=lambda: Squared().solve([Rows(rows[:, :-1], rows[:, -1]) for rows in splits], LIMIT),
        test=None if hidden is None else lambda weights: squared_error(hidden, weights),
    )


def course(noise: float = 0, digits: int | None = None) -> Problem:
    return replace(problem_of(CourseSurface().build()), noise=noise, digits=digits)


def disguised(rng: Generator) -> Problem:
    """The real surface with its genes shuffled, flipped and stretched by 1e-6 to 1e6."""
    plain = course()
    genes = len(plain.start)
    order = rng.permutation(genes)
    factors = rng.choice([-1, 1], genes) * 10 ** rng.uniform(-6, 6, genes)
    return Problem(
        start=plain.start[order] * factors,
        bounds=np.outer(np.abs(factors), plain.bounds),
        exact=lambda weights: plain.exact((weights / factors)[np.argsort(order)]),
        solve=lambda: plain.optimum[order] * factors,
    )


def polynomial(rng: Generator, start: Start) -> Problem:
    problem = problem_of(PolynomialSurface(degree=10, seed=int(rng.integers(2**31))).build())
    return problem if start == "overfit" else replace(problem, start=np.zeros_like(problem.start))
