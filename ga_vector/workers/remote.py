"""What processes and a cluster share: the evaluator is pickled once, and a thread awaits a job."""

from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

import cloudpickle

from ga_vector.core.errors import InputError
from ga_vector.runtime.pool import DaemonThreads, Result


class RemoteExecutor(Executor):
    """Runs jobs of the form `job(evaluator, *arguments)` outside this process."""

    def __init__(self) -> None:
        self._evaluator: object = None
        self._pickled = b""

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        evaluator, *arguments = args
        if evaluator is not self._evaluator:
            try:
                self._evaluator, self._pickled = evaluator, cloudpickle.dumps(evaluator)
            except Exception as error:
                raise InputError(
                    f"workers: the function cannot be sent to another process ({error}). Put it "
                    "in a module of its own, or use threads."
                ) from None
        return DaemonThreads().submit(self.run, fn, self._pickled, tuple(arguments))

    @abstractmethod
    def run(self, job: Callable[..., Any], evaluator: bytes, arguments: tuple[Any, ...]) -> Any:
        """The job's result, or `Unusable` if its worker was lost."""
