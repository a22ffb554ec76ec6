"""Workers on a Dask cluster."""

import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from threading import Lock
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Unusable
from ga_vector.runtime.pool import DaemonThreads
from ga_vector.workers.remote import RemoteExecutor

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
RUNS_REMEMBERED = 4

# On a worker. Each run has its own, since a function may be edited between runs.
_evaluators: dict[str, Any] = {}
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
        self._label = uuid4().hex

    def run(self, job: Callable[..., Any], evaluator: bytes, arguments: tuple[Any, ...]) -> Any:
        def attempt(parcel: bytes | None) -> Any:
            label = f"{self._label}-{id(evaluator)}"
            return self._client.submit(_work, job, label, parcel, *arguments, pure=False).result()

        try:
            # An evaluator may hold a whole data set, so it goes only to a worker that lacks it.
            # As Dask's own shared data, it would draw every job to the one worker that held it.
            [result] = attempt(None) or attempt(evaluator)
            return result
        except KilledWorker:
            raise Unusable("the evaluation killed every Dask worker that tried it") from None
        except (CancelledError, OSError, RuntimeError) as error:
            raise Unusable(f"the Dask scheduler was lost: {error}") from None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()


def _work(job: Callable[..., Any], label: str, parcel: bytes | None, *arguments: Any) -> list[Any]:
    """The job's result in a list, which is empty if this worker needs the evaluator."""
    with _loading:
        if label not in _evaluators:
            if parcel is None:
                return []
            _evaluators[label] = pickle.loads(parcel)
            if len(_evaluators) > RUNS_REMEMBERED:
                del _evaluators[next(iter(_evaluators))]
        evaluator = _evaluators[label]
    return [job(evaluator, *arguments)]
