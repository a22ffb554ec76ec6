"""Getting pending trials answered, from the ledger or by several workers at once."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from math import ceil, inf

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.progress import Wait
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.evaluators.base import Failure, Refused, Rejected
from ga_vector.gate.accounting import Permit
from ga_vector.gate.cancellation import Halt
from ga_vector.gate.failures import NextStep
from ga_vector.gate.job import Result, evaluate_some
from ga_vector.gate.sender import Sender
from ga_vector.gate.staleness import StalenessCheck
from ga_vector.store.records import Answer, Purpose


class Dispatcher:
    """Trials are admitted in order, so a budget buys the same ones with any number of workers."""

    def __init__(self, sender: Sender, staleness: StalenessCheck | None) -> None:
        self._sender = sender
        self._staleness = staleness
        self._queue: deque[int] = deque()
        self._jobs: dict[Future[list[Result]], tuple[Permit, list[int]]] = {}
        self._reserve, self._overlap = 0, False
        self._until: Callable[[], object] | None = None
        self.is_reusing = False

    @property
    def in_flight(self) -> set[int]:
        return {id for _, ids in self._jobs.values() for id in ids}

    @property
    def idle_workers(self) -> int:
        return self._sender.pool.size - len(self._jobs)

    def run(
        self, ids: Sequence[int], reserve: int, overlap: bool, until: Callable[[], object] | None
    ) -> None:
        self._until = until
        self._queue, self._reserve, self._overlap = deque(ids), reserve, overlap
        self._sender.retry_policy.has_rested = False
        while self._queue or self._must_wait:
            if self._queue and self._sender.failure_policy.rejects_too_many:
                self._halt_if_all_are_rejected()
            self._sender.persist(self._round)

    @property
    def _must_wait(self) -> bool:
        return bool(self._jobs) and not (self._overlap and self.idle_workers)

    def _round(self, streak: Sequence[Failure]) -> None:
        """Keep the workers busy until something fails, and then raise that.

        After a failure, and until a paid server or an unnamed function has answered once, a round
        is a single request.
        """
        sender, policy, jobs = self._sender, self._sender.failure_policy, self._jobs
        needs_control = self._queue and policy.needs_control(self._queue[0], streak)
        if needs_control and policy.control is not None:
            with suppress(Rejected):  # which also shows that the server is up
                sender.ask_once(policy.control)
            policy.vouch()
            return
        # The first paid request goes alone, so that a wrong key is refused only once.
        singly = bool(streak) or (sender.is_paid and not policy.has_answers) or not sender.width
        failures: list[Failure] = []
        sending = True
        while (sending and self._queue) or self._must_wait or (failures and jobs):
            obstacle = None
            if sending and self._queue and len(jobs) < (1 if singly else sender.pool.size):
                obstacle = sender.cancellation.halt() or self._send(singly)
                if obstacle and not jobs:
                    sender.retry_policy.wait_out(obstacle)
                if not (obstacle and jobs):
                    continue
            for future in sender.retry_policy.arrivals(jobs, obstacle):
                failures += self._receive(future)
                sending = not (singly or failures or policy.rejects_too_many)
        if failures:
            worst = max(failures, key=lambda one: (isinstance(one, Refused), one.retry_after or 0))
            # With no budget left for another try, there is nothing to pause for.
            raise worst if isinstance(worst, Refused) else sender.accounting.halt() or worst

    def _send(self, singly: bool) -> Wait | Halt | None:
        """Answer or send the head of the queue, or say what stands in the way."""
        sender, queue, trials = self._sender, self._queue, self._sender.journal.trials
        # The ledger holds the very answer that a check is meant to test.
        is_new = sender.is_paid and trials.first_of(queue[0]) == queue[0]
        if (is_new and sender.retry_policy.has_rested) or (self._until and self._until()):
            queue.clear()
            return None
        candidate = trials.candidates[queue[0]] if is_new else None
        known = None if candidate is None else sender.accounting.recall(candidate)
        self.is_reusing = known is not None
        if known:
            return self._reuse(known)
        room = sender.accounting.room - self._reserve
        if self._reserve and room <= 0:
            queue.clear()
            return None
        share = 1 if singly else ceil(len(queue) / self.idle_workers)
        job_size = 1 if self._until else sender.job_size
        count = min(share, room, share if sender.evaluator.batched else job_size)
        permit = sender.accounting.admit(Purpose.EVALUATE, count, queue[0], candidate)
        if not isinstance(permit, Permit):
            return permit
        ids = [queue.popleft() for _ in range(permit.count)]
        future = sender.start(evaluate_some, sender.evaluator, trials.candidates[ids], sender.width)
        self._jobs[future] = permit, ids
        return None

    def _reuse(self, known: Answer) -> Wait | None:
        sender, journal = self._sender, self._sender.journal
        if self._staleness and self._staleness.doubts(known):
            if self._jobs:
                return Wait("the check of earlier answers goes alone", inf)
            sender.listener.notice(self._staleness.check(known, sender.ask))
        elif known.errors is None:
            journal.settle([self._queue.popleft()], State.FAILED)
        else:
            journal.totals.reused += 1
            journal.settle([self._queue.popleft()], State.REUSED, known.errors)
            sender.listener.recorded()
            sender.listener.answered(1)
        return None

    def _receive(self, future: Future[list[Result]]) -> list[Failure]:
        """Record a job's results, and return the failures that call for another try."""
        sender, (permit, ids) = self._sender, self._jobs.pop(future)
        try:
            results = future.result()
        except Failure as failure:
            results = [failure]
        sender.accounting.close(permit)
        if not sender.width and sender.evaluator.names:
            sender.listener.named(sender.evaluator.names)
        unreached = ids[len(results) :]
        self._queue.extendleft(reversed(unreached))
        sender.job_size = max(2 * len(results), 0 if unreached else sender.job_size)
        answers, failures = {}, []
        with sender.accounting.recording(permit):
            for id, result in zip(ids, results, strict=False):
                if not isinstance(result, Failure):
                    answers[id] = result
                elif self._requeue(permit, id, result):
                    failures.append(result)
            if answers:
                self._keep(permit, list(answers), np.array(list(answers.values())))
                sender.listener.recorded()
        if answers:
            sender.listener.answered(len(answers))
        return failures

    def _keep(self, permit: Permit, ids: list[int], errors: Floats) -> None:
        sender = self._sender
        sender.accounting.answered(permit, len(ids), errors[0])
        sender.journal.settle(ids, State.ANSWERED, errors)
        sender.failure_policy.answered(ids)
        sender.failure_policy.control = sender.journal.trials.candidates[ids[-1]]

    def _requeue(self, permit: Permit, id: int, failure: Failure) -> bool:
        """Record a failure, and say whether its trial is to be tried again."""
        sender = self._sender
        if sender.cancellation.interrupted and not sender.is_paid:
            self._queue.appendleft(id)  # Ctrl-C may have reached the user's command too
            return False
        sender.record_failure(permit, id, failure)
        match sender.failure_policy.failed(id, failure):
            case NextStep.AGAIN:
                self._queue.appendleft(id)
            case NextStep.LATER:
                self._queue.append(id)
            case NextStep.GIVE_UP:
                sender.journal.settle([id], State.FAILED)
                return False
        return True

    def _halt_if_all_are_rejected(self) -> None:
        policy = self._sender.failure_policy
        count, policy.rejections = policy.rejections, 0
        if policy.is_exploring:
            reason = f"The first {count:,} candidates failed. The last: {policy.last_rejection}"
            raise Halt(Stop.FAILING, reason)
        if policy.control is not None:
            try:
                self._sender.ask(policy.control)
            except Rejected as rejection:
                reason = f"{count + 1} candidates in a row failed. The last: {rejection}"
                raise Halt(Stop.FAILING, reason) from None
