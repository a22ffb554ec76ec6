"""The gate: from a recorded brood to its recorded answers."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ga_vector.core.arrays import Genes
from ga_vector.evaluators.base import Evaluator
from ga_vector.gate.accounting import Accounting, PaidAccounting
from ga_vector.gate.cancellation import Cancellation, Halt
from ga_vector.gate.dispatcher import Dispatcher
from ga_vector.gate.listener import Listener
from ga_vector.gate.sender import Reply, Sender
from ga_vector.gate.staleness import StalenessCheck
from ga_vector.runtime.pool import Pool
from ga_vector.store.database import StoreError
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Ledger
from ga_vector.store.records import Generation, Purpose


class Gate:
    """It spends up to `journal.totals.budget`. Where it can go no further, it raises `Halt`."""

    def __init__(self, sender: Sender, staleness: StalenessCheck | None) -> None:
        self._accounting = sender.accounting
        self._sender = sender
        self._staleness = staleness

    @classmethod
    @contextmanager
    def open(
        cls,
        journal: Journal,
        evaluator: Evaluator,
        ledger_path: Path,
        *,
        pool: Pool | None = None,
        cancellation: Cancellation | None = None,
        listener: Listener | None = None,
        wait: bool = False,
    ) -> Iterator["Gate"]:
        """With `wait`, a spent quota is sat out. An unpaid evaluator never opens the ledger."""
        pool, cancellation, listener = (
            pool or Pool.of_threads(1),
            cancellation or Cancellation(),
            listener or Listener(),
        )
        with ExitStack() as stack:
            accounting, staleness = Accounting(journal), None
            if account := evaluator.account:
                ledger = stack.enter_context(Ledger.open(ledger_path, account))
                accounting = PaidAccounting(journal, ledger, account, listener)
                staleness = StalenessCheck(journal, ledger, account.noise)
            yield cls(Sender(accounting, evaluator, pool, cancellation, listener, wait), staleness)

    def evaluate(self, generation: Generation) -> None:
        """Settle every pending row. One that fails for good keeps its row of NaN."""
        with self._saving():
            Dispatcher(self._sender, self._staleness, generation).run()

    def request(self, purpose: Purpose, request: Callable[[], Reply]) -> Reply:
        """A paid request that is no evaluation, counted and retried like one. May be `Rejected`."""
        with self._saving():
            return self._sender.persist(lambda streak: self._sender.send(purpose, request))

    def halt(self) -> Halt | None:
        """The reason to propose nothing more, if the budget is spent."""
        return self._accounting.halt()

    def recover(self, newest: Generation | None) -> None:
        """Settle the requests that were in flight when the run last ended."""
        self._accounting.recover(newest)

    def trust(self, control: Genes) -> None:
        """Name a candidate that should be answerable, to try if nothing else is being answered."""
        self._sender.failure_policy.control = control

    @contextmanager
    def _saving(self) -> Iterator[None]:
        journal = self._accounting.journal
        try:
            yield
        except StoreError:
            raise
        except BaseException:
            journal.commit()
            raise
        journal.commit_if_due()
