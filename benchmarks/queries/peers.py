"""The other optimisers. One that returns with queries left is started again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.queries.task import Task

# The meter ends every run, so no peer's path depends on the budget.
ENDLESS = 100_000
FINEST_STEP = 1e-12


def py_bobyqa(task: Task, *, full: bool) -> None:
    import pybobyqa

    start = task.restart()
    genes = len(start)
    default_step = 0.1 * max(np.abs(start).max(), 1)
    pybobyqa.solve(
        task.cost,
        start,
        bounds=(task.low, task.high),
        npt=(genes + 1) * (genes + 2) // 2 if full else 2 * genes + 1,
        rhobeg=min(default_step, np.min(task.high - task.low) / 2.01),
        maxfun=ENDLESS,
        objfun_has_noise=task.noisy,
        user_params={"restarts.use_restarts": True},
        do_logging=False,
    )


def nlopt_bobyqa(task: Task) -> None:
    import nlopt

    solver = nlopt.opt(nlopt.LN_BOBYQA, len(task.start))
    solver.set_min_objective(lambda point, _: task.cost(point))
    solver.set_lower_bounds(task.low)
    solver.set_upper_bounds(task.high)
    solver.set_initial_step(np.minimum(task.step, (task.high - task.low) / 4))
    solver.set_xtol_rel(FINEST_STEP)
    try:
        solver.optimize(task.restart())
    except nlopt.RoundoffLimited:
        return


def cobyqa(task: Task) -> None:
    from cobyqa import minimize

    options = {"maxfev": ENDLESS, "maxiter": ENDLESS, "radius_final": 1e-8}
    bounds = np.column_stack([task.low, task.high])
    minimize(task.cost, task.restart(), bounds=bounds, options=options)


def slsqp(task: Task) -> None:
    from scipy.optimize import Bounds, minimize

    # SLSQP's first step is the raw gradient, so it needs a cost near 1.
    unit = 0.0

    def cost(point: np.ndarray) -> float:
        nonlocal unit
        answer = task.cost(point)
        unit = unit or abs(answer)
        return answer / unit

    step = np.sqrt(max(task.noise, np.finfo(float).eps))
    options = {"maxiter": ENDLESS, "ftol": 1e-14, "eps": step}
    bounds = Bounds(task.low, task.high)
    minimize(cost, task.restart(), method="SLSQP", bounds=bounds, options=options)


def cma_es(task: Task, *, surrogate: bool) -> None:
    import cma

    options = {
        "bounds": [task.low, task.high],
        "seed": int(task.rng.integers(1, 2**31)),
        "verbose": -9,
    }
    task.cost(task.start)  # CMA-ES never asks about its start, and a user would.
    if surrogate:
        cma.fmin_lq_surr2(task.cost, task.start, task.step, options, restarts=9)
    else:
        cma.fmin2(task.cost, task.start, task.step, options, restarts=9)


def pymoo_ga(task: Task) -> None:
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.optimize import minimize
    from pymoo.problems.functional import FunctionalProblem

    low, high = task.region
    # The default of 100 would leave 200 queries a single round of breeding.
    size = 20
    founders = np.vstack([task.start, task.rng.uniform(low, high, (size - 1, len(low)))])
    problem = FunctionalProblem(len(low), task.cost, xl=low, xu=high)
    minimize(problem, GA(size, sampling=founders), ("n_eval", ENDLESS), seed=task.seed)


def optuna_tpe(task: Task) -> None:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    ranges = {str(gene): pair for gene, pair in enumerate(zip(*task.region, strict=True))}
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=task.seed))
    study.enqueue_trial(dict(zip(ranges, task.start, strict=True)))
    study.optimize(
        lambda trial: task.cost(np.array([trial.suggest_float(g, *ranges[g]) for g in ranges]))
    )


@dataclass(frozen=True)
class Peer:
    minimise: Callable[[Task], None]
    module: str
    distribution: str
    random: bool = False


PEERS = {
    "NLopt BOBYQA": Peer(nlopt_bobyqa, "nlopt", "nlopt"),
    "SLSQP": Peer(slsqp, "scipy.optimize", "scipy"),
    "CMA-ES": Peer(partial(cma_es, surrogate=False), "cma", "cma", random=True),
    "pymoo GA": Peer(pymoo_ga, "pymoo.optimize", "pymoo", random=True),
    "lq-CMA-ES": Peer(partial(cma_es, surrogate=True), "cma", "cma", random=True),
    "COBYQA": Peer(cobyqa, "cobyqa", "cobyqa"),
    "Py-BOBYQA": Peer(partial(py_bobyqa, full=False), "pybobyqa", "py-bobyqa"),
    "Py-BOBYQA full": Peer(partial(py_bobyqa, full=True), "pybobyqa", "py-bobyqa"),
    "Optuna TPE": Peer(optuna_tpe, "optuna", "optuna", random=True),
}
