"""The gate: from a recorded brood to its recorded answers."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ga_vector.evaluators.base import Evaluator
from ga_vector.facts import Genes
from ga_vector.gate.brake import Brake, Halt
from ga_vector.gate.freshness import Freshness
from ga_vector.gate.sender import Reply, Sender
from ga_vector.gate.sweep import Sweep
from ga_vector.gate.till import PaidTill, Till
from ga_vector.gate.watcher import Watcher
from ga_vector.pool import Pool
from ga_vector.store.database import StoreError
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Ledger
from ga_vector.store.records import Generation, Purpose


class Gate:
    """It spends up to `journal.standing.budget`. Where it can go no further, it raises `Halt`."""

    def __init__(self, sender: Sender, freshness: Freshness | None) -> None:
        self._till = sender.till
        self._sender = sender
        self._freshness = freshness

    @classmethod
    @contextmanager
    def open(
        cls,
        journal: Journal,
        evaluator: Evaluator,
        ledger_path: Path,
        *,
        pool: Pool | None = None,
        brake: Brake | None = None,
        watcher: Watcher | None = None,
        wait: bool = False,
    ) -> Iterator["Gate"]:
        """With `wait`, a spent quota is sat out. An unpaid evaluator never opens the ledger."""
        pool, brake, watcher = pool or Pool.of_threads(1), brake or Brake(), watcher or Watcher()
        with ExitStack() as stack:
            till, freshness = Till(journal), None
            if tariff := evaluator.tariff:
                ledger = stack.enter_context(Ledger.open(ledger_path, tariff))
                till = PaidTill(journal, ledger, tariff, watcher)
                freshness = Freshness(journal, ledger, tariff.noise)
            yield cls(Sender(till, evaluator, pool, brake, watcher, wait), freshness)

    def evaluate(self, generation: Generation) -> None:
        """Settle every pending row. One that fails for good keeps its row of NaN."""
        with self._saving():
            Sweep(self._sender, self._freshness, generation).run()

    def errand(self, purpose: Purpose, request: Callable[[], Reply]) -> Reply:
        """A paid request that is no evaluation, counted and retried like one. May be `Rejected`."""
        with self._saving():
            return self._sender.persist(lambda streak: self._sender.send(purpose, request))

    def halt(self) -> Halt | None:
        """The reason to propose nothing more, if the budget is spent."""
        return self._till.halt()

    def recover(self, newest: Generation | None) -> None:
        """Settle the requests that were in flight when the run last ended."""
        self._till.recover(newest)

    def trust(self, witness: Genes) -> None:
        """Name a candidate that should be answerable, to try if nothing else is being answered."""
        self._sender.triage.witness = witness

    @contextmanager
    def _saving(self) -> Iterator[None]:
        journal = self._till.journal
        try:
            yield
        except StoreError:
            raise
        except BaseException:
            journal.commit()
            raise
        journal.commit_if_due()
