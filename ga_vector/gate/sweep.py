"""Getting the answers of one brood, from the ledger or from several workers at once."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from math import ceil, inf

import numpy as np

from ga_vector.evaluators.base import Failure, Refused, Rejected
from ga_vector.facts import Floats
from ga_vector.gate.brake import Halt
from ga_vector.gate.freshness import Freshness
from ga_vector.gate.job import Result, evaluate_some
from ga_vector.gate.sender import Sender
from ga_vector.gate.till import Ticket
from ga_vector.gate.triage import Verdict
from ga_vector.progress import Wait
from ga_vector.stop import Stop
from ga_vector.store.ledger import Answer
from ga_vector.store.records import Generation, Purpose, State


class Sweep:
    """Rows are admitted in order, so the budget buys the same ones with any number of workers."""

    def __init__(self, sender: Sender, freshness: Freshness | None, generation: Generation) -> None:
        self._sender = sender
        self._freshness = freshness
        self._generation = generation
        self._queue = deque(generation.pending)
        self._flights: dict[Future[list[Result]], tuple[Ticket, list[int]]] = {}

    def run(self) -> None:
        while self._queue:
            if self._sender.triage.rejects_too_many:
                self._halt_if_all_are_rejected()
            self._sender.persist(self._round)

    def _round(self, streak: Sequence[Failure]) -> None:
        """Keep the workers busy until something fails, and then raise that.

        After a failure, and until a paid server has answered once, a round is a single request.
        """
        sender, triage, flights = self._sender, self._sender.triage, self._flights
        next_up = self._generation.first + self._queue[0]
        if triage.witness is not None and triage.needs_witness(next_up, streak):
            with suppress(Rejected):  # which also shows that the server is up
                sender.ask_once(triage.witness)
            triage.vouch()
            return
        wary = bool(streak) or (sender.is_paid and not triage.has_answers)
        failures: list[Failure] = []
        boarding = True
        while flights or (boarding and self._queue):
            obstacle = None
            if boarding and self._queue and len(flights) < (1 if wary else sender.pool.size):
                obstacle = sender.brake.halt() or self._launch(wary)
                if obstacle and not flights:
                    sender.patience.endure(obstacle)
                if not (obstacle and flights):
                    continue
            for future in sender.patience.arrivals(flights, obstacle):
                failures += self._land(future)
                boarding = not (wary or failures or triage.rejects_too_many)
        if failures:
            worst = max(failures, key=lambda one: (isinstance(one, Refused), one.retry_after or 0))
            # With no budget left for another try, there is nothing to pause for.
            raise worst if isinstance(worst, Refused) else sender.till.halt() or worst

    def _launch(self, wary: bool) -> Wait | Halt | None:
        """Answer or send the head of the queue, or say what stands in the way."""
        sender, queue, candidates = self._sender, self._queue, self._generation.brood.candidates
        if known := sender.till.recall(candidates[queue[0]]):
            return self._reuse(known)
        share = 1 if wary else ceil(len(queue) / (sender.pool.size - len(self._flights)))
        count = share if sender.evaluator.batched else min(share, sender.job_size)
        evaluation = self._generation.first + queue[0]
        ticket = sender.till.admit(Purpose.EVALUATE, count, evaluation, candidates[queue[0]])
        if not isinstance(ticket, Ticket):
            return ticket
        rows = [queue.popleft() for _ in range(ticket.count)]
        width = len(sender.journal.names)
        future = sender.start(evaluate_some, sender.evaluator, candidates[rows], width)
        self._flights[future] = ticket, rows
        return None

    def _reuse(self, known: Answer) -> Wait | None:
        sender, journal = self._sender, self._sender.journal
        if self._freshness and self._freshness.doubts(known):
            if self._flights:
                return Wait("the check of earlier answers goes alone", inf)
            sender.watcher.notice(self._freshness.check(known, sender.ask))
        elif known.errors is None:
            journal.settle(self._generation, [self._queue.popleft()], State.FAILED)
        else:
            rows = [self._queue.popleft()]
            journal.standing.reused += 1
            journal.settle(self._generation, rows, State.REUSED, known.errors)
            sender.watcher.answered(self._generation, rows)
        return None

    def _land(self, future: Future[list[Result]]) -> list[Failure]:
        """Record a job's results, and return the failures that call for another try."""
        sender, (ticket, rows) = self._sender, self._flights.pop(future)
        try:
            results = future.result()
        except Failure as failure:
            results = [failure]
        sender.till.close(ticket)
        unreached = rows[len(results) :]
        self._queue.extendleft(reversed(unreached))
        sender.job_size = max(2 * len(results), 0 if unreached else sender.job_size)
        answers, failures = {}, []
        with sender.till.recording():
            for row, result in zip(rows, results, strict=False):
                if not isinstance(result, Failure):
                    answers[row] = result
                elif self._requeue(ticket, row, result):
                    failures.append(result)
            if answers:
                self._keep(ticket, list(answers), np.array(list(answers.values())))
        if answers:
            sender.watcher.answered(self._generation, list(answers))
        return failures

    def _keep(self, ticket: Ticket, rows: list[int], errors: Floats) -> None:
        sender, generation = self._sender, self._generation
        sender.till.answered(ticket, len(rows), errors[0])
        sender.journal.settle(generation, rows, State.ANSWERED, errors)
        sender.triage.answered(generation.first + row for row in rows)
        sender.triage.witness = generation.brood.candidates[rows[-1]]

    def _requeue(self, ticket: Ticket, row: int, failure: Failure) -> bool:
        """Record a failure, and say whether its row is to be tried again."""
        sender, evaluation = self._sender, self._generation.first + row
        if sender.brake.interrupted and not sender.is_paid:
            self._queue.appendleft(row)  # Ctrl-C may have reached the user's command too
            return False
        sender.record_failure(ticket, evaluation, failure)
        match sender.triage.failed(evaluation, failure):
            case Verdict.AGAIN:
                self._queue.appendleft(row)
            case Verdict.LATER:
                self._queue.append(row)
            case Verdict.GIVE_UP:
                sender.journal.settle(self._generation, [row], State.FAILED)
                return False
        return True

    def _halt_if_all_are_rejected(self) -> None:
        triage = self._sender.triage
        count, triage.rejections = triage.rejections, 0
        if triage.witness is not None:
            try:
                self._sender.ask(triage.witness)
            except Rejected as rejection:
                reason = f"{count + 1} candidates in a row failed. The last: {rejection}"
                raise Halt(Stop.FAILING, reason) from None
