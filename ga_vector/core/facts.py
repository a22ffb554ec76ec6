"""What the search, the gate and the store say to each other. A run is rebuilt from these alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from ga_vector.core.arrays import Floats, Genes, Indices

Memory = Mapping[str, Floats]
"""A guide's measurements, as named arrays. A guide that misses a name measures it again."""

NO_PARENT = -1


class Origin(StrEnum):
    """Why a candidate was proposed."""

    START = "start"
    SEED = "seed"
    PROBE = "probe"
    MODEL = "model"
    OFFSPRING = "offspring"
    RANDOM = "random"
    SCRIPT = "script"


@dataclass(frozen=True)
class Brood:
    """The candidates of one generation, none of which the run has proposed before.

    Evaluations are numbered from 0 in the order of their broods; `population` and `parents`
    hold such numbers.
    """

    activity: str
    """What the search is doing, in words for the user."""
    candidates: Genes
    """`(count, genes)`."""
    origins: Sequence[Origin]
    parents: Indices
    """`(count, 2)`, padded with `NO_PARENT`."""
    crossed: Genes | None = None
    """`(count, genes)`: the children after crossover and before mutation, where they were bred."""
    predicted: Floats | None = None
    """`(count, errors)`: what the guide expected, before it saw the answers."""
    population: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """The survivors of all earlier generations, best first."""
    memory: Memory = field(default_factory=dict)
    """Only the newest brood's memory is ever read, so a store need keep no other."""

    @classmethod
    def of(
        cls, activity: str, candidates: Genes, origin: Origin, parent: int = NO_PARENT
    ) -> "Brood":
        """Candidates that were not bred: they have one origin and at most one parent."""
        parents = np.tile(np.array([parent, NO_PARENT], np.intp), (len(candidates), 1))
        return cls(activity, candidates, [origin] * len(candidates), parents)

    def only(self, rows: Indices) -> "Brood":
        return replace(
            self,
            candidates=self.candidates[rows],
            origins=[self.origins[row] for row in rows],
            parents=self.parents[rows],
            crossed=None if self.crossed is None else self.crossed[rows],
            predicted=None if self.predicted is None else self.predicted[rows],
        )

    def __len__(self) -> int:
        return len(self.candidates)


@dataclass(frozen=True)
class Hints:
    """Rows of a user's old log. They may be rounded or wrong, so they are never answers."""

    candidates: Floats
    """`(rows, genes)`."""
    errors: Floats
    """`(rows, errors)`."""
