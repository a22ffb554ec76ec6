"""Getting the answers of one brood, from the ledger or from several workers at once."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from math import ceil, inf

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.progress import Wait
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Failure, Refused, Rejected
from ga_vector.gate.accounting import Permit
from ga_vector.gate.cancellation import Halt
from ga_vector.gate.failures import Verdict
from ga_vector.gate.job import Result, evaluate_some
from ga_vector.gate.sender import Sender
from ga_vector.gate.staleness import StalenessCheck
from ga_vector.store.ledger import Answer
from ga_vector.store.records import Generation, Purpose, State


class Dispatcher:
    """Rows are admitted in order, so the budget buys the same ones with any number of workers."""

    def __init__(
        self, sender: Sender, staleness: StalenessCheck | None, generation: Generation
    ) -> None:
        self._sender = sender
        self._staleness = staleness
        self._generation = generation
        self._queue = deque(generation.pending)
        self._flights: dict[Future[list[Result]], tuple[Permit, list[int]]] = {}

    def run(self) -> None:
        while self._queue:
            if self._sender.failure_policy.rejects_too_many:
                self._halt_if_all_are_rejected()
            self._sender.persist(self._round)

    def _round(self, streak: Sequence[Failure]) -> None:
        """Keep the workers busy until something fails, and then raise that.

        After a failure, and until a paid server has answered once, a round is a single request.
        """
        sender, failure_policy, flights = self._sender, self._sender.failure_policy, self._flights
        next_up = self._generation.first + self._queue[0]
        if failure_policy.control is not None and failure_policy.needs_control(next_up, streak):
            with suppress(Rejected):  # which also shows that the server is up
                sender.ask_once(failure_policy.control)
            failure_policy.vouch()
            return
        wary = bool(streak) or (sender.is_paid and not failure_policy.has_answers)
        failures: list[Failure] = []
        boarding = True
        while flights or (boarding and self._queue):
            obstacle = None
            if boarding and self._queue and len(flights) < (1 if wary else sender.pool.size):
                obstacle = sender.cancellation.halt() or self._launch(wary)
                if obstacle and not flights:
                    sender.retry_policy.wait_out(obstacle)
                if not (obstacle and flights):
                    continue
            for future in sender.retry_policy.arrivals(flights, obstacle):
                failures += self._land(future)
                boarding = not (wary or failures or failure_policy.rejects_too_many)
        if failures:
            worst = max(failures, key=lambda one: (isinstance(one, Refused), one.retry_after or 0))
            # With no budget left for another try, there is nothing to pause for.
            raise worst if isinstance(worst, Refused) else sender.accounting.halt() or worst

    def _launch(self, wary: bool) -> Wait | Halt | None:
        """Answer or send the head of the queue, or say what stands in the way."""
        sender, queue, candidates = self._sender, self._queue, self._generation.brood.candidates
        if known := sender.accounting.recall(candidates[queue[0]]):
            return self._reuse(known)
        share = 1 if wary else ceil(len(queue) / (sender.pool.size - len(self._flights)))
        count = share if sender.evaluator.batched else min(share, sender.job_size)
        evaluation = self._generation.first + queue[0]
        permit = sender.accounting.admit(Purpose.EVALUATE, count, evaluation, candidates[queue[0]])
        if not isinstance(permit, Permit):
            return permit
        rows = [queue.popleft() for _ in range(permit.count)]
        width = len(sender.journal.names)
        future = sender.start(evaluate_some, sender.evaluator, candidates[rows], width)
        self._flights[future] = permit, rows
        return None

    def _reuse(self, known: Answer) -> Wait | None:
        sender, journal = self._sender, self._sender.journal
        if self._staleness and self._staleness.doubts(known):
            if self._flights:
                return Wait("the check of earlier answers goes alone", inf)
            sender.listener.notice(self._staleness.check(known, sender.ask))
        elif known.errors is None:
            journal.settle(self._generation, [self._queue.popleft()], State.FAILED)
        else:
            rows = [self._queue.popleft()]
            journal.totals.reused += 1
            journal.settle(self._generation, rows, State.REUSED, known.errors)
            sender.listener.answered(self._generation, rows)
        return None

    def _land(self, future: Future[list[Result]]) -> list[Failure]:
        """Record a job's results, and return the failures that call for another try."""
        sender, (permit, rows) = self._sender, self._flights.pop(future)
        try:
            results = future.result()
        except Failure as failure:
            results = [failure]
        sender.accounting.close(permit)
        unreached = rows[len(results) :]
        self._queue.extendleft(reversed(unreached))
        sender.job_size = max(2 * len(results), 0 if unreached else sender.job_size)
        answers, failures = {}, []
        with sender.accounting.recording():
            for row, result in zip(rows, results, strict=False):
                if not isinstance(result, Failure):
                    answers[row] = result
                elif self._requeue(permit, row, result):
                    failures.append(result)
            if answers:
                self._keep(permit, list(answers), np.array(list(answers.values())))
        if answers:
            sender.listener.answered(self._generation, list(answers))
        return failures

    def _keep(self, permit: Permit, rows: list[int], errors: Floats) -> None:
        sender, generation = self._sender, self._generation
        sender.accounting.answered(permit, len(rows), errors[0])
        sender.journal.settle(generation, rows, State.ANSWERED, errors)
        sender.failure_policy.answered(generation.first + row for row in rows)
        sender.failure_policy.control = generation.brood.candidates[rows[-1]]

    def _requeue(self, permit: Permit, row: int, failure: Failure) -> bool:
        """Record a failure, and say whether its row is to be tried again."""
        sender, evaluation = self._sender, self._generation.first + row
        if sender.cancellation.interrupted and not sender.is_paid:
            self._queue.appendleft(row)  # Ctrl-C may have reached the user's command too
            return False
        sender.record_failure(permit, evaluation, failure)
        match sender.failure_policy.failed(evaluation, failure):
            case Verdict.AGAIN:
                self._queue.appendleft(row)
            case Verdict.LATER:
                self._queue.append(row)
            case Verdict.GIVE_UP:
                sender.journal.settle(self._generation, [row], State.FAILED)
                return False
        return True

    def _halt_if_all_are_rejected(self) -> None:
        failure_policy = self._sender.failure_policy
        count, failure_policy.rejections = failure_policy.rejections, 0
        if failure_policy.control is not None:
            try:
                self._sender.ask(failure_policy.control)
            except Rejected as rejection:
                reason = f"{count + 1} candidates in a row failed. The last: {rejection}"
                raise Halt(Stop.FAILING, reason) from None
