"""Kill runs at random moments, resume them, and compare each with a run that was never killed.

    python -m benchmarks.soak [--kills 200] [--config configs/sbx.yaml] [--seed 0]

Requests are counted at the server. The exit status is 1 if any promise is broken.
"""

import argparse
import multiprocessing
import os
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from ga_vector.cli import main as command_line
from ga_vector.core.stop import Stop
from ga_vector.mock.server import MockServer
from ga_vector.results.saved import SavedRun
from ga_vector.store.folders import JOURNAL

ROOT = Path(__file__).parents[1]
BUDGET = 200
KILLS_A_RUN = 10
# Forked from a process that has done its imports, so that the kills fall on our own code.
PROCESSES = multiprocessing.get_context("forkserver")
PRELOADED = ["ga_vector.run", "ga_vector.evaluators.transport", "ga_vector.search.guide.vector"]


def quietly(home, arguments):
    os.environ |= {"GA_VECTOR_KEY": "soak", "GA_VECTOR_HOME": str(home)}
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    sys.argv = ["ga-vector", *map(str, arguments)]
    command_line()


class Subject:
    """One run, with a server, a ledger and a runs folder of its own."""

    def __init__(self, runs, server, config, seed, workers):
        self.folder, self.server = runs / "run", server
        self._beginning = [
            *("--config", config, "--url", server.url, "--seed", seed),
            *("--runs", runs, "--name", "run"),
            *("--set", f"workers={workers}", "--set", "evaluator.daily_quota=null"),
        ]

    def start(self, budget=BUDGET):
        begun = (self.folder / JOURNAL).exists()
        arguments = ["--resume", self.folder] if begun else self._beginning
        process = PROCESSES.Process(
            target=quietly, args=(self.folder.parent / "home", [*arguments, "--budget", budget])
        )
        process.start()
        return process

    def finish(self, budget=BUDGET):
        process = self.start(budget)
        process.join()
        if process.exitcode:
            sys.exit(f"{self.folder} ended with status {process.exitcode}")
        return SavedRun.open(self.folder)

    def kill(self, luck, requests, seconds_each):
        """Kill it a random while after so many requests. False if it ended first."""
        target, process = len(self.server.requests) + requests, self.start()
        while len(self.server.requests) < target and process.is_alive():
            time.sleep(0.001)
        # With no request to wait for, the kill falls in the opening of the journal and the ledger.
        time.sleep(luck.uniform(0, seconds_each * (2 if requests else 20)))
        process.kill()
        process.join()
        return process.exitcode < 0

    def repeats(self):
        """Requests for a candidate that the server had seen, other than answered checks."""
        vectors = Counter(tuple(request.vector) for request in self.server.requests)
        if not vectors:
            return 0
        trials = SavedRun.open(self.folder).trials
        return vectors.total() - len(vectors) - (len(trials.order) - len(answers(trials)))


def answers(trials):
    """The candidate and errors of each answered trial that is no check."""
    ids = trials.proposed[trials.answered(trials.proposed)]
    return np.hstack([trials.candidates[ids], trials.errors[ids]])


def soak(runs, config, seed, luck, most_kills):
    """The kills made, the requests repeated, and the promises broken."""
    workers, broken, kills = luck.choice([1, 1, 4]), [], 0
    with MockServer() as server:
        began = time.monotonic()
        whole = Subject(runs / "whole", server, config, seed, workers=1).finish()
        seconds_each = (time.monotonic() - began) / len(server.requests)
    with MockServer() as server:
        subject = Subject(runs / "killed", server, config, seed, workers)
        stride = max(1, 2 * whole.totals.queries // KILLS_A_RUN)
        while kills < most_kills:
            repeats, requests = subject.repeats(), luck.choice([0, *[luck.randint(1, stride)] * 4])
            if not subject.kill(luck, requests, seconds_each):
                break
            kills += 1
            if subject.repeats() - repeats > workers:
                broken.append("more was repeated than had been in flight")
        # Checks and requests lost in flight are charged, so a run that ends on its budget is owed.
        killed = subject.finish()
        if killed.stop is Stop.BUDGET:
            owed = len(answers(whole.trials)) - len(answers(killed.trials))
            killed = subject.finish(BUDGET + owed + 2)
    kept = set(map(tuple, killed.trials.candidates[killed.trials.ranked()].tolist()))
    promises = {
        "no answer lost": kept >= {tuple(request.vector) for request in server.requests},
        "the same candidates and answers": np.array_equal(
            answers(killed.trials), answers(whole.trials)
        ),
        "the same best": killed.totals.fitness == whole.totals.fitness,
        "repeats within the requests in flight": subject.repeats() <= kills * workers,
        "every request counted": killed.totals.queries >= len(server.requests),
    }
    return (
        kills,
        subject.repeats(),
        broken + [name for name, holds in promises.items() if not holds],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--config", type=Path, default=ROOT / "configs" / "sbx.yaml")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    PROCESSES.set_forkserver_preload(PRELOADED)
    luck, totals = Random(arguments.seed), Counter()
    for seed in count(1):
        with TemporaryDirectory() as runs:
            left = arguments.kills - totals["kills"]
            kills, repeats, broken = soak(Path(runs), arguments.config, seed, luck, left)
        totals.update(runs=1, kills=kills, repeats=repeats, broken=len(broken))
        print(
            f"seed {seed}: {kills} kills, {repeats} repeats; broken: {broken or 'none'}", flush=True
        )
        if totals["kills"] >= arguments.kills:
            break
    print(
        f"{totals['kills']} kills in {totals['runs']} runs: {totals['repeats']} requests repeated, "
        f"{totals['broken']} promises broken"
    )
    sys.exit(bool(totals["broken"]))


if __name__ == "__main__":
    main()
