"""The results as Markdown."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from benchmarks.queries.entrants import Entrant
from benchmarks.queries.meter import CHECKPOINTS
from benchmarks.queries.ours import DEFAULT, OURS
from benchmarks.queries.plan import A_DAY
from benchmarks.queries.problems.families import TARGETS, Group
from benchmarks.queries.scores import BUDGET, SOLVED, Score, best_at, first_to
from benchmarks.queries.standings import ENTRANTS, TITLES, Standing, hindsight, progress, within
from ga_vector.core.arrays import Floats

US = Entrant(DEFAULT)
Row = Sequence[str]

PAGE = """\
# Benchmark results

Written by `python -m benchmarks.queries`. [Benchmarks](benchmarks.md) gives the method.
A cell holds the median of the instances, with their range in brackets. The better figure is bold.
† marks a peer that was cut short of that many queries, and is shown with its last result.

![The share of targets reached against queries, in each group of problems]({plot})

## Targets reached

The share of each group's targets after {day} and after {budget:,} queries, and the optimiser's own
CPU time a query on the 11-gene problems that are not quadratic.

{overview}

## Error after a number of queries

The excess over the least possible cost: 0.01 is a ratio of 1.01, and 0 is {solved:g} or less.
"Level at" is the query at which our median equals the best peer's after {day}.

{errors}

## Queries to reach a target

A dash means not within {budget:,} queries, or within a peer's cap.
"Stops" is where our search ends by itself.

{queries}

## Error on unseen data

The test error after {day} queries, over that of the exact minimiser of train + validation.
The peer is the one with the least test error.

{tests}

## BBOB, function by function

Targets reached, of 51, after {budget:,} queries.

{bbob}
"""


def page(standings: Sequence[Standing], plot: str) -> str:
    weights = [standing for standing in standings if standing.family.group is not Group.BBOB]
    return PAGE.format(
        plot=plot,
        day=A_DAY,
        budget=BUDGET,
        solved=SOLVED,
        overview=markdown(_overview(standings)),
        errors=markdown(_errors(weights)),
        queries=markdown(_queries(weights)),
        tests=markdown(_tests(weights)),
        bbob=markdown(_bbob(within(standings, Group.BBOB))),
    )


def markdown(rows: Iterable[Row]) -> str:
    return "\n".join(lines(rows))


def lines(rows: Iterable[Row]) -> Iterator[str]:
    """A table, as its rows arrive. The first is its head."""
    for number, row in enumerate(rows):
        yield f"| {' | '.join(row)} |"
        if number == 0:
            yield "|" + "---|" * len(row)


def count(queries: float) -> str:
    return f"{queries:,g}" if np.isfinite(queries) else "–"


def spread(values: Floats, show: Callable[[float], str], best: bool = False) -> str:
    """The median, and the range if there is one."""
    low, middle, high = map(show, (np.min(values), np.median(values), np.max(values)))
    return _bold(middle, best) + ("" if low == high else f" ({low} to {high})")


def _overview(standings: Sequence[Standing]) -> Iterator[Row]:
    groups = [within(standings, group) for group in Group]
    yield ["Optimiser", *TITLES.values(), "ms a query"]

    def shares(curve: Floats, scores: Sequence[Score] = ()) -> str:
        return ", ".join(
            f"{curve[queries - 1]:.1%}{_dagger(scores, queries)}" for queries in (A_DAY, BUDGET)
        )

    for entrant in ENTRANTS:
        cells = [shares(progress(group, entrant), [s[entrant] for s in group]) for group in groups]
        times = [s[entrant].seconds_a_query for s in within(standings, Group.NON_QUADRATIC)]
        yield [str(entrant), *cells, f"{1000 * np.mean(times):.2f}"]
    yield ["The best peer for each family", *(shares(hindsight(group)) for group in groups), ""]


def _errors(standings: Sequence[Standing]) -> Iterator[Row]:
    yield ["Family", "Who", *map(count, CHECKPOINTS), "Level at"]
    for standing in standings:
        ours, pairs = standing[US], []
        for queries in CHECKPOINTS:
            peer = best_at(standing.peers, queries)
            mine, theirs = _contest(ours.excess(queries), peer.excess(queries), _excess)
            pairs.append((mine, f"{theirs}<br>{peer.entrant}{_dagger([peer], queries)}"))
        bar = np.median(best_at(standing.peers, A_DAY).excess(A_DAY))
        yield from _two_rows(standing, pairs, count(np.median(ours.queries_to(bar))))


def _queries(standings: Sequence[Standing]) -> Iterator[Row]:
    yield ["Family", "Who", *(f"Ratio {1 + target}" for target in TARGETS), "Stops"]
    for standing in standings:
        ours, pairs = standing[US], []
        for target in TARGETS:
            peer = first_to(standing.peers, target)
            needed = peer.queries_to(target)
            mine, theirs = _contest(ours.queries_to(target), needed, count)
            pairs.append(
                (mine, f"{theirs}<br>{peer.entrant}" if np.median(needed) < np.inf else "–")
            )
        yield from _two_rows(standing, pairs, spread(ours.stops, count))


def _tests(standings: Sequence[Standing]) -> Iterator[Row]:
    yield ["Family", *OURS, "Best peer"]
    for standing in standings:
        if np.isnan(standing[US].test_ratios(A_DAY)).any():
            continue
        peer = min(standing.peers, key=lambda score: np.median(score.test_ratios(A_DAY)))
        scores = [*(standing[Entrant(name)] for name in OURS), peer]
        ratios = [score.test_ratios(A_DAY) for score in scores]
        least = min(map(np.median, ratios))
        *ours, theirs = (spread(one, "{:,.3f}".format, np.median(one) == least) for one in ratios)
        yield [standing.family.name, *ours, f"{theirs}<br>{peer.entrant}{_dagger([peer], A_DAY)}"]


def _bbob(standings: Sequence[Standing]) -> Iterator[Row]:
    yield ["Function", DEFAULT, "Best peer", "Which"]
    for standing in standings:
        peer = max(standing.peers, key=lambda score: (score.progress[-1], score.progress.sum()))
        reached = standing[US].targets_reached(BUDGET), peer.targets_reached(BUDGET)
        cells = _contest(*(-one for one in reached), lambda negated: count(abs(negated)))
        yield [standing.family.name, *cells, f"{peer.entrant}{_dagger([peer], BUDGET)}"]


def _two_rows(standing: Standing, pairs: Sequence[tuple[str, str]], last: str) -> Iterator[Row]:
    mine, theirs = zip(*pairs, strict=True)
    yield [standing.family.name, DEFAULT, *mine, last]
    yield ["", "best peer", *theirs, ""]


def _contest(mine: Floats, theirs: Floats, show: Callable[[float], str]) -> tuple[str, str]:
    """Two cells, with the lower median in bold."""
    one, other = np.median(mine), np.median(theirs)
    return spread(mine, show, one < other), spread(theirs, show, other < one)


def _excess(excess: float) -> str:
    if excess <= SOLVED:
        return "0"
    return f"{excess:,.0f}" if excess >= 10 else f"{excess:.2g}".replace("e-0", "e-")


def _bold(text: str, bold: bool) -> str:
    return f"**{text}**" if bold else text


def _dagger(scores: Iterable[Score], queries: int) -> str:
    return "†" if any(score.capped(queries) for score in scores) else ""
