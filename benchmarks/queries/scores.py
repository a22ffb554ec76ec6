"""What runs come to: the targets that they reached, and when."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.queries.meter import BUDGET, MARKS, Run
from benchmarks.queries.problems.families import Case
from ga_vector.core.arrays import Floats

SOLVED = 1e-8
"""Smaller excesses are ties."""


class Result(NamedTuple):
    reached: list[int]
    """The query that first reached each target, for those that were reached."""
    excesses: list[float]
    """At each mark."""

    @classmethod
    def of(cls, run: Run, case: Case) -> "Result":
        """A run that stopped early keeps its last cost."""
        curve = case.problem.excess(np.pad(run.costs, (0, BUDGET - len(run.costs)), "edge"))
        hits = [curve <= target for target in case.kind.targets]
        excesses = [float(curve[mark - 1]) for mark in MARKS]
        return cls(
            [int(hit.argmax()) + 1 for hit in hits if hit.any()],
            [excess if excess > SOLVED else 0 for excess in excesses],
        )


class Score(NamedTuple):
    """One optimiser on some problems of a kind."""

    name: str
    cases: Sequence[Case]
    results: Sequence[Result]

    def share(self, queries: int | Floats) -> Floats:
        """Of all the targets, those reached within this many queries."""
        reached = np.sort([query for result in self.results for query in result.reached])
        targets = sum(len(case.kind.targets) for case in self.cases)
        return np.searchsorted(reached, queries, "right") / targets

    def excesses(self, mark: int) -> Floats:
        return np.array([result.excesses[MARKS.index(mark)] for result in self.results])

    def within(self, cases: Sequence[Case]) -> "Score":
        pairs = [pair for pair in zip(self.cases, self.results, strict=True) if pair[0] in cases]
        return Score(self.name, *zip(*pairs, strict=True))


def complete(results: Mapping[str, Mapping[Case, Result]], cases: Sequence[Case]) -> list[Score]:
    """The scores of those who have run on every one of the cases."""
    return [
        Score(name, cases, [known[case] for case in cases])
        for name, known in results.items()
        if known.keys() >= set(cases)
    ]


def most_targets(scores: Sequence[Score], mark: int) -> Score:
    return max(scores, key=lambda score: score.share(mark))


def least_excess(scores: Sequence[Score], mark: int) -> Score:
    """By the median; among equals, the one with more targets earlier."""
    return min(scores, key=lambda one: (np.median(one.excesses(mark)), -one.share(MARKS).sum()))
