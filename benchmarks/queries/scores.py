"""What an optimiser's runs on a family come to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.queries.entrants import Entrant, peers_for
from benchmarks.queries.meter import CHECKPOINTS, Run
from benchmarks.queries.problems.families import Family
from ga_vector.core.arrays import Floats

BUDGET = CHECKPOINTS[-1]
SOLVED = 1e-8
"""Smaller excesses are ties."""


@dataclass(frozen=True)
class Score:
    """Every array has a row for each instance. A run that ended early keeps its last result."""

    entrant: Entrant
    family: Family
    instances: Sequence[int]
    runs: Sequence[Run]

    @cached_property
    def curves(self) -> Floats:
        """`(instances, BUDGET)`: the excess after each query."""
        costs = [np.pad(run.costs, (0, BUDGET), "edge")[:BUDGET] for run in self.runs]
        problems = map(self.family.problem, self.instances)
        excesses = [problem.excess(row) for problem, row in zip(problems, costs, strict=True)]
        return np.maximum(excesses, SOLVED)

    def excess(self, queries: int) -> Floats:
        return self.curves[:, queries - 1]

    def queries_to(self, excess: float) -> Floats:
        """The first query that reached it; infinite if none did."""
        reached = self.curves <= excess
        return np.where(reached.any(axis=1), reached.argmax(axis=1) + 1, np.inf)

    def targets_reached(self, queries: int) -> Floats:
        return np.sum([self.queries_to(target) <= queries for target in self.family.targets], 0)

    @cached_property
    def progress(self) -> Floats:
        """`(BUDGET,)`: the share of all instances' targets that was reached by each query."""
        needed = np.sort([self.queries_to(target) for target in self.family.targets], axis=None)
        return np.searchsorted(needed, np.arange(1, BUDGET + 1), "right") / len(needed)

    @property
    def stops(self) -> Floats:
        """Where each run ended by itself; infinite if it did not."""
        return np.array([len(run.costs) if run.finished else np.inf for run in self.runs])

    def test_ratios(self, queries: int) -> Floats:
        """The test error over that of the exact minimiser of train + validation."""
        problems = map(self.family.problem, self.instances)
        bases = [problem.test(problem.optimum) if problem.test else np.nan for problem in problems]
        return np.array([run.tests[CHECKPOINTS.index(queries)] for run in self.runs]) / bases

    def capped(self, queries: int) -> bool:
        """Whether a run was cut short of this many queries."""
        return not all(run.knows(queries) for run in self.runs)

    @property
    def seconds_a_query(self) -> float:
        return sum(run.seconds for run in self.runs) / sum(len(run.costs) for run in self.runs)


def score(entrant: Entrant, family: Family, instances: Sequence[int], budget: int) -> Score:
    runs = [entrant.run(family.problem(instance), instance, budget) for instance in instances]
    return Score(entrant, family, instances, runs)


def peer_scores(family: Family, instances: Sequence[int]) -> list[Score]:
    """The scores of the peers that have run on all these instances."""
    scores = []
    for entrant in peers_for(family.problem(instances[0])):
        runs = [entrant.recall(family.problem(instance), instance) for instance in instances]
        if all(runs):
            scores.append(Score(entrant, family, instances, [run for run in runs if run]))
    return scores


def best_at(scores: Iterable[Score], queries: int) -> Score:
    """The least median excess; among equals, the one that got there first."""

    def standing(score: Score) -> tuple[float, float]:
        excess = float(np.median(score.excess(queries)))
        return excess, float(np.median(score.queries_to(excess)))

    return min(scores, key=standing)


def first_to(scores: Iterable[Score], target: float) -> Score:
    return min(scores, key=lambda score: np.median(score.queries_to(target)))
