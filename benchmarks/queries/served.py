"""The main job as users run it, through real HTTP, with its queries counted at the server."""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.queries.ours import ROOT
from benchmarks.queries.problems.families import FAMILIES
from benchmarks.queries.problems.problem import Problem
from benchmarks.queries.tables import Row, count, spread
from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Origin
from ga_vector.core.trials import Trials
from ga_vector.mock.server import MockServer
from ga_vector.results.saved import SavedRun

RATIOS = (5.657, 1.01, 1.001, 1.000001)
"""The first is the published result on the real surface."""
FIRST_SEED = 101
MISPAIRED = 0.05


@dataclass(frozen=True)
class Case:
    name: str
    family: str = "surface"
    config: str = "sbx"
    budget: int = 200
    mispaired: float | None = None
    """The share of the history's rows that get other rows' errors. None: no history."""


CASES = (
    Case("surface"),
    *(
        Case(family, family)
        for family in (
            "surface-disguised",
            "surface-6-digits",
            "surface-noise-0.1%",
            "polynomial-overfit",
            "polynomial-zeros",
        )
    ),
    *(
        Case(f"{config}{suffix}", family, config)
        for config in ("sbx-bred", "roulette-bred")
        for suffix, family in (("", "surface"), ("-polynomial", "polynomial-overfit"))
    ),
    Case("history", mispaired=0),
    Case("history-mispaired", mispaired=MISPAIRED),
    Case("rank-classic", config="rank-classic"),
    Case("rank-classic-2000", config="rank-classic", budget=2000),
    Case("roulette-classic", config="roulette-classic"),
    Case("roulette-classic-2000", config="roulette-classic", budget=2000),
)


@dataclass(frozen=True)
class _Served:
    """A problem in the shape of a mock's surface."""

    problem: Problem
    rng: np.random.Generator

    @property
    def start(self) -> Floats:
        return self.problem.start

    def __call__(self, vector: Sequence[float]) -> tuple[float, ...]:
        return tuple(self.problem.errors(np.array(vector), self.rng).tolist())


def rows(cases: Sequence[Case], seeds: int, history: Path | None) -> Iterator[Row]:
    marks = [f"Queries to {ratio}" for ratio in RATIOS]
    yield ["Case", *marks, "Queries spent", "Final ratio", "Bred"]
    for case in cases:
        made = [_run(case, FIRST_SEED + seed, history) for seed in range(seeds)]
        runs, bred = zip(*made, strict=True)
        needed = [[_queries_to(ratio, run) for run in runs] for ratio in RATIOS]
        yield [
            case.name,
            *(spread(np.array(queries), count) for queries in needed),
            spread(np.array([len(run) for run in runs]), count),
            spread(np.array([run[-1] for run in runs]), "{:.7g}".format),
            spread(np.array(bred), "{:.0%}".format),
        ]


def _queries_to(ratio: float, run: Floats) -> float:
    reached = np.flatnonzero(run <= ratio)
    return reached[0] + 1 if len(reached) else np.inf


def _run(case: Case, seed: int, history: Path | None) -> tuple[Floats, float]:
    """After each request in the server's log, the true ratio of the best reply; and `_bred`."""
    problem = FAMILIES[case.family].problem(seed)
    rng = np.random.default_rng([seed, *b"served"])
    with TemporaryDirectory() as name, MockServer() as server:
        server.service.surface = _Served(problem, rng)
        folder = Path(name)
        config = folder / "search.yaml"
        config.write_text(json.dumps(_settings(case, problem, seed, server.url)))
        command = [sys.executable, ROOT / "main.py", "--config", config, "--runs", folder / "runs"]
        if history and case.mispaired is not None:
            command += ["--history", _mispair(history, case.mispaired, rng, folder)]
        environment = os.environ | {"GA_VECTOR_KEY": "benchmark", "GA_VECTOR_HOME": name}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{case.name}, seed {seed}: {done.stdout}{done.stderr}")
        trials = SavedRun.open(next((folder / "runs").glob("*/"))).trials
    replies = [sum(json.loads(request.body)) for request in server.requests]
    costs = np.array([problem.cost(np.array(request.vector)) for request in server.requests])
    held = [np.argmin(replies[: number + 1]) for number in range(len(replies))]
    ratios = costs[held] / problem.least
    return ratios, _bred(trials, int(min(_queries_to(RATIOS[1], ratios), len(trials))))


def _bred(trials: Trials, until: int) -> float:
    """The share of children among the queries between the opening probes and this one."""
    origins = [trials[id].origin for id in range(until)]
    after = list(dropwhile({Origin.START, Origin.PROBE, Origin.SEED}.__contains__, origins))
    return after.count(Origin.OFFSPRING) / max(len(after), 1)


def _settings(case: Case, problem: Problem, seed: int, url: str) -> dict[str, Any]:
    return {
        "extends": str(ROOT / "configs" / f"{case.config}.yaml"),
        "seed": seed,
        "budget": case.budget,
        "space": {"start": problem.start.tolist(), "bounds": problem.box.tolist()},
        "evaluator": {"url": url, "daily_quota": case.budget},
    }


def _mispair(history: Path, share: float, rng: np.random.Generator, folder: Path) -> Path:
    """A copy of the log in which a share of the rows have passed their errors on."""
    with history.open(newline="") as source:
        head, *body = csv.reader(source)
    cells = np.array(body, object)
    chosen = rng.choice(len(cells), round(share * len(cells)), replace=False)
    cells[chosen, -2:] = cells[np.roll(chosen, 1), -2:]
    copy = folder / "history.csv"
    with copy.open("w", newline="") as target:
        csv.writer(target).writerows([head, *cells])
    return copy
