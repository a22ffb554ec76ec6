"""Our own time to choose a query, early and late in a long run, and the run's peak memory."""

import resource
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.queries.ours import DEFAULT, search_for
from benchmarks.queries.problems.linear import regression
from benchmarks.queries.problems.losses import Absolute
from ga_vector.core.stop import Stop

RUNS = ((11, 3000), (100, 3000), (1000, 5000))
"""Genes, and queries."""
PARTS = 4
MAXRSS_A_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def rows(runs: Sequence[tuple[int, int]]) -> Iterator[Sequence[str]]:
    parts = [f"ms a query, quarter {part + 1}" for part in range(PARTS)]
    yield ["Genes", "Queries", *parts, "Longest ask, ms", "Peak MB"]
    # A process for each run, or one's peak would hide the next one's.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        yield from pool.map(_measure, *zip(*runs, strict=True))


def _measure(genes: int, queries: int) -> list[str]:
    """An absolute error, which no quadratic fits, keeps the guide at work."""
    rng = np.random.default_rng(genes)
    problem = regression(rng, Absolute(), genes=genes, size=max(150, genes), start="zeros")
    search = search_for(problem, DEFAULT, seed=1)
    shares: list[float] = []
    longest = 0.0
    with threadpool_limits(1):
        while len(shares) < queries:
            began = process_time()
            batch = search.ask()
            asking = process_time() - began
            if isinstance(batch, Stop):
                break
            errors = np.array([problem.exact(vector) for vector in batch.candidates])
            began = process_time()
            search.tell(search.trials.add(batch), errors)
            shares += [(asking + process_time() - began) / len(batch)] * len(batch)
            longest = max(longest, asking)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_A_MEGABYTE
    means = [f"{1000 * part.mean():,.2f}" for part in np.array_split(shares, PARTS)]
    return [f"{genes:,}", f"{len(shares):,}", *means, f"{1000 * longest:,.0f}", f"{peak:.0f}"]
