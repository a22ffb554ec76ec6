"""Sending one request at a time, and the parts that a sweep of many shares with it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TypeVar

import numpy as np

from ga_vector.evaluators.base import Evaluator, Failure
from ga_vector.facts import Floats, Genes
from ga_vector.gate.brake import Brake
from ga_vector.gate.job import evaluate_one
from ga_vector.gate.patience import Patience
from ga_vector.gate.till import Ticket, Till
from ga_vector.gate.triage import Triage
from ga_vector.gate.watcher import Watcher
from ga_vector.pool import DaemonThreads, Pool
from ga_vector.progress import Wait
from ga_vector.store.records import Purpose

Reply = TypeVar("Reply")


class Sender:
    """Workers only evaluate. All counting and recording is done on the caller's thread."""

    def __init__(
        self,
        till: Till,
        evaluator: Evaluator,
        pool: Pool,
        brake: Brake,
        watcher: Watcher,
        wait: bool,
    ) -> None:
        self.till = till
        self.journal = till.journal
        self.evaluator = evaluator
        self.pool = pool
        self.brake = brake
        self.watcher = watcher
        self.patience = Patience(brake, wait, self._idle)
        self.triage = Triage()
        self.is_paid = evaluator.tariff is not None
        self.job_size = 1
        """The candidates that a worker is given at once: about twice what it last got through."""
        self._inline = not self.is_paid and pool.size == 1 and type(pool.executor) is DaemonThreads

    def persist(self, attempt: Callable[[Sequence[Failure]], Reply]) -> Reply:
        standing = self.journal.standing
        return self.patience.persist(attempt, known_good=standing.queries > standing.failed)

    def ask(self, candidate: Genes) -> Floats:
        """Evaluate a candidate as a check: the answer is no evaluation of the run."""
        return self.persist(lambda streak: self.ask_once(candidate))

    def ask_once(self, candidate: Genes) -> Floats:
        width = len(self.journal.names)
        return np.array(self.send(Purpose.CHECK, evaluate_one, self.evaluator, candidate, width))

    def send(self, purpose: Purpose, job: Callable[..., Reply], *arguments: object) -> Reply:
        while not isinstance(ticket := self.brake.halt() or self.till.admit(purpose), Ticket):
            self.patience.endure(ticket)
        future = self.start(job, *arguments)
        while not self.patience.arrivals([future]):
            pass
        self.till.close(ticket)
        try:
            reply = future.result()
        except Failure as failure:
            self.record_failure(ticket, None, failure)
            raise
        self.till.answered(ticket)
        self.triage.answered()
        self.journal.commit()
        return reply

    def start(self, job: Callable[..., Reply], *arguments: object) -> Future[Reply]:
        """A user's function with one worker runs on the user's thread, as it would unaided."""
        if not self._inline:
            return self.pool.executor.submit(job, *arguments)
        future: Future[Reply] = Future()
        try:
            with self.brake.breakable():
                future.set_result(job(*arguments))
        except Failure as failure:
            future.set_exception(failure)
        return future

    def record_failure(self, ticket: Ticket, evaluation: int | None, failure: Failure) -> None:
        self.till.failed(ticket, evaluation, failure)
        self.watcher.failed(failure)

    def _idle(self, wait: Wait | None) -> None:
        self.till.rest()
        self.watcher.idle(wait)
