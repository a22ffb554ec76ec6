"""Count the evaluations that partitions need.

python -m benchmarks.partitions http DATA/clusters-50x3.csv [--seeds 10]
python -m benchmarks.partitions boxes [--seeds 5] [--budget 2000]
"""

import argparse
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from tests.support.genomes import search_of, solve
from tests.support.service import service

CONFIG = Path(__file__).parents[1] / "configs" / "partition-http.yaml"
OPTIMUM = -11.080556
SEARCHES = {
    "default": {},
    "no guide": {"guide": "none"},
    "classic": {
        "guide": "none",
        "selection": {"kind": "tournament"},
        "crossover": {"kind": "alternate"},
        "mutation": {"kind": "move"},
        "survival": {"kind": "elitist", "parents": 1},
    },
}


def over_pairs(weights):
    return lambda labels: weights[labels[:, None] == labels].sum() / 2


def squared_distances(points):
    return ((points[:, None] - points) ** 2).sum(axis=2)


def blobs(rng, sizes):
    centres = np.repeat(rng.normal(0, 4, (len(sizes), 3)), sizes, axis=0)
    return rng.permutation(centres + rng.normal(size=centres.shape))


def graph(rng, size, chances):
    edges = np.triu(rng.random((size, size)) < chances, 1)
    return 1.0 * (edges | edges.T)


def unequal_clusters(rng):
    return 60, 4, over_pairs(squared_distances(blobs(rng, [30, 16, 9, 5])))


def many_items(rng):
    return 150, 5, over_pairs(squared_distances(blobs(rng, [30] * 5)))


def colouring_conflicts(rng):
    return 50, 4, over_pairs(graph(rng, 50, 0.2))


def normalised_cut(rng):
    community = rng.permutation(45) % 3
    edges = graph(rng, 45, np.where(community[:, None] == community, 0.5, 0.05))

    def cost(labels):
        kept = np.bincount(labels, (edges * (labels[:, None] == labels)).sum(axis=1))
        return 3 - (kept / np.bincount(labels, edges.sum(axis=1)).clip(1)).sum()

    return 45, 3, cost


def widest_piece(rng):
    distances = np.sqrt(squared_distances(blobs(rng, [10] * 4)))
    return 40, 4, lambda labels: distances[labels[:, None] == labels].max()


def team_imbalance(rng):
    skills = rng.uniform(size=(36, 3))
    return 36, 6, lambda labels: np.abs(np.eye(6)[labels].T @ skills - skills.sum(axis=0) / 6).sum()


def broken_rules(rng):
    """Each rule wants its four items in an even number of pieces."""
    rules = np.array([rng.choice(30, 4, replace=False) for _ in range(60)])
    return 30, 4, lambda labels: sum(len(set(rule)) % 2 for rule in labels[rules].tolist())


BOXES = [
    unequal_clusters,
    many_items,
    colouring_conflicts,
    normalised_cut,
    widest_piece,
    team_imbalance,
    broken_rules,
]


def boxes(seeds, budget):
    marks = [budget // 4, budget]
    print(f"Median least cost after {marks[0]} and {marks[1]} evaluations")
    print("| Black box |", " | ".join(SEARCHES), "| CPU ms each |")
    for box in BOXES:
        cells, pace = [], {}
        for name, settings in SEARCHES.items():
            found, count, began = [], 0, time.process_time()
            for seed in range(seeds):
                size, pieces, cost = box(np.random.default_rng(seed))
                space = {"kind": "partition", "size": size, "pieces": pieces}
                search = search_of(space, seed, **settings)
                solve(search, cost, budget)
                found.append([search.trials.costs[:mark].min() for mark in marks])
                count += len(search.trials)
            pace[name] = 1000 * (time.process_time() - began) / count
            cells.append("; ".join(f"{cost:.5g}" for cost in np.median(found, axis=0)))
        title = f"{box.__name__.replace('_', ' ')}, {size} in {pieces}"
        print(f"| {title} |", " | ".join(cells), f"| {pace['default']:.1f} |", flush=True)


def served(points, seed):
    """Every answer that a service gave in one run, and why the run stopped."""
    cost = over_pairs(squared_distances(np.random.default_rng(seed).permutation(points)))
    answers = []

    def answer(request):
        answers.append(-cost(np.array(request.genes("partition"))))
        return answers[-1]

    with service(answer) as server, TemporaryDirectory() as runs:
        os.environ["GA_VECTOR_HOME"] = runs
        values = {"evaluator.url": server.url, "space.size": 50, "space.pieces": 5, "seed": seed}
        outcome = run(load(Settings, CONFIG, values=values).settings, Path(runs) / "run")
    return np.array(answers), outcome.stop


def http(file, seeds):
    points, needs = np.loadtxt(file, delimiter=","), []
    for seed in range(1, seeds + 1):
        answers, stop = served(points, seed)
        needs.append(min(np.flatnonzero(answers >= OPTIMUM - 1e-6) + 1, default=np.inf))
        print(
            f"seed {seed}: {answers.max():.6f} at {needs[-1]}; {stop} at {len(answers)}", flush=True
        )
    print(f"{np.isfinite(needs).sum()} of {seeds}; median {np.median(needs)}, worst {max(needs)}")
    return int(np.isinf(needs).any())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("part", choices=["http", "boxes"])
    parser.add_argument("file", nargs="?")
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--budget", type=int, default=2000)
    given = parser.parse_args()
    if given.part == "http":
        sys.exit(http(given.file, given.seeds or 10))
    boxes(given.seeds or 5, given.budget)
