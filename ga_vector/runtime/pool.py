"""Where evaluations run: the seam between the gate and its workers."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from threading import Thread
from typing import ParamSpec, TypeVar

MAX_THREADS = 256

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Pool:
    """The gate keeps at most `size` jobs in the executor, and waits on standard futures.

    A job is a module-level function with an evaluator and some candidates as arguments, so it
    pickles if the evaluator does. A job that ends in a `Failure`, as when its worker is killed,
    counts as that failure of its first candidate, and the others are sent again.
    """

    executor: Executor
    size: int

    @classmethod
    def of_threads(cls, size: int) -> "Pool":
        return cls(DaemonThreads(), size)


class DaemonThreads(Executor):
    """A thread for each job. Unlike the standard pool, it lets a process leave a stuck job."""

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()

        def work() -> None:
            try:
                future.set_result(fn(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        future.set_running_or_notify_cancel()
        Thread(target=work, daemon=True).start()
        return future
