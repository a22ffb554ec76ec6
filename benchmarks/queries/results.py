"""The results page."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from benchmarks.queries import saved, tuning
from benchmarks.queries.meter import BUDGET, MARKS, Minimise, Run
from benchmarks.queries.problems.families import Case
from benchmarks.queries.problems.kinds import FITTING, Half, Kind
from benchmarks.queries.record import peer_scores
from benchmarks.queries.scores import SOLVED, Score, least_excess, most_targets
from benchmarks.queries.tables import Row, markdown, spread

PAGE = """\
# Benchmark results

Written by `python -m benchmarks.queries`, on the {half} half. [Benchmarks](benchmarks.md) gives
the method.

![The share of targets reached against queries, for each kind of problem]({plot})

## Targets reached

The percentage of targets reached: ours, then that of the peer that is best at that mark. The
better is bold. ✓ means that we also match the best peer's share at twice as many queries.

{shares}

## Fitting a model's weights

The excess over the least possible cost: 0.01 is a ratio of 1.01, and 0 is {solved:g} or less.
The test error is ours at {budget}, over that of the exact minimiser of train + validation.
A cell holds the median of the instances, with their range in brackets.

{families}
"""


class Standing(NamedTuple):
    """Everyone's scores on one kind."""

    ours: Score
    runs: Sequence[Run]
    peers: Sequence[Score]

    @classmethod
    def of(
        cls, name: str, minimise: Minimise, cases: Sequence[Case], again: bool, jobs: int
    ) -> "Standing":
        """With `again`, our saved runs stand, whichever version of the search made them."""
        if not (peers := peer_scores(cases)):
            raise SystemExit(f"No peer has run on all of {cases[0].kind}. Run `peers` first.")
        missing = [case for case in cases if not (again and saved.load(name, case))]
        for case, run in zip(missing, tuning.runs(minimise, missing, jobs=jobs), strict=True):
            saved.save(name, case, run)
        runs = [saved.load(name, case) for case in cases]
        return cls(tuning.score(name, cases, runs), runs, peers)

    @property
    def kind(self) -> Kind:
        return self.ours.cases[0].kind


def page(standings: Sequence[Standing], half: Half, plot: str) -> str:
    return PAGE.format(
        half=half,
        plot=plot,
        budget=BUDGET,
        solved=SOLVED,
        shares=markdown(_shares(standings)),
        families=markdown(_families([one for one in standings if one.kind in FITTING])),
    )


def _shares(standings: Sequence[Standing]) -> Iterator[Row]:
    yield ["Kind", "Problems", "Peers", *(f"{mark} queries" for mark in MARKS)]
    for standing in standings:
        ours, _, peers = standing
        cells = []
        for mark, twice in pairwise([*MARKS, None]):
            best = most_targets(peers, mark)
            mine, theirs = ours.share(mark), best.share(mark)
            halved = twice and mine > 0 and mine >= most_targets(peers, twice).share(twice)
            pair = f"{_percent(mine, theirs)} / {_percent(theirs, mine)}{' ✓' if halved else ''}"
            cells.append(f"{pair}<br>{best.name}" if theirs else pair)
        rivals = {peer.name.partition(",")[0] for peer in peers}
        yield [standing.kind.heading, str(len(ours.cases)), str(len(rivals)), *cells]


def _families(standings: Sequence[Standing]) -> Iterator[Row]:
    yield ["Family", *(f"Ours at {m}" for m in MARKS[1:]), f"Best peer at {BUDGET}", "Test error"]
    for ours, runs, peers in standings:
        bests = {case: np.array(run.best) for case, run in zip(ours.cases, runs, strict=True)}
        for family, group in groupby(ours.cases, lambda case: case.family):
            cases = list(group)
            mine = [spread(ours.within(cases).excesses(mark), _excess) for mark in MARKS[1:]]
            best = least_excess([peer.within(cases) for peer in peers], BUDGET)
            theirs = f"{spread(best.excesses(BUDGET), _excess)}<br>{best.name}"
            tests = [
                test(bests[case]) / test(case.problem.optimum)
                for case in cases
                if (test := case.problem.test)
            ]
            yield [family, *mine, theirs, spread(tests, "{:,.3f}".format) if tests else ""]


def _percent(share: float, rival: float) -> str:
    return f"**{100 * share:.1f}**" if share > rival else f"{100 * share:.1f}"


def _excess(excess: float) -> str:
    return f"{excess:,.0f}" if excess >= 10 else f"{excess:.2g}".replace("e-0", "e-")
