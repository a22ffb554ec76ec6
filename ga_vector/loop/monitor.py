"""Following a run: for its observer, for `status`, and for its outcome."""

from array import array
from pathlib import Path

import numpy as np

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.batch import Batch, Findings
from ga_vector.core.progress import Callback, Observer, Outcome, Progress, Scored, Wait
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Failure, Refused
from ga_vector.gate.cancellation import Cancellation, Halt
from ga_vector.gate.listener import Listener
from ga_vector.loop.announcer import as_answered, record_best
from ga_vector.results.picks import compare
from ga_vector.search import recommend
from ga_vector.search.search import Search
from ga_vector.settings.objective import FEWEST_RESIDUALS
from ga_vector.settings.run import Settings
from ga_vector.store.folders import writing_in
from ga_vector.store.journal import Journal
from ga_vector.views.advice import outlook

FAILURES_QUOTED = 3


class Monitor(Listener):
    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        observer: Observer,
        is_paid: bool,
        cancellation: Cancellation,
        callback: Callback | None,
    ) -> None:
        self._settings = settings
        self._naming = settings.space.naming()
        self._journal = journal
        self._trials = journal.trials
        self._observer = observer
        self._is_paid = is_paid
        self._cancellation = cancellation
        self._callback = callback
        self._is_wary = settings.evaluator.scrutiny is Scrutiny.FULL
        self._search: Search | None = None
        self._activity = "starting"
        self._wait: Wait | None = None
        self._best: Scored | None = None
        self._recorded: tuple[int | None, Findings | None] = None, None
        self._trend = array("d")
        self._quota_left: int | None = None
        self._failures = 0
        self._last_failure: Failure | None = None

    def follow(self, search: Search) -> None:
        self._search = search
        least = np.minimum.accumulate(self._trials.costs[self._trials.order])
        self._trend.frombytes((self._trials.objective.sign * least[least < np.inf]).tobytes())
        self.recorded()
        if self._trials.objective.names:
            self._observer.aim(self._trials.objective)

    def named(self, names: tuple[str, ...]) -> None:
        journal, stored = self._journal, self._journal.fact("settings")
        self._trials.rescore(self._settings.objective.build(names, is_new=True))
        journal.keep_fact("names", names)
        journal.keep_fact(
            "settings", stored | {"evaluator": stored["evaluator"] | {"errors": names}}
        )
        self._observer.aim(self._trials.objective)

    def begin(self, batch: Batch) -> None:
        self._activity = batch.activity
        for text in batch.notices:
            self.notice(text)
        self._show()

    def recorded(self) -> None:
        trials = self._trials
        id = recommend.best(trials, wary=self._is_wary)
        # Few answers change the best, and this is called for each.
        if id != self._recorded[0] or trials.findings is not self._recorded[1]:
            self._recorded = id, trials.findings
            best = record_best(self._journal, id)
            self._best = best and self._naming.named(best)

    def answered(self, count: int) -> None:
        trials, names = self._trials, self._trials.objective.names
        if len(names) >= FEWEST_RESIDUALS:
            self._settings.objective.check_signs(names, trials.errors[trials.order[-count:]])
        if self._best:
            self._trend.extend([self._best.fitness] * count)
        self._show()
        if self._callback and self._best:
            for id in trials.order[-count:].tolist():
                answer = self._naming.named(as_answered(trials, id))
                if _wants_to_stop(self._callback, answer, self._best):
                    self._cancellation.requested = Halt(Stop.CALLBACK, "It can be resumed.")

    def failed(self, failure: Failure) -> None:
        self._failures, self._last_failure = self._failures + 1, failure
        if self._failures <= FAILURES_QUOTED and not isinstance(failure, Refused):
            last = self._failures == FAILURES_QUOTED
            self.notice(f"No answer: {failure}" + last * " (further failures are only counted)")
        self._show()

    def quota(self, left: int | None) -> None:
        self._quota_left = left

    def idle(self, wait: Wait | None) -> None:
        if wait != self._wait:
            self._wait = wait
            self._show()

    def notice(self, text: str) -> None:
        self._observer.notice(text)

    def close(self, halt: Halt) -> Outcome:
        """Record why the run stopped, and write out its best."""
        journal, trials, totals = self._journal, self._trials, self._journal.totals
        self.recorded()
        if self._best is None and self._failures and halt.stop in (Stop.BUDGET, Stop.EXHAUSTED):
            halt = Halt(Stop.FAILING, f"{halt} Nothing was answered: {self._last_failure}")
        totals.stop = halt.stop
        journal.commit()
        self._wait = None
        self._show()
        best, start = recommend.best(trials, wary=self._is_wary), self._start()
        doubted = recommend.too_good(trials) if self._is_wary else None
        return Outcome(
            folder=journal.folder,
            is_mock=self._settings.evaluator.is_mock,
            is_paid=self._is_paid,
            stop=halt.stop,
            reason=str(halt),
            best=self._best,
            start=self._scored(start),
            objective=trials.objective,
            confirmed=best is None or recommend.is_confirmed(trials, best, wary=self._is_wary),
            doubted=self._scored(doubted),
            queries=totals.queries,
            failed=totals.failed,
            reused=totals.reused,
            budget=totals.budget,
            quota_left=self._quota_left,
            frees_at=halt.until,
            files=self._write_files(journal.folder),
            picks=compare(self._settings, trials, wary=self._is_wary),
            outlook=outlook(trials),
        )

    def _scored(self, id: int | None) -> Scored | None:
        return None if id is None else self._naming.named(recommend.scored(self._trials, id))

    def _start(self) -> int | None:
        search = self._search
        return recommend.best_among(self._trials, search.genetic.space.starts) if search else None

    def _write_files(self, folder: Path) -> list[Path]:
        files = self._settings.space.files(self._best.candidate) if self._best else {}
        with writing_in(folder):
            for name, text in files.items():
                (folder / name).write_text(text, encoding="utf-8")
        return [folder / name for name in files]

    def _show(self) -> None:
        journal = self._journal
        self._observer.update(
            Progress(
                folder=journal.folder,
                is_mock=self._settings.evaluator.is_mock,
                is_paid=self._is_paid,
                activity=self._activity,
                generation=len(self._trials.generations),
                queries=journal.totals.queries,
                budget=journal.totals.budget,
                quota_left=self._quota_left,
                best=self._best,
                trend=self._trend,
                wait=self._wait,
            )
        )


def _wants_to_stop(callback: Callback, answer: Scored, best: Scored) -> bool:
    try:
        result = callback(answer, best)
    except StopIteration:
        return True
    # Not any true value: a callback that ends in `file.write(...)` returns a count.
    return result is True or result is np.True_
