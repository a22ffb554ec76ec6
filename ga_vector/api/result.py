"""A saved run, as arrays."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ga_vector.api.arguments import StrPath
from ga_vector.core.arrays import Floats, Genes, Indices, users_copy
from ga_vector.core.batch import NO_PARENT
from ga_vector.core.errors import InputError
from ga_vector.core.progress import Scored, Value
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State, Trials
from ga_vector.core.wording import some_of
from ga_vector.results.lineage import Lineage
from ga_vector.results.saved import SavedRun
from ga_vector.search import recommend
from ga_vector.settings.loading import load
from ga_vector.settings.objective import ObjectiveSettings

if TYPE_CHECKING:
    from ga_vector.search.guide.tradeoff import Front


def open_run(folder: StrPath) -> "Run":
    """A run as it stands now, finished or not. Nothing is sent and nothing is changed."""
    return Run(SavedRun.open(Path(folder)))


class Run:
    """Every array has a row for each evaluation, in the order in which they were proposed."""

    def __init__(self, saved: SavedRun) -> None:
        self.folder: Path = saved.folder
        self.names: tuple[str, ...] = saved.names
        """The names of the errors."""
        self.gene_names: tuple[str, ...] = saved.settings.space.names
        """Of a vector: its parameters, or else gene_0, gene_1, …"""
        self.aim: str = str(saved.trials.objective)
        """Such as "minimise loss + 0.1·size"."""
        self.stop: Stop | None = saved.stop
        """None while the run is alive, or if it was killed."""
        self.queries: int = saved.totals.queries
        """Charged against the budget, failures included."""
        self.confirmed: bool = saved.confirmed
        """False if a check went against the best, or nothing bears out a server's answer for it."""
        self._saved = saved
        self._trials = trials = saved.trials
        self.ids: Indices = np.flatnonzero(
            ~np.isin(trials.states, [State.PENDING, State.WITHDRAWN])
        )
        """Each row's trial id, as the export and the report give it. Unsent trials have no row."""

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        best = None if self._saved.best is None else self.best.fitness
        spent = f"{self.stop} after {self.queries:,} queries"
        return f"<Run {self.folder}: {spent} to {self.aim}, best {best}>"

    @property
    def best(self) -> Scored:
        """The best candidate that was really answered, with its errors and its fitness."""
        return self._saved.settings.space.naming().named(best_of(self._trials, self._saved.best))

    @cached_property
    def candidates(self) -> Genes:
        """`(evaluations, genes)`."""
        return users_copy(self._trials.candidates[self.ids])

    @cached_property
    def parameters(self) -> list[dict[str, Value]]:
        """Each candidate's values by their names."""
        return list(map(self._saved.settings.space.naming().values, self.candidates))

    @cached_property
    def errors(self) -> Floats:
        """`(evaluations, names)`; NaN where there is no answer, or it was set aside."""
        answered = self._trials.answered(self.ids)
        return np.where(answered[:, None], self._trials.errors[self.ids], np.nan)

    @cached_property
    def fitness(self) -> Floats:
        """`(evaluations,)`, by the run's present objective; NaN where `errors` is."""
        return self._lineage.fitness[self.ids]

    @cached_property
    def generations(self) -> Indices:
        """`(evaluations,)`, counted from 0."""
        return self._lineage.generations[self.ids]

    @cached_property
    def parents(self) -> Indices:
        """`(evaluations, 2)`: the parents' rows, or -1."""
        parents = [batch.parents for batch in self._trials.batches]
        ids = np.concatenate([np.empty((0, 2), np.intp), *parents])[self.ids]
        return np.where(ids == NO_PARENT, NO_PARENT, np.searchsorted(self.ids, ids))

    @cached_property
    def origins(self) -> list[str]:
        """Why each was proposed, such as `probe`, `model` or `offspring`."""
        return list(self._lineage.origins[self.ids].tolist())

    @cached_property
    def states(self) -> list[str]:
        """What became of each: `answered`, `reused`, `failed`, `wrong` or `stale`."""
        return [State(state).name.lower() for state in self._trials.states[self.ids].tolist()]

    @cached_property
    def _lineage(self) -> Lineage:
        return Lineage(self._saved)

    def predict_front(self) -> "Front | None":
        """The trade-off between two errors, as predicted; None unless the model is trusted."""
        from ga_vector.search.guide.tradeoff import predict_front

        return predict_front(self._saved.search) if len(self.names) == 2 else None

    def predict_best(self, **weights: float) -> tuple[Floats, dict[str, float]] | None:
        """The candidate and errors predicted for other weights; None unless the model is trusted.

        As in the settings, an error that is not named has weight 1.
        """
        from ga_vector.search.guide.tradeoff import predict

        if unknown := weights.keys() - set(self.names):
            raise InputError(f"{min(unknown)} is not one of the errors: {some_of(self.names)}.")
        chosen = load(ObjectiveSettings, values=weights).settings.build(self.names).weights
        if not (front := predict(self._saved.search, np.array([chosen]))):
            return None
        return front.candidates[0], dict(zip(self.names, front.errors[0].tolist(), strict=True))


def best_of(trials: Trials, id: int | None) -> Scored:
    if id is None:
        raise LookupError("No candidate has been answered yet, so there is no best.")
    return recommend.scored(trials, id)
