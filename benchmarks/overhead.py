"""Our own time: for each recorded query, each cheap evaluation, a resume, `status` and `--help`.

    python -m benchmarks.overhead [--evaluations 100000] [--folder DIR]

Optuna and pymoo are measured in the same run. The folder decides which disk is measured.
"""

import argparse
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from ga_vector.evaluators.base import Evaluator
from ga_vector.progress import Observer
from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.tariff import Quota, Tariff

GENES = 11
QUERIES = 1000
MAIN = Path(__file__).parents[1] / "main.py"


def sphere(genes):
    return float(genes @ genes)


class PaidSphere(Evaluator):
    """Takes the whole paid path, with no network to hide our own time behind."""

    tariff = Tariff("benchmark", "key", Quota(10 * QUERIES))

    def evaluate(self, candidate):
        return [sphere(candidate)]


class Laps(Observer):
    """The CPU time at which each tenth of the budget was reached."""

    def __init__(self):
        self.times = []

    def update(self, progress):
        if progress.queries * 10 >= progress.budget * len(self.times):
            self.times.append(time.process_time())


def settings(budget, population):
    values = {
        "budget": budget,
        "space": {"start": [3.0] * GENES, "bounds": [-10, 10]},
        "evaluator": {"kind": "function", "function": "benchmarks.overhead:sphere"},
        "search": {"population": population, "guide": "none"},
    }
    return load(Settings, values=values).settings


@contextmanager
def timed(label, count=1, unit="s"):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    if unit == "a second":
        print(f"{label:46}{count / wall:10,.0f} a second (by CPU time {count / cpu:,.0f})")
    else:
        scale = (1000 if unit == "ms" else 1) / count
        print(f"{label:46}{wall * scale:10.2f} {unit} (CPU {cpu * scale:.2f})")


def recorded_queries(folder):
    import optuna
    from optuna.storages.journal import JournalFileBackend, JournalStorage

    with timed("a paid query, durably recorded", QUERIES, "ms"):
        run(settings(QUERIES, 10), folder / "paid", evaluator=PaidSphere())

    def objective(trial):
        return sphere(np.array([trial.suggest_float(str(gene), -10, 10) for gene in range(GENES)]))

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    storage = JournalStorage(JournalFileBackend(str(folder / "optuna.log")))
    study = optuna.create_study(storage=storage, sampler=optuna.samplers.RandomSampler(1))
    with timed("  Optuna, random sampler, journal storage", QUERIES, "ms"):
        study.optimize(objective, QUERIES)


def cheap_evaluations(folder, count):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.optimize import minimize
    from pymoo.problems.functional import FunctionalProblem

    laps = Laps()
    with timed(f"{count:,} evaluations, population 100", count, "a second"):
        run(settings(count, 100), folder / "100", observer=laps)
    each = np.diff(laps.times) * 1e7 / count
    print("  CPU microseconds each, tenth by tenth:", *(f"{lap:.0f}" for lap in each))
    count = min(count, 50_000)
    problem = FunctionalProblem(GENES, sphere, xl=-10, xu=10)
    with timed("  pymoo's GA, which records nothing", count, "a second"):
        minimize(problem, GA(pop_size=100), ("n_eval", count), seed=1)


def command(label, *arguments):
    def once():
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, MAIN, *map(str, arguments)], check=True, capture_output=True
        )
        return time.perf_counter() - began

    print(f"{label:46}{median(once() for _ in range(5)):10.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=100_000)
    parser.add_argument("--folder", type=Path)
    arguments = parser.parse_args()
    count = arguments.evaluations
    with TemporaryDirectory(dir=arguments.folder) as name:
        folder = Path(name)
        recorded_queries(folder)
        cheap_evaluations(folder, count)
        run(settings(100_000, 10), folder / "10")
        command(f"--resume: {count:,}, population 100", "--resume", folder / "100")
        command("--resume: 100,000, population 10", "--resume", folder / "10")
        command("status", "status", "--runs", folder)
        command("--help", "--help")


if __name__ == "__main__":
    main()
