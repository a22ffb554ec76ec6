"""How much sooner workers bring a run within 1% of the optimum, when evaluations are uneven."""

import heapq
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np

import ga_vector

SHORTEST, LONGEST = 0.25, 1.75
BUDGET = 3000

_data = np.random.default_rng(0)
ROTATION = np.linalg.qr(_data.standard_normal((8, 8)))[0] * np.logspace(0, 1.5, 8)
FEATURES = _data.standard_normal((300, 10)) @ (np.eye(10) + 0.3) * np.logspace(-1, 1, 10)
SIGNS = np.sign(FEATURES @ (1 / np.logspace(-1, 1, 10) / 3) + 3 * _data.logistic(size=300))
TIMES = np.linspace(0, 4, 60)
NOISE = 0.05 * _data.standard_normal(60)


def ellipsoid(x):
    return 1 + float((((x - 1) @ ROTATION) ** 2).sum())


def rosenbrock(x):
    return 1 + float((100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum())


def logistic(x):
    return float(np.logaddexp(0, -SIGNS * (FEATURES @ x)).mean())


def _wave(x):
    return x[0] * np.exp(-x[1] * TIMES) * np.cos(x[2] * TIMES + x[3]) + x[4] + x[5] * TIMES


def wave(x):
    return float(((_wave(x) - _wave([2, 0.6, 3, 0.5, 1, -0.3]) - NOISE) ** 2).mean())


@dataclass
class Problem:
    function: object
    bounds: tuple
    start: list

    @cached_property
    def target(self):
        from scipy.optimize import minimize

        return 1.01 * minimize(self.function, self.start, method="BFGS").fun

    def arguments(self, seed):
        limits = {"target": self.target, "budget": BUDGET}
        return {"bounds": self.bounds, "start": self.start, "seed": seed, **limits}


PROBLEMS = {
    "Rosenbrock, 5 genes": Problem(rosenbrock, (-5, 5), [-0.5, 0.5, -0.5, 0.5, 0.0]),
    "A damped wave's fit, 6 genes": Problem(wave, (-5, 5), [1.0, 1.0, 2.5, 0.0, 0.5, 0.0]),
    "A rotated ellipsoid, 8 genes": Problem(ellipsoid, (-5, 5), [-2.0, 3.0] * 4),
    "Logistic loss, 10 genes": Problem(logistic, (-10, 10), [0.0] * 10),
}


def duration(genes):
    return SHORTEST + (LONGEST - SHORTEST) * crc32(genes.tobytes()) / 2**32


def simulated(name, workers, seed):
    """Seconds and evaluations to the target, on a clock that only evaluations move."""
    problem, clock, running = PROBLEMS[name], 0.0, []
    optimiser = ga_vector.Optimiser(**problem.arguments(seed))
    while optimiser.stop is not ga_vector.Stop.TARGET:
        for genes in optimiser.ask(workers - len(running)):
            heapq.heappush(running, (clock + duration(genes), genes.tolist()))
        if optimiser.stop is ga_vector.Stop.TARGET:
            break
        if not running:
            return np.inf, optimiser.queries
        clock, genes = heapq.heappop(running)
        optimiser.tell(genes, problem.function(np.array(genes)))
    return clock, optimiser.queries


def timed(name, kind, size, seed):
    """The same in a call of `optimise`, which starts any processes but not a cluster."""
    problem = PROBLEMS[name]
    function, arguments = problem.function, problem.arguments(seed)

    def slow(genes):
        time.sleep(duration(genes))
        return function(genes)

    def note(answer, best):
        if best.fitness <= problem.target:
            reached.append(time.perf_counter())

    reached = []
    # Starting eight more processes for each run would slow the runs beside it.
    with workers_of(kind, size, apart=False) as workers:
        call = ga_vector.optimise  # which imports the library, before the clock starts
        began = time.perf_counter()
        run = call(slow, **arguments, errors=1, workers=workers, callback=note)
    return min(reached, default=np.inf) - began, run.queries


@contextmanager
def workers_of(kind, size, apart=True):
    """Dask's workers are processes if `apart`, and otherwise threads behind the same sockets."""
    if kind != "dask":
        yield {"processes": size} if kind == "processes" else size
        return
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=size, processes=apart, protocol="tcp", **options) as cluster:
        yield cluster.scheduler_address
