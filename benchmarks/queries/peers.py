"""The other optimisers. One that returns with queries left is started again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.queries.task import Task

ENDLESS = 100_000
"""The meter ends the run."""
FINEST_STEP = 1e-12


def _default_radius(start: np.ndarray) -> float:
    """Py-BOBYQA's and DFO-LS's."""
    return 0.1 * max(np.abs(start).max(), 1)


def py_bobyqa(task: Task, *, full: bool) -> None:
    import pybobyqa

    start = task.restart()
    genes = len(start)
    pybobyqa.solve(
        task.cost,
        start,
        bounds=(task.low, task.high),
        npt=(genes + 1) * (genes + 2) // 2 if full else 2 * genes + 1,
        rhobeg=task.radius(_default_radius(start)),
        maxfun=ENDLESS,
        objfun_has_noise=task.noisy,
        user_params={"restarts.use_restarts": True},
        do_logging=False,
    )


def dfo_ls(task: Task) -> None:
    import dfols

    start = task.restart()
    radius = task.radius(_default_radius(start))
    dfols.solve(
        task.errors,
        start,
        bounds=(task.low, task.high),
        rhobeg=radius,
        rhoend=1e-8 * min(radius, 1),
        maxfun=ENDLESS,
        do_logging=False,
    )


def nlopt_bobyqa(task: Task) -> None:
    import nlopt

    solver = nlopt.opt(nlopt.LN_BOBYQA, len(task.start))
    solver.set_min_objective(lambda point, _: task.cost(point))
    solver.set_lower_bounds(task.low)
    solver.set_upper_bounds(task.high)
    solver.set_initial_step(np.minimum(task.step, (task.high - task.low) / 3))
    solver.set_xtol_rel(FINEST_STEP)
    try:
        solver.optimize(task.restart())
    except nlopt.RoundoffLimited:
        return


def cobyqa(task: Task) -> None:
    from cobyqa import minimize

    options = {"maxfev": ENDLESS, "maxiter": ENDLESS, "radius_final": 1e-8}
    options["radius_init"] = task.radius(1.0)
    bounds = np.column_stack([task.low, task.high])
    minimize(task.cost, task.restart(), bounds=bounds, options=options)


def slsqp(task: Task) -> None:
    from scipy.optimize import Bounds, minimize

    # SLSQP's first step is the raw gradient, so it needs a cost near 1.
    unit = 0.0

    def cost(point: np.ndarray) -> float:
        nonlocal unit
        answer = task.cost(point)
        unit = unit or abs(answer) or 1
        return answer / unit

    step = np.sqrt(max(task.noise, np.finfo(float).eps))
    options = {"maxiter": ENDLESS, "ftol": 1e-14, "eps": step}
    bounds = Bounds(task.low, task.high)
    minimize(cost, task.restart(), method="SLSQP", bounds=bounds, options=options)


def nelder_mead(task: Task) -> None:
    from scipy.optimize import Bounds, minimize

    # The default simplex, 5% of each gene, is minute at a start of zeros.
    start = task.restart()
    inwards = np.where(start < (task.low + task.high) / 2, 1, -1)
    steps = inwards * np.minimum(task.step, (task.high - task.low) / 2)
    options = {"maxfev": ENDLESS, "xatol": 1e-8, "fatol": np.inf, "adaptive": True}
    options["initial_simplex"] = np.vstack([start, start + np.diag(steps)])
    bounds = Bounds(task.low, task.high)
    minimize(task.cost, start, method="Nelder-Mead", bounds=bounds, options=options)


def cma_es(task: Task, *, surrogate: bool) -> None:
    import cma

    options = {
        "bounds": [task.low, task.high],
        "seed": task.seed(),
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
    minimize(problem, GA(size, sampling=founders), ("n_eval", ENDLESS), seed=task.seed())


def optuna_study(task: Task, *, sampler: str) -> None:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    ranges = {str(gene): pair for gene, pair in enumerate(zip(*task.region, strict=True))}
    study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=task.seed()))
    study.enqueue_trial(dict(zip(ranges, task.start, strict=True)))
    study.optimize(
        lambda trial: task.cost(np.array([trial.suggest_float(g, *ranges[g]) for g in ranges]))
    )


def pybads(task: Task) -> None:
    from pybads import BADS

    options = {"display": "off", "show_tips": False, "random_seed": task.seed()}
    # By default it stops at gains of 1e-3, which on a leaderboard are large.
    options |= {"uncertainty_handling": task.noisy, "tol_fun": 1e-6}
    BADS(task.cost, task.restart(), task.low, task.high, *task.region, options=options).optimize()


def nomad(task: Task) -> None:
    import PyNomad

    def evaluate(point: PyNomad.PyNomadEvalPoint) -> int:
        cost = task.cost(np.array([point.get_coord(gene) for gene in range(point.size())]))
        point.setBBO(repr(cost).encode())
        return 1

    # No exception passes through NOMAD, so it must count for itself.
    settings = [f"MAX_BB_EVAL {task.meter.left}", f"SEED {task.seed() % 1000}"]
    settings += ["BB_OUTPUT_TYPE OBJ", "DISPLAY_DEGREE 0"]
    PyNomad.optimize(
        evaluate, *(x.tolist() for x in (task.restart(), task.low, task.high)), settings
    )


@dataclass(frozen=True)
class Peer:
    minimise: Callable[[Task], None]
    module: str
    distribution: str
    scales_itself: bool = False
    """Whether it works in units of the bounds, whatever it is given."""


PEERS = {
    "NLopt BOBYQA": Peer(nlopt_bobyqa, "nlopt", "nlopt"),
    "SLSQP": Peer(slsqp, "scipy.optimize", "scipy"),
    "Nelder-Mead": Peer(nelder_mead, "scipy.optimize", "scipy"),
    "CMA-ES": Peer(partial(cma_es, surrogate=False), "cma", "cma"),
    "lq-CMA-ES": Peer(partial(cma_es, surrogate=True), "cma", "cma"),
    "COBYQA": Peer(cobyqa, "cobyqa", "cobyqa"),
    "DFO-LS": Peer(dfo_ls, "dfols", "dfo-ls"),
    "Py-BOBYQA": Peer(partial(py_bobyqa, full=False), "pybobyqa", "py-bobyqa"),
    "Py-BOBYQA full": Peer(partial(py_bobyqa, full=True), "pybobyqa", "py-bobyqa"),
    "pymoo GA": Peer(pymoo_ga, "pymoo.optimize", "pymoo", True),
    "Optuna TPE": Peer(partial(optuna_study, sampler="TPESampler"), "optuna", "optuna", True),
    "Optuna GP": Peer(partial(optuna_study, sampler="GPSampler"), "torch", "optuna", True),
    "PyBADS": Peer(pybads, "pybads", "pybads", True),
    "NOMAD": Peer(nomad, "PyNomad", "PyNomadBBO", True),
}
