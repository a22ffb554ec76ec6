"""Tables for the leaderboards, and the models whose predictions are blended."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from benchmarks.queries.problems.kinds import Half
from benchmarks.queries.problems.losses import Rows
from ga_vector.core.arrays import Floats

ROWS = 3000


class Table(NamedTuple):
    """Models learn from the first rows, and the leaderboard scores the others."""

    train: Rows
    scored: Rows


@dataclass(frozen=True)
class Draw:
    """The data of one instance."""

    rng: Generator
    half: Half

    def correlated(self, rows: int, columns: int) -> Floats:
        shared = self.rng.normal(size=(rows, 3)) @ self.rng.normal(size=(3, columns)) / 2
        return standardised(shared + self.rng.normal(size=(rows, columns)))

    def numbers(self, columns: int = 12) -> Table:
        """A noisy target that is partly linear in the features."""
        features = self.correlated(2 * ROWS, columns)
        mixtures = standardised(features @ self.rng.normal(size=(columns, 4)))
        signal = mixtures[:, 0] + 0.5 * np.tanh(2 * mixtures[:, 1:]).sum(axis=1)
        targets = standardised(standardised(signal) + 0.5 * self.rng.standard_t(5, 2 * ROWS))
        return self._split(features, targets)

    def labels(self, columns: int = 12, share: float = 0.4) -> Table:
        table = self.numbers(columns)
        cut = np.quantile(table.train.targets, 1 - share)
        return relabelled(table, lambda targets: targets > cut)

    def real(self, name: str) -> Table:
        """One of scikit-learn's bundled tables."""
        from sklearn import datasets

        features, targets = getattr(datasets, f"load_{name}")(return_X_y=True)
        return self._split(standardised(features[:, features.std(axis=0) > 0]), targets)

    def predictions(self, table: Table, models: int) -> Floats:
        """`(models, scored rows)`: ridge regressions on random features of a few columns each."""
        return np.array([self._predict(table) for _ in range(models)])

    def _predict(self, table: Table) -> Floats:
        columns = table.train.features.shape[1]
        seen = self.rng.choice(columns, self.rng.integers(2, 2 + columns // 2), replace=False)
        mixing = self.rng.normal(0, len(seen) ** -0.5, (len(seen), self.rng.integers(4, 30)))
        offsets = self.rng.normal(0, 0.5, mixing.shape[1])
        train, scored = (np.tanh(rows.features[:, seen] @ mixing + offsets) for rows in table)
        mean, centre = table.train.targets.mean(axis=0), train.mean(axis=0)
        train, scored = train - centre, scored - centre
        gram = train.T @ train + np.eye(len(centre))
        return mean + scored @ np.linalg.solve(gram, train.T @ (table.train.targets - mean))

    def _split(self, features: Floats, targets: np.ndarray) -> Table:
        """The two halves of the benchmark never score the same row."""
        even, odd = (Rows(features[first::2].copy(), targets[first::2].copy()) for first in (0, 1))
        return Table(odd, even) if self.half is Half.TUNING else Table(even, odd)


def standardised(columns: Floats) -> Floats:
    return (columns - columns.mean(axis=0)) / columns.std(axis=0)


def relabelled(table: Table, change: Callable[[np.ndarray], np.ndarray]) -> Table:
    return Table(*(Rows(rows.features, change(rows.targets)) for rows in table))
