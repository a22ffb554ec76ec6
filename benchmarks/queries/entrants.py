"""A peer in one scaling, and its runs."""

import logging
import warnings
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.metadata import version

from benchmarks.queries import saved
from benchmarks.queries.meter import Meter, Run, measure
from benchmarks.queries.peers import PEERS
from benchmarks.queries.problems.families import Case
from benchmarks.queries.problems.kinds import FITTING, Kind
from benchmarks.queries.problems.problem import Problem
from benchmarks.queries.task import Scaling, Task


@dataclass(frozen=True)
class Entrant:
    peer: str
    scaling: Scaling

    def __str__(self) -> str:
        plain = PEERS[self.peer].scales_itself and self.scaling is Scaling.BOUNDS
        return self.peer if plain else f"{self.peer}, {self.scaling}"

    def run(self, case: Case) -> Run:
        """The saved run of the installed release, or a new one."""
        peer = PEERS[self.peer]
        release = version(peer.distribution)
        run = saved.load(str(self), case)
        if not run or run.release != release:
            import_module(peer.module)  # Before the meter's clock starts.
            run = replace(measure(self.minimise, case.problem, case.instance), release=release)
            saved.save(str(self), case, run)
        return run

    def minimise(self, problem: Problem, meter: Meter, seed: int) -> None:
        """A peer that stops or breaks down is started again, as its user would start it."""
        task = Task(problem, meter, seed, self.scaling)
        while before := meter.left:
            try:
                with warnings.catch_warnings(action="ignore"):
                    PEERS[self.peer].minimise(task)
            except Exception as error:
                if meter.left == before:
                    raise
                if meter.left:  # NLopt turns `Spent` into an error of its own.
                    logging.warning("%s broke down on %s: %r", self, problem.name, error)
            if meter.left == before:
                raise RuntimeError(f"{self} asks nothing about {problem.name}.")


def entrants(kind: Kind) -> list[Entrant]:
    """Every peer, in each scaling that a user might choose for this kind."""
    return [
        Entrant(name, scaling)
        for name, peer in PEERS.items()
        for scaling in _scalings(kind, peer.scales_itself)
        if name != "DFO-LS" or kind is Kind.RESIDUALS
    ]


def _scalings(kind: Kind, scales_itself: bool) -> list[Scaling]:
    if kind in FITTING:
        return [Scaling.BOUNDS if scales_itself else Scaling.NONE, Scaling.START]
    if scales_itself:
        return [Scaling.BOUNDS]
    if kind in (Kind.LEADERBOARD, Kind.BASINS, Kind.BBOB):
        return [Scaling.NONE, Scaling.BOUNDS]
    return list(Scaling)
