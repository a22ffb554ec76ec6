"""A run's folder, read into arrays. Reading sends nothing, and works while the run is alive."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ga_vector.assembly.searches import build_search
from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Indices
from ga_vector.core.batch import Hints
from ga_vector.core.progress import Scored
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.search import recommend
from ga_vector.search.search import Search
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.journal import Journal
from ga_vector.store.records import Request, Totals


@dataclass(frozen=True)
class SavedRun:
    folder: Path
    settings: Settings
    trials: Trials
    """Scored by the run's present objective."""
    queries_at: Indices
    """`(trials,)`: the queries charged once this and every earlier trial had settled."""
    requests: Sequence[Request]
    hints: Hints | None
    totals: Totals

    @classmethod
    def open(cls, folder: Path | str) -> "SavedRun":
        folder = Path(folder)
        with Journal.read(folder) as journal:
            settings = load(Settings, stored=journal.fact("settings")).settings
            trials, queries_at = journal.read_trials(settings.objective.build(journal.names))
            queries_at = np.maximum.accumulate(queries_at)
            requests = journal.requests()
            return cls(
                folder, settings, trials, queries_at, requests, journal.hints, journal.totals
            )

    @property
    def names(self) -> tuple[str, ...]:
        return self.trials.objective.names

    @property
    def stop(self) -> Stop | None:
        """None while the run is alive, or if it was killed."""
        return self.totals.stop

    @cached_property
    def search(self) -> Search:
        """As a resume would build it, for its models' predictions."""
        return build_search(self.settings, self.trials, self.hints)

    @cached_property
    def leaders(self) -> Indices:
        """The trials to hand in, best first."""
        return recommend.leaders(self.trials, wary=self.is_wary)

    @property
    def best(self) -> int | None:
        return recommend.best(self.trials, wary=self.is_wary)

    @property
    def confirmed(self) -> bool:
        """False if a check went against the best, or nothing bears out a server's answer for it."""
        best = self.best
        return best is None or recommend.is_confirmed(self.trials, best, wary=self.is_wary)

    @property
    def doubted(self) -> int | None:
        """An answer that looks far better than the best, and is left out until it is checked."""
        return recommend.too_good(self.trials) if self.is_wary else None

    def scored(self, id: int) -> Scored:
        return self.settings.space.naming().named(recommend.scored(self.trials, id))

    @property
    def is_wary(self) -> bool:
        return self.settings.evaluator.scrutiny is Scrutiny.FULL
