"""What the benchmark asks of the library and of its peers. Each job gets a process to itself."""

import json
import sys
import time
from pathlib import Path

import numpy as np

import ga_vector
from benchmarks.speed import fitness
from benchmarks.speed.workers import timed, workers_of

GENES = 11
PROBLEM = {"bounds": (-10, 10), "start": [3.0] * GENES}


def plain(population):
    return {"search": {"population": population, "guide": "none"}}


def seconds(function, *arguments, **options):
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def guided(genes):
    scales = np.logspace(-6, 6, genes)
    bounds = [(-1e7, 1e7)] * genes
    run = ga_vector.optimise(lambda x: fitness.sphere(x * scales - 1) + 1, bounds, budget=5 * genes)
    return run.queries


def typed(genes):
    space = {f"w{gene}": ga_vector.Float(0, 1) for gene in range(genes - 1)}
    space["depth"], total = ga_vector.Int(1, 8), " + ".join(space)

    def cost(values):
        return fitness.sphere(np.array(list(values.values())) - np.linspace(0, 0.3, genes))

    return ga_vector.optimise(cost, space, constraints=[f"{total} == 1"], budget=5 * genes).queries


def optimise(count, batch=False):
    call, function = ga_vector.optimise, fitness.spheres if batch else fitness.sphere
    return seconds(call, function, **PROBLEM, budget=count, batch=batch, settings=plain(100))


def ask_and_tell(count):
    optimiser = ga_vector.Optimiser(**PROBLEM, budget=count, settings=plain(100))
    while len(candidates := optimiser.ask()):
        optimiser.tell(map(fitness.sphere, candidates))


def open_run(folder):
    return len(ga_vector.open_run(folder).fitness)


def script(count):
    from ga_vector.client import get_errors

    for vector in np.random.default_rng(count).uniform(-1, 1, (count, GENES)):
        get_errors("benchmark", vector)


def write_history(count, path):
    from ga_vector.mock.settings import CourseSurface

    surface = CourseSurface().build()
    vectors = surface.start * np.random.default_rng(1).normal(1, 0.1, (count, GENES))
    np.savetxt(path, [[*vector, *surface(vector)] for vector in vectors], delimiter=",")


def paid(count):
    """The whole paid path, with no network to hide our own time behind."""
    from ga_vector.core.account import Account, Quota
    from ga_vector.evaluators.function import Function
    from ga_vector.run import run
    from ga_vector.settings.loading import load
    from ga_vector.settings.run import Settings
    from ga_vector.store.folders import new_folder

    evaluator = Function(fitness.sphere, ("value",))
    evaluator.account = Account("benchmark", str(time.time()), Quota(count))
    section = {"kind": "function", "function": "benchmarks.speed.fitness:sphere"}
    values = {"budget": count, "space": PROBLEM, "evaluator": section} | plain(10)
    settings = load(Settings, values=values).settings
    return seconds(run, settings, new_folder(Path("paid")), evaluator=evaluator)


def optuna_journal(count):
    import optuna
    from optuna.storages.journal import JournalFileBackend, JournalStorage

    def objective(trial):
        genes = [trial.suggest_float(str(gene), -10, 10) for gene in range(GENES)]
        return fitness.sphere(np.array(genes))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    storage = JournalStorage(JournalFileBackend(f"optuna-{time.time()}.log"))
    study = optuna.create_study(storage=storage, sampler=optuna.samplers.RandomSampler(1))
    return seconds(study.optimize, objective, count)


def pymoo_ga(count, batch=False):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize
    from pymoo.problems.functional import FunctionalProblem

    class Spheres(Problem):
        def _evaluate(self, rows, out):
            out["F"] = fitness.spheres(rows)

    box = {"xl": -10, "xu": 10}
    problem = Spheres(GENES, **box) if batch else FunctionalProblem(GENES, fitness.sphere, **box)
    return seconds(minimize, problem, GA(pop_size=100), ("n_eval", count), seed=1)


def laps(count, parts):
    """Seconds for each of so many equal parts of one run."""
    times, calls = [], iter(range(count + 1))

    def sphere(genes):
        if not next(calls) % (count // parts):
            times.append(time.perf_counter())
        return fitness.sphere(genes)

    ga_vector.optimise(sphere, **PROBLEM, budget=count + 1, settings=plain(100))
    return np.diff(times).tolist()


def throughput(kind, size, count, search):
    """Evaluations a second over a whole call, which starts any processes but not a cluster."""
    with workers_of(kind, size) as workers:
        options = {"budget": count, "workers": workers, "settings": {"search": search}}
        call = ga_vector.optimise  # which imports the library, before the clock starts
        began = time.perf_counter()
        run = call(fitness.slow_sphere, **PROBLEM, **options)
        return run.queries / (time.perf_counter() - began)


def to_target(name, kind, size, seed):
    return timed(name, kind, size, seed)[0]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
