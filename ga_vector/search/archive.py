"""Everything that a run has proposed and been told, as arrays indexed by evaluation number."""

from hashlib import blake2b
from itertools import count

import numpy as np

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.core.facts import Brood, Memory
from ga_vector.search.objective import Objective


class Archive:
    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.generations = 0
        self.newest: Brood | None = None
        self.best: int | None = None
        """The number of the answered evaluation with the least cost."""
        self._candidates = _Rows()
        self._errors = _Rows()
        self._costs = _Rows()
        self._numbers: dict[bytes, int] = {}
        self._stiffness: Floats | None = None

    def __len__(self) -> int:
        return len(self._costs.filled)

    @property
    def candidates(self) -> Genes:
        """`(evaluations, genes)`."""
        return self._candidates.filled

    @property
    def errors(self) -> Floats:
        """`(evaluations, errors)`; a row of NaN where there is no answer."""
        return self._errors.filled

    @property
    def costs(self) -> Floats:
        """`(evaluations,)`; infinite where there is no answer."""
        return self._costs.filled

    @property
    def memory(self) -> Memory:
        return {} if self.newest is None else self.newest.memory

    @property
    def newest_numbers(self) -> Indices:
        return np.arange(len(self) - len(self.newest or ()), len(self))

    def add(self, brood: Brood, errors: Floats) -> None:
        self.newest = brood
        self.generations += 1
        self._numbers.update(zip(map(_fingerprint, brood.candidates), count(len(self))))
        self._candidates.extend(brood.candidates)
        self._errors.extend(errors)
        self._costs.extend(self.costs_of(errors, brood.candidates))
        self._consider(self.newest_numbers)
        if "stiffness" in brood.memory:
            self.stiffen(brood.memory["stiffness"])

    def stiffen(self, stiffness: Floats) -> None:
        """Take the measurement that the shrinkage term needs, and rescore every answer by it."""
        if self.objective.shrinkage and not np.array_equal(stiffness, self._stiffness):  # type: ignore[arg-type]
            self._stiffness = stiffness
            self.costs[:] = self.costs_of(self.errors, self.candidates)
            self._consider(np.arange(len(self)))

    def costs_of(self, errors: Floats, candidates: Genes) -> Floats:
        return self.objective.costs(errors, candidates, self._stiffness)

    def ranked(self, numbers: Indices | None = None) -> Indices:
        """Those of `numbers` (default: all) that were answered, best first."""
        if numbers is None:
            numbers = np.arange(len(self))
        answered = numbers[np.isfinite(self.costs[numbers])]
        return answered[np.argsort(self.costs[answered], kind="stable")]

    def number_of(self, candidate: Genes) -> int | None:
        return self._numbers.get(_fingerprint(candidate))

    def fresh(self, candidates: Genes) -> Indices:
        """The rows that were never proposed before, each repeat counted once."""
        rows: dict[bytes, int] = {}
        for row, fingerprint in enumerate(map(_fingerprint, candidates)):
            if fingerprint not in self._numbers:
                rows.setdefault(fingerprint, row)
        return np.fromiter(rows.values(), np.intp, len(rows))

    def _consider(self, numbers: Indices) -> None:
        contenders = self.ranked(numbers if self.best is None else np.append(self.best, numbers))
        if len(contenders):
            self.best = int(contenders[0])


def _fingerprint(candidate: Genes) -> bytes:
    return blake2b(candidate.tobytes(), digest_size=16).digest()


class _Rows:
    """An array that grows by doubling, so that adding a row takes constant time."""

    def __init__(self) -> None:
        self._room: Genes = np.empty(0)
        self.filled = self._room

    def extend(self, rows: Genes) -> None:
        start, end = len(self.filled), len(self.filled) + len(rows)
        if end > len(self._room):
            self._room = np.empty((2 * end, *rows.shape[1:]), rows.dtype)
            if start:
                self._room[:start] = self.filled
        self._room[start:end] = rows
        self.filled = self._room[:end]
