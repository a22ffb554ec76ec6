"""Everything that a run has proposed and been told, as arrays indexed by trial id."""

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.core.arrays import Arrays, Floats, Genes, GrowingArray, Indices, Mask
from ga_vector.core.batch import NO_PARENT, Batch, Findings, Origin
from ga_vector.core.objective import Objective


class State(IntEnum):
    """What became of a trial. The numbers are part of the journal's format."""

    PENDING = 0
    ANSWERED = 1
    REUSED = 2
    """Answered free, from the ledger."""
    FAILED = 3
    """Rejected, or given up after failing alone."""
    WRONG = 4
    """Set aside: later answers for the same candidate contradict it."""
    STALE = 5
    """Set aside: it dates from before the evaluator changed."""
    WITHDRAWN = 6
    """Never sent, since the settings or the evaluator changed first."""


# By state. Numpy is slow to compare an array with an enum's member.
_IS_ANSWERED = np.array([state in (State.ANSWERED, State.REUSED) for state in State])


@dataclass(frozen=True)
class Trial:
    id: int
    candidate: Genes
    errors: Floats
    """NaN if no answer came."""
    state: State
    origin: Origin
    parents: tuple[int, ...]
    predicted: Floats | None


class Trials:
    """Trials are numbered from 0 as they are proposed, and may settle in any order."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.batches: list[Batch] = []
        self.firsts: list[int] = []
        """The id of each batch's first trial."""
        self.generations: list[int] = []
        """The places in `batches` of those that are no checks."""
        self.repeats: dict[int, list[int]] = {}
        """The trials of each candidate that was asked again, under the first of them."""
        self.state: Arrays = {}
        """The strategy's."""
        self.findings = Findings()
        self.epoch = 0
        """The first trial under the present seed, objective and evaluator."""
        self.lowest: int | None = None
        """The trial with the least cost. What to report is for `search.recommend` to say."""
        self._originals: dict[int, int] = {}
        self._told: list[int] = []
        self._candidates, self._order = GrowingArray(), GrowingArray(0)
        self._errors = GrowingArray(np.nan, len(objective.names))
        self._costs, self._states = GrowingArray(np.inf), GrowingArray(State.PENDING.value)
        self._pending: set[int] = set()
        self._ids: dict[int, int] = {}
        self._indexed = 0
        self._keys: Callable[[Genes], Genes] = np.asarray

    def __len__(self) -> int:
        return len(self._states.rows)

    def __getstate__(self) -> dict[str, object]:
        """Without the index, as another process hashes differently."""
        return vars(self) | {"_ids": {}, "_indexed": 0}

    def __getitem__(self, id: int) -> Trial:
        place = bisect(self.firsts, id) - 1
        batch, row = self.batches[place], id - self.firsts[place]
        return Trial(
            int(id),
            self.candidates[id],
            self.errors[id],
            State(self.states[id]),
            batch.origins[row],
            tuple(parent for parent in batch.parents[row].tolist() if parent != NO_PARENT),
            None if batch.predicted is None else batch.predicted[row],
        )

    @property
    def candidates(self) -> Genes:
        """`(trials, genes)`."""
        return self._candidates.rows

    @property
    def errors(self) -> Floats:
        """`(trials, errors)`, as they came, even if set aside since; NaN where none came."""
        return self._errors.rows

    @property
    def costs(self) -> Floats:
        """Finite for one trial of each answered candidate: that with its median answer."""
        return self._costs.rows

    @property
    def states(self) -> Indices:
        return self._states.rows

    @property
    def order(self) -> Indices:
        """The settled trials, in the order in which they settled."""
        return self._order.rows

    @property
    def pending(self) -> list[int]:
        return sorted(self._pending)

    @property
    def proposed(self) -> Indices:
        """The trials that are no checks. A strategy that counts only these ignores any resume."""
        return np.delete(np.arange(len(self)), list(self._originals))

    @property
    def without_gain(self) -> int:
        """How many have been proposed in this epoch since the lowest, which counts too."""
        since = max(self.first_of(self.lowest) if self.lowest else 0, self.epoch)
        return len(self) - since - sum(id >= since for id in self._originals)

    @property
    def previous(self) -> Batch | None:
        """The newest generation."""
        return self.batches[self.generations[-1]] if self.generations else None

    @property
    def recent(self) -> Indices:
        """The trials that have settled since the newest generation was proposed, by id."""
        return np.sort(self.order[self._told[self.generations[-1]] if self.generations else 0 :])

    def answered(self, ids: ArrayLike) -> Mask:
        """Which of these have an answer that is not set aside."""
        answered: Mask = _IS_ANSWERED[self.states[np.asarray(ids, np.intp)]]
        return answered

    def first_of(self, id: int) -> int:
        """The first trial of this one's candidate."""
        return self._originals.get(id, int(id))

    def standing_for(self, id: int) -> int:
        """The trial whose answer counts for this one's candidate."""
        group = self.repeats.get(self.first_of(id), [id]) if self.repeats else [id]
        return group[int(self.costs[group].argmin())]

    def add(self, batch: Batch, told: int | None = None) -> Indices:
        """Take in a batch as pending trials. `told` is how many had settled when it was made."""
        first, count = len(self), len(batch)
        if batch.is_check:
            for id, original in enumerate(batch.parents[:, 0].tolist(), first):
                self.repeats.setdefault(original, [original]).append(id)
                self._originals[id] = original
        else:
            self.generations.append(len(self.batches))
        self.firsts.append(first)
        self._told.append(len(self.order) if told is None else told)
        self._pending.update(range(first, first + count))
        room = self.candidates.base
        self._candidates.extend(batch.candidates)
        if self.candidates.base is not room:
            self.batches[:] = map(self._sharing, self.batches, self.firsts)
        for array in self._errors, self._costs, self._states:
            array.grow(count)
        if batch.state is not None or batch.findings is not None:
            self.state = self.state if batch.state is None else batch.state
            earlier, self.findings = self.findings, batch.findings or self.findings
            if self.objective.shrinkage and earlier.curvatures is not self.findings.curvatures:
                self.rescore(self.objective)
        self.batches.append(self._sharing(batch, first))
        return np.arange(first, first + count)

    def settle(self, ids: ArrayLike, states: ArrayLike, errors: Floats | None = None) -> None:
        """Record what became of pending trials."""
        ids = np.asarray(ids, np.intp)
        self._pending.difference_update(ids.tolist())
        self._order.extend(ids)
        if errors is not None:
            self.errors[ids] = errors
        self._mark(ids, states, is_news=True)

    def set_aside(self, ids: ArrayLike, state: State) -> None:
        """Never use these answers again. After stale ones the search starts afresh."""
        self._mark(np.asarray(ids, np.intp), state)
        if state is State.STALE:
            self.state, self.epoch = {}, len(self)
            self.findings = Findings(curvatures=self.findings.curvatures)

    def rescore(self, objective: Objective) -> None:
        if len(objective.names) != len(self.objective.names):  # so nothing is answered yet
            self._errors = GrowingArray(np.nan, len(objective.names))
            self._errors.grow(len(self))
        self.objective = objective
        self._mark(np.arange(len(self)), self.states)

    def costs_of(self, errors: Floats, candidates: Genes) -> Floats:
        return self.objective.costs(errors, candidates, self.findings.curvatures)

    def ranked(self, ids: Indices | None = None) -> Indices:
        """Those of `ids` (default: all) that have a cost, best first."""
        ids = np.arange(len(self)) if ids is None else ids
        scored = ids[np.isfinite(self.costs[ids])]
        return scored[np.argsort(self.costs[scored], kind="stable")]

    def compare_by(self, keys: Callable[[Genes], Genes]) -> None:
        """From now on, candidates whose keys have the same bytes count as one."""
        self._keys, self._ids, self._indexed = keys, {}, 0

    def id_of(self, candidate: Genes) -> int | None:
        """A candidate's first trial, unless it is stale or was withdrawn."""
        return self._index().get(next(self._fingerprints(candidate[None])))

    def fresh(self, candidates: Genes) -> Indices:
        """The rows that have no such trial, each repeat counted once."""
        known, rows = self._index(), dict[int, int]()
        for row, fingerprint in enumerate(self._fingerprints(candidates)):
            if fingerprint not in known:
                rows.setdefault(fingerprint, row)
        return np.fromiter(rows.values(), np.intp, len(rows))

    def _sharing(self, batch: Batch, first: int) -> Batch:
        """A batch as it is kept. Its genes are a view, as a copy would double a run's memory."""
        candidates = self.candidates[first : first + len(batch)]
        return replace(batch, candidates=candidates, state=None, findings=None)

    def _mark(self, ids: Indices, states: ArrayLike, is_news: bool = False) -> None:
        """`is_news` says that they were pending, so that no other trial can become the lowest."""
        if not len(ids):
            return
        self.states[ids] = states
        costs = self.costs_of(self.errors[ids], self.candidates[ids])
        if not (answered := self.answered(ids)).all():
            costs[~answered] = np.inf
            if self.states[ids].max() >= State.STALE:
                self._ids, self._indexed = {}, 0
        self.costs[ids] = costs
        if self.repeats:
            listed = ids.tolist()
            for first in self.repeats.keys() & map(self._originals.get, listed, listed):
                self._keep_median(np.array(self.repeats[first]))
                is_news = False
        least = (costs if is_news else self.costs).min()
        if not is_news:
            self.lowest = int(self.costs.argmin()) if least < np.inf else None
        elif self.lowest is None or least <= self.costs[self.lowest]:
            ids = ids if self.lowest is None else np.append(ids, self.lowest)
            self.lowest = int(ids[self.costs[ids] == least].min()) if least < np.inf else None

    def _keep_median(self, group: Indices) -> None:
        """Of two answers that differ the worse counts, so that no one reply can make a best."""
        self.costs[group] = np.inf
        if len(group := group[self.answered(group)]):
            costs = self.costs_of(self.errors[group], self.candidates[group])
            median = np.sort(costs)[len(costs) // 2]
            self.costs[group[costs == median][0]] = median

    def _index(self) -> dict[int, int]:
        """Made on demand, since most readers of a run never look a candidate up."""
        ids = np.arange(self._indexed, len(self))
        ids, self._indexed = ids[self.states[ids] < State.STALE], len(self)
        for id, key in zip(ids.tolist(), self._fingerprints(self.candidates[ids]), strict=True):
            self._ids.setdefault(key, id)
        return self._ids

    def _fingerprints(self, candidates: Genes) -> Iterator[int]:
        """64 bits each, which two of a million candidates share in one run of thirty million."""
        return (
            (hash(key.tobytes()) for key in self._keys(candidates)) if len(candidates) else iter(())
        )
