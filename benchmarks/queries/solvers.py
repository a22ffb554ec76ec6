"""Reference solvers with large budgets, for the problems that have no exact one."""

import warnings
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy import optimize

from benchmarks.queries import saved
from benchmarks.queries.entrants import entrants
from benchmarks.queries.problems import cutest
from benchmarks.queries.problems.families import Case
from benchmarks.queries.problems.kinds import Kind
from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

STARTS = 12


def solve(case: Case) -> Floats:
    problem = case.problem
    found = _evolved(case) if case.kind is Kind.LEADERBOARD else _descended(case)
    with warnings.catch_warnings(action="ignore"):
        best = min((np.clip(vector, *problem.box.T) for vector in found), key=problem.cost)
        options = {"maxfev": 1000, "xatol": 0, "fatol": 0, "adaptive": True}
        return optimize.minimize(
            problem.cost, best, method="Nelder-Mead", bounds=problem.box, options=options
        ).x


def _peers_best(case: Case) -> list[Floats]:
    """Now and then a peer finds a basin that the solvers miss."""
    runs = (saved.load(str(entrant), case) for entrant in entrants(case.kind))
    return sorted((np.array(run.best) for run in runs if run), key=case.problem.cost)[:3]


def _evolved(case: Case) -> Iterator[Floats]:
    """Large populations, which average over the steps."""
    import cma

    problem = case.problem
    yield from _peers_best(case)
    low, high = problem.box.T
    options = {"bounds": [low, high], "CMA_stds": high - low, "seed": 1, "verbose": -9}
    options |= {"popsize": 40, "maxfevals": 20_000}
    yield cma.fmin2(problem.cost, problem.start, 0.25, options, restarts=9)[0]
    yield _differential_evolution(problem, 10_000)


def _differential_evolution(problem: Problem, queries: int) -> Floats:
    rounds = queries // (5 * len(problem.start))
    return optimize.differential_evolution(
        problem.cost, problem.box, popsize=5, maxiter=rounds, tol=0, polish=False, rng=1
    ).x


def _starts(case: Case) -> Floats:
    """The start, points ever further from it, and the best of a global search and of the peers."""
    problem = case.problem
    anywhere = np.random.default_rng(1).uniform(*problem.box.T, (STARTS, len(problem.start)))
    spread = problem.start + np.linspace(0, 1, STARTS)[:, None] ** 2 * (anywhere - problem.start)
    return np.vstack([spread, _differential_evolution(problem, 3000), *_peers_best(case)])


def _descended(case: Case) -> Iterator[Floats]:
    problem, name = case.problem, case.family.partition("-")[2]
    gradient, equations = cutest.source(name).grad, cutest.load(Kind.RESIDUALS, name)
    exact = {"jac": gradient, "bounds": problem.box, "tol": 1e-16, "options": {"maxiter": 300}}
    tight = dict.fromkeys(("ftol", "xtol", "gtol"), 1e-15) | {"x_scale": "jac", "max_nfev": 300}
    for start in _starts(case):
        with suppress(ValueError):  # The problem overflows there.
            if case.kind in (Kind.SMOOTH, Kind.NOISY):
                for method in ("L-BFGS-B", "SLSQP"):
                    yield optimize.minimize(problem.cost, start, method=method, **exact).x
            else:
                fit = optimize.least_squares(equations.exact, start, bounds=problem.box.T, **tight)
                yield fit.x
                if case.kind is Kind.KINKED:
                    yield _least_absolute(equations, fit.x)


def _least_absolute(equations: Problem, vector: Floats) -> Floats:
    """Gauss-Newton steps under absolute error, each a linear programme in a trust region."""
    low, high = equations.box.T
    radius, errors = 0.01, equations.exact(vector)
    parts = np.eye(len(errors))
    for _ in range(60):
        slopes = optimize.approx_fprime(vector, equations.exact, 1e-8 * (np.abs(vector) + 1e-3))
        reach = radius * (high - low)
        limits = np.column_stack(
            [np.maximum(low - vector, -reach), np.minimum(high - vector, reach)]
        )
        step = optimize.linprog(
            np.append(np.zeros(len(vector)), np.ones(2 * len(errors))),
            A_eq=np.hstack([slopes, parts, -parts]),
            b_eq=-errors,
            bounds=[*limits, *[(0, None)] * (2 * len(errors))],
        )
        if not step.success or radius < 1e-12:
            break
        trial = vector + step.x[: len(vector)]
        if np.abs(answer := equations.exact(trial)).sum() < np.abs(errors).sum():
            vector, errors, radius = trial, answer, 2 * radius
        else:
            radius /= 8
    return vector
