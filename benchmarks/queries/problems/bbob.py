"""The 24 noiseless BBOB functions in 10 dimensions, from the centre of their box."""

import numpy as np

from benchmarks.queries.problems.problem import Problem

FUNCTIONS = range(1, 25)
GENES = 10
TARGETS = tuple(10 ** np.linspace(2, -8, 51))


def bbob(function: int, instance: int) -> Problem:
    from cocoex import BareProblem

    bare = BareProblem("bbob", function, GENES, instance)
    return Problem(
        start=np.zeros(GENES),
        bounds=(-5, 5),
        exact=lambda vector: np.array([bare(vector)]),
        solve=bare.best_parameter,
        names=("value",),
        relative=False,
    )
