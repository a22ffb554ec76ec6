"""Workers on a Dask cluster."""

import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from math import inf
from threading import Event, Lock
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Unsent, Unusable
from ga_vector.runtime.importer import describe
from ga_vector.runtime.pool import DaemonThreads
from ga_vector.workers.remote import RemoteExecutor

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
WATCH_SECONDS = 0.25
# The pause between the gate's tries while there is no worker. They add up to about a minute.
RETRY_SECONDS = 8
RUNS_REMEMBERED = 4
LOST = (CancelledError, OSError, RuntimeError)

log = logging.getLogger("ga_vector")

# On a worker. Each run has its own, since a function may be edited between runs.
_evaluators: dict[str, Any] = {}
_loading = Lock()


class Cluster(RemoteExecutor):
    """Dask itself reruns the job of a worker that dies. Only a job that kills several fails."""

    def __init__(self, address: str, seconds: float | None = None) -> None:
        """`seconds` is the run's time limit, which the wait for a first worker keeps."""
        super().__init__()
        self._address, self._label = address, uuid4().hex
        self._deserted, self._closed = Event(), Event()
        # Dask's own time-out does not cover a port that accepts and then says nothing.
        connection = DaemonThreads().submit(Client, address, set_as_default=False)
        try:
            self._client = connection.result(CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            reason = str(error) or f"nothing came in {CONNECT_SECONDS:g} s"
            raise InputError(f"workers: no Dask scheduler answers at {address}: {reason}") from None
        try:
            self._await_worker(min(FIRST_WORKER_SECONDS, seconds or inf))
            self._check_installed()
        except BaseException:
            self.shutdown()
            raise
        self.threads = max(1, sum(self._client.nthreads().values()))
        DaemonThreads().submit(self._watch)

    def run(self, job: Callable[..., Any], evaluator: bytes, arguments: tuple[Any, ...]) -> Any:
        def attempt(parcel: bytes | None) -> Any:
            label = f"{self._label}-{id(evaluator)}"
            return self._result(_work, job, label, parcel, *arguments)

        try:
            # An evaluator may hold a whole data set, so it goes only to a worker that lacks it.
            # As Dask's own shared data, it would draw every job to the one worker that held it.
            [result] = attempt(None) or attempt(evaluator)
            return result
        except KilledWorker:
            raise Unusable("the evaluation killed every Dask worker that tried it") from None
        except ImportError as error:
            raise InputError(
                f"workers: a Dask worker cannot load the evaluator: {describe(error)}. "
                "Install that there."
            ) from None
        except LOST as error:
            raise Unusable(f"the Dask scheduler was lost: {error}") from None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()
        self._client.close()

    def _result(self, *call: Any) -> Any:
        """Dask would hold a task for ever. Handed back, it waits where the run's limits apply."""
        task = self._client.submit(*call, pure=False)
        result = DaemonThreads().submit(task.result)
        while not wait([result], WATCH_SECONDS).done:
            if self._deserted.is_set():
                task.cancel()
                message = f"no Dask worker is left at {self._address}; waiting for one to join"
                raise Unsent(message, RETRY_SECONDS)
        return result.result()

    def _watch(self) -> None:
        while not self._closed.wait(WATCH_SECONDS):
            with suppress(*LOST):  # which the jobs themselves report
                (self._deserted.clear if self._client.nthreads() else self._deserted.set)()

    def _await_worker(self, seconds: float) -> None:
        if not self._client.nthreads():
            log.warning("Waiting up to %g s for a Dask worker to join %s.", seconds, self._address)
        try:
            self._client.wait_for_workers(1, seconds)
        except TimeoutError:
            raise InputError(f"workers: the scheduler at {self._address} has no workers.") from None

    def _check_installed(self) -> None:
        """The scheduler unpickles every task too, and so needs this package as the workers do."""
        places: dict[str, Callable[..., Any]] = {
            "scheduler": self._client.run_on_scheduler,
            "workers": self._client.run,
        }
        for place, run_there in places.items():
            try:
                run_there(exec, f"import {__name__}", {})
            except ImportError as error:
                raise InputError(
                    f"workers: the Dask {place} at {self._address} cannot import ga-vector: "
                    f"{error}. Install the same version there."
                ) from None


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
