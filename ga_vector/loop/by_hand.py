"""A run whose scores a person fetches. Each `ask` and each `tell` is one commit to its journal.

A trial that was handed out has a request, which stays open until its score is told.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ga_vector.assembly.searches import build_search, read_hints
from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.core.wording import counted, some_of
from ga_vector.evaluators.manual import ManualSettings
from ga_vector.loop.announcer import record_best
from ga_vector.loop.proposals import hand_out
from ga_vector.loop.target import at_target
from ga_vector.search import recommend
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.journal import Journal, stored_settings
from ga_vector.store.records import Fate, Purpose


def standing(journal: Journal, settings: Settings) -> Stop:
    """Where a manual run stands, as far as that needs no search."""
    if at_target(journal.trials, Scrutiny.NONE, settings.target):
        return Stop.TARGET
    is_spent = settings.budget is not None and journal.totals.queries >= settings.budget
    return Stop.BUDGET if is_spent and not journal.requests(in_flight=True) else Stop.WAITING


class ManualRun:
    def __init__(self, journal: Journal) -> None:
        self.settings = load(Settings, stored=journal.fact("settings")).settings.loaded()
        self.trials = journal.load(self.settings.objective.build(journal.names))
        self.totals = journal.totals
        self.notices: list[str] = []
        """What the search had to say while it proposed."""
        self._journal = journal

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator["ManualRun"]:
        """Once other processes are done with it."""
        section = load(Settings, stored=stored_settings(folder)).settings.evaluator
        if not isinstance(section, ManualSettings):
            raise InputError(
                f"{folder} gets its answers from its {section.kind} evaluator. ask and tell are "
                "for a run with evaluator: {kind: manual}."
            )
        with Journal.resume(folder, patient=True) as journal:
            yield cls(journal)

    @property
    def pending(self) -> list[int]:
        """The trials that were handed out, and have no score yet."""
        return list(self._requests(in_flight=True))

    def ask(self, count: int) -> tuple[list[int], Stop | None]:
        """New trials, and the reason if they are fewer than `count`."""
        journal, history = self._journal, self._journal.fact("history")
        if history and not journal.hints:  # the run was cut off while it was being set up
            hints, note = read_hints(self.settings, Path(history), journal.names)
            journal.keep_hints(hints)
            self.notices.append(note)
        search = build_search(self.settings, self.trials, journal.hints)
        out, known = set(self.pending), len(self.trials.batches)
        ids, stop = hand_out(
            search, self.settings, count, told=self.totals.queries, out=out, add=journal.add
        )
        self.notices += [text for batch in self.trials.batches[known:] for text in batch.notices]
        for id in ids:
            journal.open_request(Purpose.EVALUATE, id, time.time())
        if count:
            self._save(None if ids or out else stop)
        return ids, stop

    def tell(self, id: int, values: Sequence[float] | None, *, correct: bool = False) -> bool:
        """Record a trial's scores, or with None its failure. False if just that was told before."""
        journal, trials, errors = self._journal, self.trials, self._checked(values)
        if (request := self._requests().get(id)) is None:
            pending = some_of([str(each) for each in self.pending]) or "none"
            raise InputError(f"ask has given no trial {id}. Those that are pending: {pending}.")
        state, note = State.FAILED if errors is None else State.ANSWERED, None
        if trials[id].state is State.PENDING:
            self.totals.queries += 1
            journal.settle([id], state, errors)
        else:
            before = trials.errors[id] if trials.answered(id) else None
            if in_words(before) == in_words(errors):
                return False
            if not correct:
                raise InputError(
                    f"Trial {id} was already told: {in_words(before)}. If that was a mistake, "
                    "add --correct."
                )
            self.totals.failed -= before is None
            journal.correct(id, state, errors)
            self.trials, note = journal.trials, f"corrected from: {in_words(before)}"
        self.totals.failed += errors is None
        journal.close_request(request, Fate.REJECTED if errors is None else Fate.ANSWERED, note)
        self._save()
        return True

    def _checked(self, values: Sequence[float] | None) -> Floats | None:
        if values is None:
            return None
        names, errors = self.trials.objective.names, np.array([each + 0.0 for each in values])
        if len(errors) != len(names):
            raise InputError(
                f"tell needs {counted(len(names), 'number')} ({some_of(names)}), and got "
                f"{len(errors):,}. For a trial that has no score, give --failed."
            )
        if not np.isfinite(errors).all():
            raise InputError("A score must be finite. For a trial that has none, give --failed.")
        self.settings.objective.check_signs(names, errors[None])
        return errors

    def _requests(self, *, in_flight: bool = False) -> dict[int, int]:
        requests = self._journal.requests(in_flight=in_flight)
        return {each.trial: each.id for each in requests if each.trial is not None}

    def _save(self, stop: Stop | None = None) -> None:
        journal = self._journal
        record_best(journal, recommend.best(self.trials))
        self.totals.budget = self.settings.budget
        self.totals.stop = stop or standing(journal, self.settings)
        journal.commit()


def in_words(errors: Floats | None) -> str:
    """Every digit of a trial's scores."""
    return "failed" if errors is None else " ".join(map(repr, errors.tolist()))
