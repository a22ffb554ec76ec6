"""Keeping score of a run, for its observer, for `status`, and for its outcome."""

from array import array
from math import inf
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.facts import Hints
from ga_vector.core.progress import Observer, Outcome, Progress, Scored, Wait
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Failure, Refused
from ga_vector.gate.cancellation import Halt
from ga_vector.gate.listener import Listener
from ga_vector.search.genetic import Search
from ga_vector.settings.run import Settings
from ga_vector.store.folders import writing_in
from ga_vector.store.journal import Journal
from ga_vector.store.records import Generation

FAILURES_QUOTED = 3


class Monitor(Listener):
    def __init__(
        self, settings: Settings, journal: Journal, observer: Observer, is_paid: bool
    ) -> None:
        self._settings = settings
        self._journal = journal
        self._observer = observer
        self._is_paid = is_paid
        self._search: Search | None = None
        self._activity = "starting"
        self._generation = 0
        self._wait: Wait | None = None
        self._best: Scored | None = None
        self._least_cost = inf
        self._trend = array("d")
        self._quota_left: int | None = None
        self._failures = 0
        self._last_failure: Failure | None = None
        self._history_rows = 0
        self._disagreeing: int | None = None

    def follow(self, search: Search, hints: Hints | None, unfinished: Generation | None) -> None:
        """Take up a search that has been told its past."""
        self._search = search
        self._generation = search.archive.generations
        least = np.minimum.accumulate(search.archive.costs)
        self._trend.frombytes((search.archive.objective.sign * least[np.isfinite(least)]).tobytes())
        self.told()
        if unfinished:
            self.answered(unfinished, np.flatnonzero(np.isfinite(unfinished.errors[:, 0])).tolist())
        if hints is not None:
            self._history_rows = len(hints.candidates)
            rows = f"{self._history_rows:,} row{'s' * (self._history_rows != 1)}"
            self.notice(f"The history gives {rows}, as hints and not answers.")

    def begin(self, generation: Generation) -> None:
        self._activity = generation.brood.activity
        self._generation += 1
        if self._disagreeing is None:
            self._report_history(generation.brood.memory.get("disagreeing"))
        self._show()

    def answered(self, generation: Generation, rows: list[int]) -> None:
        if self._search and rows:
            candidates, errors = generation.brood.candidates[rows], generation.errors[rows]
            costs = self._search.archive.costs_of(errors, candidates)
            if costs[best := costs.argmin()] < self._least_cost:
                self._crown(candidates[best], errors[best], costs[best])
            if self._best:
                self._trend.extend([self._best.fitness] * len(rows))
        self._show()

    def told(self) -> None:
        """The archive has the last word, since a new measurement can rescore old answers."""
        archive = self._search.archive if self._search else None
        if archive and (best := archive.best) is not None:
            self._crown(archive.candidates[best], archive.errors[best], archive.costs[best])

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
        journal, archive = self._journal, self._search and self._search.archive
        if self._best is None and self._failures and halt.stop in (Stop.BUDGET, Stop.EXHAUSTED):
            halt = Halt(Stop.FAILING, f"{halt} Nothing was answered: {self._last_failure}")
        totals = journal.totals
        totals.stop = halt.stop
        journal.commit()
        if archive:
            self._report_history(archive.memory.get("disagreeing"))
        self._wait = None
        self._show()
        return Outcome(
            folder=journal.folder,
            is_mock=self._settings.evaluator.is_mock,
            is_paid=self._is_paid,
            stop=halt.stop,
            reason=str(halt),
            best=self._best,
            start=self._start(),
            maximise=self._settings.objective.goal == "maximise",
            queries=totals.queries,
            failed=totals.failed,
            reused=totals.reused,
            budget=totals.budget,
            quota_left=self._quota_left,
            frees_at=halt.until,
            files=self._write_files(journal.folder),
        )

    def _scored(self, candidate: Genes, errors: Floats, cost: float) -> Scored:
        named = dict(zip(self._journal.names, errors.tolist(), strict=True))
        maximise = self._settings.objective.goal == "maximise"
        return Scored(candidate.copy(), named, float(-cost if maximise else cost))

    def _crown(self, candidate: Genes, errors: Floats, cost: float) -> None:
        self._best, self._least_cost = self._scored(candidate, errors, cost), cost
        totals = self._journal.totals
        totals.errors, totals.fitness = dict(self._best.errors), self._best.fitness

    def _start(self) -> Scored | None:
        if not self._search or not len(archive := self._search.archive):
            return None
        starts = {start.tobytes() for start in self._search.space.starts}
        for number in archive.ranked(np.arange(min(len(archive), len(starts)))):
            if (candidate := archive.candidates[number]).tobytes() in starts:
                return self._scored(candidate, archive.errors[number], archive.costs[number])
        return None

    def _write_files(self, folder: Path) -> list[Path]:
        files = self._settings.space.files(self._best.candidate) if self._best else {}
        with writing_in(folder):
            for name, text in files.items():
                (folder / name).write_text(text, encoding="utf-8")
        return [folder / name for name in files]

    def _report_history(self, disagreeing: Floats | None) -> None:
        if disagreeing is not None and (count := int(disagreeing.item())) != self._disagreeing:
            self._disagreeing = count
            rows = f"{count:,} of {self._history_rows:,}"
            self.notice(f"Rows of the history that disagree with the rest: {rows}.")

    def _show(self) -> None:
        journal = self._journal
        self._observer.update(
            Progress(
                folder=journal.folder,
                is_mock=self._settings.evaluator.is_mock,
                is_paid=self._is_paid,
                activity=self._activity,
                generation=self._generation,
                queries=journal.totals.queries,
                budget=journal.totals.budget,
                quota_left=self._quota_left,
                best=self._best,
                trend=self._trend,
                wait=self._wait,
            )
        )
