"""What a run works with: its journal, its evaluator and the gate between them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ga_vector.assembly.spaces import outline_of
from ga_vector.core.progress import Callback, Observer
from ga_vector.evaluators.base import Evaluator
from ga_vector.evaluators.function import Function
from ga_vector.gate.cancellation import Cancellation
from ga_vector.gate.gate import Gate
from ga_vector.loop.monitor import Monitor
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.folders import remove_if_empty
from ga_vector.store.journal import Journal, stored_settings
from ga_vector.workers import open_pool


@dataclass(frozen=True)
class RunContext:
    settings: Settings
    earlier: Settings
    """The settings that the run had until now."""
    history: str | None
    """The path of the log that the run was started with."""
    journal: Journal
    evaluator: Evaluator
    gate: Gate
    cancellation: Cancellation
    monitor: Monitor
    overlaps: bool
    """Whether the search proposes as soon as a worker is idle, with other trials pending."""

    can_end_early: bool
    """Whether any answer may end the run, so that no worker is given several trials at once."""

    @property
    def batch_size(self) -> int:
        return self.gate.idle_workers if self.overlaps else self.settings.search.batch or 1


@contextmanager
def open_context(
    settings: Settings,
    folder: Path,
    resume: bool,
    history: Path | None,
    evaluator: Evaluator | None,
    observer: Observer,
    cancellation: Cancellation,
    wait: bool,
    callback: Callback | None = None,
) -> Iterator[RunContext]:
    with ExitStack() as stack:
        enter, is_mock = stack.enter_context, settings.evaluator.is_mock
        if resume:
            earlier = load(Settings, stored=stored_settings(folder)).settings
            settings = settings.following(earlier)
            journal = enter(Journal.resume(folder, patient=settings.evaluator.kind == "manual"))
        else:
            stack.callback(remove_if_empty, folder)
            settings = earlier = settings.loaded()
            stored = settings.model_dump(mode="json")
            names = evaluator.names if isinstance(evaluator, Function) else settings.evaluator.names
            log = history and str(history.absolute())
            journal = enter(Journal.create(folder, stored, names, mock=is_mock, history=log))
        journal.load(settings.objective.build(journal.names, is_new=not resume))
        journal.totals.budget, journal.totals.stop = settings.budget, None

        evaluator = evaluator or enter(settings.evaluator.open(outline_of(settings.space)))
        is_paid = evaluator.account is not None
        # A guide's candidate that waits in a queue misses what is learned meanwhile.
        prefetch = settings.search.guide == "none" or settings.search.batch is not None
        pool = enter(open_pool(settings.workers, is_paid, settings.seconds, prefetch))
        monitor = Monitor(settings, journal, observer, is_paid, cancellation, callback)
        gate = Gate.open(
            journal, evaluator, pool=pool, cancellation=cancellation, listener=monitor, wait=wait
        )
        overlaps = pool.size > 1 and not is_paid and settings.search.batch is None
        context = RunContext(
            settings,
            earlier,
            journal.fact("history"),
            journal,
            evaluator,
            enter(gate),
            cancellation,
            monitor,
            overlaps,
            settings.target is not None or callback is not None,
        )
        with cancellation.catching_signals():
            yield context
