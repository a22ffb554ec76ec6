"""Worker processes on this machine.

The standard pool fails every job when one worker dies, cannot send a closure, and leaves its
workers behind when its owner is killed. Here each worker is a child with a pipe of its own.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, cast

import cloudpickle

from ga_vector.evaluators.base import Unusable
from ga_vector.runtime.subprocesses import ChildProcess, ending
from ga_vector.workers.remote import RemoteExecutor

PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class ProcessPool(RemoteExecutor):
    def __init__(self, size: int) -> None:
        super().__init__()
        # Workers that each start a thread for every core would only get in each other's way.
        share = str(max(1, (os.cpu_count() or 1) // size))
        self._environment = dict.fromkeys(THREAD_LIMITS, share) | dict(os.environ)
        self._workers = [_Worker(self._environment) for _ in range(size)]
        self._idle: SimpleQueue[int] = SimpleQueue()
        for place in range(size):
            self._idle.put(place)
        self._closed = False

    def run(self, job: Callable[..., Any], evaluator: bytes, arguments: tuple[Any, ...]) -> Any:
        place = self._idle.get()
        try:
            if self._workers[place].dead and not self._closed:
                self._workers[place].close()
                self._workers[place] = _Worker(self._environment)
            return self._workers[place].run(job, evaluator, arguments)
        finally:
            self._idle.put(place)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed = True
        for worker in self._workers:
            worker.close()


class _Worker:
    def __init__(self, environment: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        command = [sys.executable, "-c", PROGRAM, *map(str, sys.path)]
        self._child = ChildProcess(command, stdin=pipe, stdout=pipe, env=environment)
        self._jobs = cast(IO[bytes], self._child.process.stdin)
        self._results = cast(IO[bytes], self._child.process.stdout)
        self._evaluator: bytes | None = None

    @property
    def dead(self) -> bool:
        return self._child.process.poll() is not None

    def run(self, job: Callable[..., Any], evaluator: bytes, arguments: tuple[Any, ...]) -> Any:
        # An evaluator may hold a whole data set, so a worker gets it only once.
        unseen = None if evaluator is self._evaluator else evaluator
        self._evaluator = evaluator
        try:
            _send(self._jobs, (job, unseen, arguments))
            result, error = pickle.load(self._results)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.close()
            raise Unusable(f"a worker process {ending(self._child.process.wait())}") from None
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        self._child.close()
        for pipe in self._jobs, self._results:
            with suppress(OSError):
                pipe.close()


def serve() -> None:
    """A worker's life. The user's code reads nothing, and prints to standard error."""
    jobs, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    evaluator = packed = None
    with suppress(EOFError, BrokenPipeError):
        while True:
            job, unseen, arguments = pickle.load(jobs)
            packed = unseen or packed
            try:
                if packed:
                    evaluator, packed = pickle.loads(packed), None
                outcome: tuple[Any, Exception | None] = job(evaluator, *arguments), None
            except Exception as error:
                outcome = None, error
            _send(results, outcome)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(cloudpickle.dumps(message))
    pipe.flush()
