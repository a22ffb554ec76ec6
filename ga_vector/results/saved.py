"""A run's folder, read into arrays. Reading sends nothing, and works while the run is alive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.facts import Brood, Hints
from ga_vector.core.stop import Stop
from ga_vector.search.archive import Archive
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.journal import Journal
from ga_vector.store.records import Totals


@dataclass(frozen=True)
class SavedRun:
    """Arrays are indexed by evaluation number. The newest brood may be partly unanswered."""

    folder: Path
    settings: Settings
    broods: Sequence[Brood]
    """Only the newest has its memory."""
    errors: Floats
    """`(evaluations, errors)`; a row of NaN where there is no answer."""
    states: Indices
    """`(evaluations,)` values of `store.records.State`."""
    queries_at: Indices
    """`(evaluations,)`: the queries charged once this and every earlier evaluation had settled."""
    hints: Hints | None
    totals: Totals
    """The totals of queries, failures and reuse."""

    @classmethod
    def open(cls, folder: Path | str) -> "SavedRun":
        folder = Path(folder)
        with Journal.read(folder) as journal:
            stored, past = journal.fact("settings"), journal.past()
            hints, totals = journal.hints, journal.totals
        settings = load(Settings, stored=stored).settings
        queries_at = np.maximum.accumulate(past.queries)
        return cls(
            folder, settings, past.broods, past.errors, past.states, queries_at, hints, totals
        )

    @property
    def names(self) -> tuple[str, ...]:
        return self.settings.evaluator.names

    @property
    def stop(self) -> Stop | None:
        """None while the run is alive, or if it was killed."""
        return self.totals.stop

    def generations(self) -> Iterator[tuple[Brood, Floats]]:
        """Each brood with its errors, as the search was told them."""
        first = 0
        for brood in self.broods:
            yield brood, self.errors[first : first + len(brood)]
            first += len(brood)

    @cached_property
    def archive(self) -> Archive:
        """Every evaluation, scored by the run's present objective."""
        archive = Archive(self.settings.objective.build(self.names))
        for brood, errors in self.generations():
            archive.add(brood, errors)
        return archive
