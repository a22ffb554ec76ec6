"""The share of targets that each search reaches in 15, 30 and 60 evaluations.

python -m benchmarks.hyperparameters [tuning|reporting]          ours, beside the recorded peers
python -m benchmarks.hyperparameters [tuning|reporting] --peers  record the peers again, in minutes

Every search starts from the middle of the space, and otherwise keeps its defaults. The targets
come from the peers' runs alone: they leave a share of the way from the median random draw to the
least loss that any peer found.
"""

import argparse
import csv
from pathlib import Path
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.hyperparameters.tasks import REPORTING, TUNING
from ga_vector import Choice, Int, Optimiser

BUDGETS, SEEDS = (15, 30, 60), 3
SHARES_LEFT = np.array([0.3, 0.1, 0.03, 0.01, 0.003])
PEERS = {"Optuna GP": "GPSampler", "Optuna TPE": "TPESampler", "random": "RandomSampler"}
RECORD = Path(__file__).with_name("peers.csv")
FIGURES = ["first", "median", *map(str, BUDGETS)]


def ours(task, seed):
    optimiser, losses = Optimiser(task.space, budget=BUDGETS[-1], seed=seed), []
    while candidates := optimiser.ask():
        losses += map(task.loss, candidates)
        optimiser.tell(losses[-len(candidates) :])
    return losses


def peer(task, seed, sampler):
    import optuna

    def suggest(trial, name, parameter):
        if isinstance(parameter, Choice):
            return trial.suggest_categorical(name, parameter.choices)
        number = trial.suggest_int if isinstance(parameter, Int) else trial.suggest_float
        return number(name, parameter.low, parameter.high, log=parameter.log)

    def objective(trial):
        return task.loss({name: suggest(trial, name, each) for name, each in task.space.items()})

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=seed))
    study.enqueue_trial(Optimiser(task.space).ask()[0])
    study.optimize(objective, BUDGETS[-1])
    return [trial.value for trial in study.trials]


def row_of(task, search, seed, losses):
    figures = [losses[0], median(losses), *(min(losses[:budget]) for budget in BUDGETS)]
    shown = {name: f"{figure:.7g}" for name, figure in zip(FIGURES, figures, strict=True)}
    return {"task": task, "search": search, "seed": seed, **shown}


def recorded():
    return list(csv.DictReader(RECORD.read_text().splitlines())) if RECORD.exists() else []


def record(name, task):
    rows = [row for row in recorded() if row["task"] != name]
    for search, sampler in PEERS.items():
        rows += [row_of(name, search, seed, peer(task, seed, sampler)) for seed in range(SEEDS)]
    with RECORD.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def shares(rows):
    """From one task's runs, each search's share of the targets at each budget."""
    firsts = [float(row["first"]) for row in rows]
    if not np.allclose(firsts, firsts[0], rtol=1e-3):
        raise SystemExit(f"{rows[0]['task']} has changed since the peers ran. Use --peers.")
    least = min(float(row[FIGURES[-1]]) for row in rows if row["search"] in PEERS)
    usual = median(float(row["median"]) for row in rows if row["search"] == "random")
    targets, reached = least + SHARES_LEFT * (usual - least), {}
    for row in rows:
        at_budgets = [np.mean(float(row[str(budget)]) <= targets) for budget in BUDGETS]
        reached.setdefault(row["search"], []).append(at_budgets)
    return {search: np.mean(runs, axis=0) for search, runs in reached.items()}


def show(label, results):
    cells = (" / ".join(f"{share:.0%}" for share in each) for each in results)
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tasks", nargs="?", choices=["tuning", "reporting"], default="reporting")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--seeds", type=int, default=SEEDS, help="for our search")
    options, results, searches = parser.parse_args(), [], ["ga-vector", *PEERS]
    tasks = TUNING if options.tasks == "tuning" else REPORTING
    if options.peers:
        for name, task in tasks.items():
            record(name, task)
        return
    print(f"| Task | {' | '.join(searches)} |\n{'|---' * (len(searches) + 1)}|")
    for name, task in tasks.items():
        rows = [row_of(name, searches[0], seed, ours(task, seed)) for seed in range(options.seeds)]
        reached = shares(rows + [row for row in recorded() if row["task"] == name])
        results.append([reached[search] for search in searches])
        show(name, results[-1])
    show("all", np.mean(results, axis=0))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
