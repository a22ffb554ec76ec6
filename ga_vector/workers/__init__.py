"""Where evaluations run: threads, processes, or a Dask cluster.

Imports `runtime` and the evaluators' contract. Dask is imported only when it is named.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from ga_vector.core.errors import InputError
from ga_vector.runtime.pool import MAX_THREADS, Pool
from ga_vector.section import Count, Section

WorkerCount = Annotated[Count, Field(le=MAX_THREADS)]


class Processes(Section):
    """Workers for a Python function that computes, is not thread-safe, or may crash."""

    processes: WorkerCount
    """The number of worker processes."""


Workers = WorkerCount | Processes | Annotated[str, Field(pattern=r"^\S+:\d+$")]
"""A number of threads, a number of processes, or a Dask scheduler's address."""


@contextmanager
def open_pool(
    workers: Workers, paid: bool, seconds: float | None = None, prefetch: bool = False
) -> Iterator[Pool]:
    """`seconds` is the run's time limit, which bounds the wait for a cluster's first worker.

    With `prefetch`, a cluster's worker has its next job while a result travels back.
    """
    if isinstance(workers, int):
        yield Pool.of_threads(workers)
        return
    if paid:
        raise InputError(
            "workers: paid queries stay on threads, as a process that dies may send one twice. "
            "Give a number, such as workers: 4."
        )
    if isinstance(workers, Processes):
        from ga_vector.workers.processes import ProcessPool

        with ProcessPool(workers.processes) as processes:
            yield Pool(processes, workers.processes)
        return
    try:
        from ga_vector.workers.cluster import Cluster
    except ModuleNotFoundError:
        raise InputError('workers: needs Dask. Run: pip install "ga-vector[dask]"') from None
    with Cluster(workers, seconds) as cluster:
        yield Pool(cluster, cluster.threads * (2 if prefetch else 1))
