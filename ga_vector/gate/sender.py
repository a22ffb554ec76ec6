"""Sending one request at a time, and the parts that the dispatcher shares with it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TypeVar

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.progress import Wait
from ga_vector.evaluators.base import Evaluator, Failure
from ga_vector.gate.accounting import Accounting, Permit
from ga_vector.gate.cancellation import Cancellation
from ga_vector.gate.failures import FailurePolicy
from ga_vector.gate.job import evaluate_one
from ga_vector.gate.listener import Listener
from ga_vector.gate.retry import RetryPolicy
from ga_vector.runtime.pool import DaemonThreads, Pool
from ga_vector.store.records import Purpose

Reply = TypeVar("Reply")


class Sender:
    """Workers only evaluate. All counting and recording is done on the caller's thread."""

    def __init__(
        self,
        accounting: Accounting,
        evaluator: Evaluator,
        pool: Pool,
        cancellation: Cancellation,
        listener: Listener,
        wait: bool,
    ) -> None:
        self.accounting = accounting
        self.journal = accounting.journal
        self.evaluator = evaluator
        self.pool = pool
        self.cancellation = cancellation
        self.listener = listener
        self.is_paid = evaluator.account is not None
        self.retry_policy = RetryPolicy(
            cancellation, wait, self.is_paid, self._idle, listener.notice
        )
        self.failure_policy = FailurePolicy(not self.is_paid and self.journal.trials.lowest is None)
        self.job_size = 1
        """The candidates that a worker is given at once: about twice what it last got through."""
        self._inline = not self.is_paid and pool.size == 1 and type(pool.executor) is DaemonThreads

    @property
    def width(self) -> int:
        """The number of errors in an answer; 0 until they are named."""
        return len(self.journal.trials.objective.names)

    def persist(self, attempt: Callable[[Sequence[Failure]], Reply]) -> Reply:
        totals = self.journal.totals
        return self.retry_policy.persist(attempt, known_good=totals.queries > totals.failed)

    def ask(self, candidate: Genes) -> Floats:
        """Evaluate a candidate as a check: the answer is no evaluation of the run."""
        return self.persist(lambda streak: self.ask_once(candidate))

    def ask_once(self, candidate: Genes) -> Floats:
        return np.array(
            self.send(Purpose.CHECK, evaluate_one, self.evaluator, candidate, self.width)
        )

    def send(self, purpose: Purpose, job: Callable[..., Reply], *arguments: object) -> Reply:
        while not isinstance(
            permit := self.cancellation.halt() or self.accounting.admit(purpose), Permit
        ):
            self.retry_policy.wait_out(permit)
        future = self.start(job, *arguments)
        while not self.retry_policy.arrivals([future]):
            pass
        self.accounting.close(permit)
        try:
            reply = future.result()
        except Failure as failure:
            self.record_failure(permit, None, failure)
            raise
        self.accounting.answered(permit)
        self.failure_policy.answered()
        self.journal.commit()
        return reply

    def start(self, job: Callable[..., Reply], *arguments: object) -> Future[Reply]:
        """A user's function with one worker runs on the user's thread, as it would unaided.

        So does one that has yet to name its errors, which it could not do from another process.
        """
        if not self._inline and self.width:
            return self.pool.executor.submit(job, *arguments)
        future: Future[Reply] = Future()
        try:
            with self.cancellation.breakable():
                future.set_result(job(*arguments))
        except Failure as failure:
            future.set_exception(failure)
        return future

    def record_failure(self, permit: Permit, trial: int | None, failure: Failure) -> None:
        self.accounting.failed(permit, trial, failure)
        self.listener.failed(failure)

    def _idle(self, wait: Wait | None) -> None:
        self.accounting.rest()
        self.listener.idle(wait)
