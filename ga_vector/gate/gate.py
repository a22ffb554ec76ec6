"""The gate: from pending trials to their recorded answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from ga_vector.core.arrays import Genes, Indices
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.evaluators.base import Evaluator, Failure, Unusable
from ga_vector.gate.accounting import Accounting
from ga_vector.gate.cancellation import Cancellation, Halt
from ga_vector.gate.dispatcher import Dispatcher
from ga_vector.gate.listener import Listener
from ga_vector.gate.paid import PaidAccounting
from ga_vector.gate.sender import Reply, Sender
from ga_vector.gate.staleness import StalenessCheck
from ga_vector.runtime.pool import Pool
from ga_vector.store import merging
from ga_vector.store.database import StoreError
from ga_vector.store.folders import ledger_path
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Ledger
from ga_vector.store.records import Purpose


class Gate:
    """It spends up to `journal.totals.budget`. Where it can go no further, it raises `Halt`."""

    def __init__(self, sender: Sender, staleness: StalenessCheck | None) -> None:
        self._accounting = sender.accounting
        self._sender = sender
        self._staleness = staleness
        self._dispatcher = Dispatcher(sender, staleness)
        self.journal, self.listener = sender.journal, sender.listener
        self.outside_budget = self._accounting.outside_budget

    @classmethod
    @contextmanager
    def open(
        cls,
        journal: Journal,
        evaluator: Evaluator,
        *,
        pool: Pool | None = None,
        cancellation: Cancellation | None = None,
        listener: Listener | None = None,
        wait: bool = False,
    ) -> Iterator["Gate"]:
        """Over a loaded journal. With `wait`, a spent quota is sat out."""
        pool, listener = pool or Pool.of_threads(1), listener or Listener()
        with ExitStack() as stack:
            accounting, staleness = Accounting(journal), None
            if account := evaluator.account:
                is_mock = journal.fact("mock")
                path = ledger_path(journal.folder, is_mock)
                ledger = stack.enter_context(Ledger.open(path, account))
                merging.enrol(journal, ledger)
                merging.take_in_run(ledger, journal, merging.Taken())
                if not is_mock:
                    merging.take_in_neighbours(ledger, journal.folder)
                accounting = PaidAccounting(journal, ledger, listener)
                staleness = StalenessCheck(journal.fact("id"), ledger)
            cancellation = cancellation or Cancellation()
            yield cls(Sender(accounting, evaluator, pool, cancellation, listener, wait), staleness)

    @property
    def room(self) -> int:
        """How many more queries the budget allows."""
        return self._accounting.room

    @property
    def is_last(self) -> bool:
        """Whether the budget's last query is due. Answers that come free go before it."""
        return self.room == 1 and not self._dispatcher.is_reusing

    @property
    def has_rested(self) -> bool:
        """Whether the last `evaluate` sat out a quota, in which the server may have changed."""
        return self._sender.retry_policy.has_rested

    @property
    def idle_workers(self) -> int:
        return self._dispatcher.idle_workers

    @property
    def unsent(self) -> list[int]:
        """The pending trials that no worker has."""
        in_flight = self._dispatcher.in_flight
        return [id for id in self.journal.trials.pending if id not in in_flight]

    @property
    def is_busy(self) -> bool:
        """Whether any worker has a trial."""
        return bool(self._dispatcher.in_flight)

    def evaluate(
        self,
        ids: Sequence[int],
        *,
        reserve: int = 0,
        overlap: bool = False,
        until: Callable[[], object] | None = None,
    ) -> None:
        """Settle these trials, and those in flight.

        It leaves trials pending rather than spend the last `reserve` queries of the budget, or go
        on once it `has_rested`. With `overlap` it returns when all have left and a worker is idle.
        `until` is asked before each trial leaves, and ends the sending once it is true.
        """
        with self._saving():
            self._dispatcher.run(ids, reserve, overlap, until)

    def set_aside(self, ids: Indices, state: State) -> None:
        """Mark answers as wrong or stale, for this run and for all others."""
        with self._saving():
            self._accounting.set_aside(ids, state)
            if self._staleness and state is State.STALE:
                self._staleness.revoke()
            self.listener.recorded()

    def request(self, purpose: Purpose, send: Callable[[], Reply]) -> Reply:
        """A paid request that is no trial, counted and retried like one. May be `Rejected`."""

        def attempt(streak: Sequence[Failure]) -> Reply:
            try:
                return self._sender.send(purpose, send)
            except Unusable as failure:
                if purpose is Purpose.SUBMIT:
                    reason = f"It was sent once, and may have arrived: {failure}."
                    raise Halt(Stop.FAILING, reason) from None
                raise

        with self._saving():
            return self._sender.persist(attempt)

    def halt(self) -> Halt | None:
        """The reason to propose nothing more, if the budget is spent."""
        return self._accounting.halt()

    def set_control(self, control: Genes) -> None:
        """Name a candidate that should be answerable, to try if nothing else is being answered."""
        self._sender.failure_policy.control = control

    @contextmanager
    def _saving(self) -> Iterator[None]:
        journal = self.journal
        try:
            yield
        except StoreError:
            raise
        except BaseException:
            journal.commit()
            raise
        journal.commit_if_due()
