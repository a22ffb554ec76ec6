"""One optimiser on one problem. Runs are kept on disk, so the benchmark can stop and go on."""

import json
import warnings
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.queries import ours
from benchmarks.queries.meter import Meter, Run, Spent
from benchmarks.queries.peers import PEERS
from benchmarks.queries.problems.problem import Problem
from benchmarks.queries.task import Task

CACHE = ours.ROOT / "build" / "queries"


@dataclass(frozen=True)
class Entrant:
    name: str
    scaled: bool = False

    def __str__(self) -> str:
        return f"{self.name}, scaled" if self.scaled else self.name

    @property
    def is_peer(self) -> bool:
        return self.name in PEERS

    def recall(self, problem: Problem, seed: int) -> Run | None:
        """The longest run so far of this release on this problem."""
        path = self._path(problem, seed)
        return Run(**json.loads(path.read_text())) if path.exists() else None

    def run(self, problem: Problem, seed: int, budget: int, seconds: float = np.inf) -> Run:
        """A run that has `budget` queries, or that used `seconds` of CPU in trying."""
        known = self.recall(problem, seed)
        if known and (known.knows(budget) or known.seconds >= seconds):
            return known
        if self.is_peer:
            import_module(PEERS[self.name].module)  # Before the meter's clock starts.
        meter = Meter(problem, budget, seed, seconds)
        finished = False
        with suppress(Spent):
            self._minimise(problem, meter, self._seed(problem, seed))
            finished = True
        run = meter.run(finished)
        CACHE.mkdir(parents=True, exist_ok=True)
        path = self._path(problem, seed)
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(run)))
        draft.replace(path)
        return run

    def _minimise(self, problem: Problem, meter: Meter, seed: int) -> None:
        if not self.is_peer:
            return ours.drive(ours.search_for(problem, self.name, seed), meter)
        task = Task(problem, meter, seed, self.scaled)
        # A peer whose linear algebra breaks down is started again, as its user would start it.
        while True:
            with warnings.catch_warnings(action="ignore"), suppress(np.linalg.LinAlgError):
                PEERS[self.name].minimise(task)

    def _seed(self, problem: Problem, seed: int) -> int:
        """Where chance plays no part, one run serves every seed."""
        return 0 if self.is_peer and not PEERS[self.name].random and not problem.noise else seed

    def _path(self, problem: Problem, seed: int) -> Path:
        seed = self._seed(problem, seed)
        return CACHE / f"{problem.fingerprint} {self} {_release(self.name)} {seed}.json"


@cache
def _release(name: str) -> str:
    return version(PEERS[name].distribution) if name in PEERS else ours.VERSION


def peers_for(problem: Problem) -> list[Entrant]:
    """Each peer unscaled, and scaled by the start unless that is all zeros."""
    scalings = (False, True) if problem.start.any() else (False,)
    return [Entrant(name, scaled) for name in PEERS for scaled in scalings]
