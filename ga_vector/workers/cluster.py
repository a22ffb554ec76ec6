"""Workers on a Dask cluster."""

import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import lru_cache
from threading import Lock
from typing import Any
from uuid import uuid4

from distributed import Client, Future, KilledWorker

from ga_vector.errors import InputError
from ga_vector.evaluators.base import Unusable
from ga_vector.pool import DaemonThreads
from ga_vector.workers.remote import RemoteExecutor

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60

_loading = Lock()


class Cluster(RemoteExecutor):
    """Dask itself reruns the job of a worker that dies. Only a job that kills several fails."""

    def __init__(self, address: str) -> None:
        super().__init__()
        # Dask's own time-out does not cover a port that accepts and then says nothing.
        connection = DaemonThreads().submit(Client, address, set_as_default=False)
        try:
            self._client = connection.result(CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            reason = str(error) or f"nothing came in {CONNECT_SECONDS:g} s"
            raise InputError(f"workers: no Dask scheduler answers at {address}: {reason}") from None
        try:
            self._client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            self.shutdown()
            raise InputError(f"workers: the scheduler at {address} has no workers.") from None
        # Twice the threads, so that a worker has its next job while a result travels back.
        self.size = 2 * sum(self._client.nthreads().values())
        self._shared: dict[bytes, Future[Any]] = {}

    def run(self, job: Callable[..., Any], evaluator: bytes, arguments: tuple[Any, ...]) -> Any:
        try:
            if evaluator not in self._shared:
                # The result of a task, unlike scattered data, survives the loss of its worker.
                parcel = self._client.submit(_labelled, uuid4().hex, evaluator, pure=False)
                self._shared.setdefault(evaluator, parcel)
            parcel = self._shared[evaluator]
            return self._client.submit(_work, job, parcel, *arguments, pure=False).result()
        except KilledWorker:
            raise Unusable("the evaluation killed every Dask worker that tried it") from None
        except (CancelledError, OSError, RuntimeError) as error:
            raise Unusable(f"the Dask scheduler was lost: {error}") from None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()


def _labelled(run: str, evaluator: bytes) -> tuple[str, bytes]:
    return run, evaluator


def _work(job: Callable[..., Any], parcel: tuple[str, bytes], *arguments: Any) -> Any:
    with _loading:
        evaluator = _unpacked(*parcel)
    return job(evaluator, *arguments)


@lru_cache(maxsize=4)
def _unpacked(run: str, evaluator: bytes) -> Any:
    """Once for each run and worker: a function may have been edited since the last run."""
    return pickle.loads(evaluator)
