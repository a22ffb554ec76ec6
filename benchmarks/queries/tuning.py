"""An optimiser beside the best saved peers, in the terminal."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import numpy as np

from benchmarks.queries.meter import MARKS, Minimise, Run, measure
from benchmarks.queries.problems.families import Case
from benchmarks.queries.record import peer_scores
from benchmarks.queries.scores import Result, Score, least_excess, most_targets

SEED_STRIDE = 1000
LABEL, CELL = 34, 36


def runs(minimise: Minimise, cases: Sequence[Case], seeds: int = 1, jobs: int = 1) -> list[Run]:
    """Each case's runs in turn. With several jobs, `minimise` must be picklable."""
    work = list(product(cases, range(seeds)))
    if jobs == 1:
        return [_run(minimise, one) for one in work]
    with ProcessPoolExecutor(jobs) as pool:
        return list(pool.map(partial(_run, minimise), work))


def _run(minimise: Minimise, work: tuple[Case, int]) -> Run:
    case, repeat = work
    return measure(minimise, case.problem, case.instance + SEED_STRIDE * repeat)


def score(name: str, cases: Sequence[Case], made: Sequence[Run]) -> Score:
    """Of what `runs` returned."""
    repeated = [case for case in cases for _ in range(len(made) // len(cases))]
    return Score(name, repeated, list(map(Result.of, made, repeated)))


def compare(
    minimise: Minimise, cases: Sequence[Case], each: bool = False, seeds: int = 1, jobs: int = 1
) -> Iterator[str]:
    """Lines of `ours/best peer` at each mark, for cases of one kind. A star: we are behind."""
    peers = peer_scores(cases)
    made = runs(minimise, cases, seeds, jobs)
    ours = score("", cases, made)
    pace = 1000 * sum(run.seconds for run in made) / sum(len(run.costs) for run in made)
    label = f"{cases[0].kind}: {len(cases)} problems, {len(peers)} peers, {pace:.1f} ms a query"
    yield label
    yield _line("  % of targets", [_shares(ours, peers, mark) for mark in MARKS])
    for case in cases if each else ():
        mine, theirs = ours.within([case]), [peer.within([case]) for peer in peers]
        label = f"  {case.family.removeprefix(f'{case.kind}-')} {case.instance}"
        cells = [_excesses(mine, theirs, mark) for mark in MARKS]
        yield _line(f"{label}, n={len(case.problem.start)}", cells)


def _shares(ours: Score, peers: Sequence[Score], mark: int) -> str:
    mine = ours.share(mark)
    if not peers:
        return f"{mark}: {100 * mine:.1f}"
    best = most_targets(peers, mark)
    theirs = best.share(mark)
    return f"{mark}: {100 * mine:.1f}/{100 * theirs:.1f}{'*' * int(mine < theirs)} {best.name}"


def _excesses(ours: Score, peers: Sequence[Score], mark: int) -> str:
    mine = np.median(ours.excesses(mark))
    if not peers:
        return f"{mine:.1e}"
    best = least_excess(peers, mark)
    theirs = np.median(best.excesses(mark))
    return f"{mine:.1e}/{theirs:.1e}{'*' * int(mine > theirs)} {best.name.partition(',')[0]}"


def _line(label: str, cells: Sequence[str]) -> str:
    return (label.ljust(LABEL) + " ".join(cell.ljust(CELL) for cell in cells)).rstrip()
