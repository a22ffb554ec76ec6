"""The 24 noiseless BBOB functions, from the centre of their box."""

import numpy as np

from benchmarks.queries.problems.problem import Problem

FUNCTIONS = range(1, 25)


def bbob(function: int, instance: int) -> Problem:
    from cocoex import BareProblem

    genes = 10 if instance % 2 else 5
    bare = BareProblem("bbob", function, genes, instance)
    return Problem(
        start=np.zeros(genes),
        bounds=(-5, 5),
        exact=lambda vector: np.array([bare(vector)]),
        solve=bare.best_parameter,
        names=("value",),
        unit="one",
    )
