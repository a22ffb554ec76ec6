"""What a strategy proposes. A run is rebuilt from its batches and their answers alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from ga_vector.core.arrays import Arrays, Floats, Genes, Indices, Stored, empty

NO_PARENT = -1


class Origin(StrEnum):
    """Why a candidate was proposed."""

    START = "start"
    SEED = "seed"
    PROBE = "probe"
    MODEL = "model"
    OFFSPRING = "offspring"
    RANDOM = "random"
    GENERALISING = "generalising"
    """Expected to do better than the best on unseen data."""
    SCRIPT = "script"
    GIVEN = "given"
    """Told with its answer, and never proposed."""
    CHECK = "check"
    """Asked again, to bear its answer out."""
    SUSPECT = "suspect"
    """Asked again, as its answer is at odds with the others."""
    CONTROL = "control"
    """Asked again after another proved wrong, to tell a glitch from a changed evaluator."""


REPEATS = frozenset({Origin.CHECK, Origin.SUSPECT, Origin.CONTROL})
"""The parent of such a trial is the first trial of the same candidate."""


@dataclass(frozen=True)
class Findings(Stored):
    """What a strategy has measured for others to use. Its own state is read by no one else."""

    scales: Floats = empty()
    """For each gene, the step that changes the cost by about its own size; NaN if not measured."""
    curvatures: Floats = empty()
    """For each gene, the cost's curvature, by which the objective's shrinkage weighs it."""
    favourite: int = -1
    """Under noise, the trial that a model of all the answers holds best."""
    estimate: Floats = empty()
    """That trial's errors, by the model."""
    standard_error: float = 0.0
    """The standard error of the cost of that estimate."""
    expected_gain: float = np.nan
    """How much lower than the best the model expects that the cost can go."""
    promised_ratio: float = np.nan
    """The generalising trials' expected error on unseen data, over the best's."""
    promised_weights: Floats = empty()
    """The objective's weights when the newest of those trials were chosen."""


@dataclass(frozen=True)
class Batch:
    """The candidates of one generation. `parents` and `population` hold the ids of trials."""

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
    """`(count, errors)`: what a model expected, before it saw the answers."""
    population: Indices = empty(np.intp)
    """The survivors of all earlier generations, best first."""
    state: Arrays | None = None
    """The strategy's state for its next proposal. None leaves it as it was."""
    findings: Findings | None = None
    """None leaves them as they were."""
    notices: Sequence[str] = field(default_factory=tuple)
    """Sentences for the user, shown once and not stored."""

    @classmethod
    def of(
        cls, activity: str, candidates: Genes, origin: Origin, parent: int = NO_PARENT
    ) -> "Batch":
        """Candidates that were not bred: they have one origin and at most one parent."""
        parents = np.tile(np.array([parent, NO_PARENT], np.intp), (len(candidates), 1))
        return cls(activity, candidates, [origin] * len(candidates), parents)

    @classmethod
    def joined(cls, batches: Sequence["Batch"]) -> "Batch":
        """Their candidates in one batch. One that was not bred stands for itself in `crossed`."""
        crossed = [each.candidates if each.crossed is None else each.crossed for each in batches]
        return cls(
            batches[0].activity,
            np.concatenate([each.candidates for each in batches]),
            [origin for each in batches for origin in each.origins],
            np.concatenate([each.parents for each in batches]),
            np.concatenate(crossed),
        )

    @property
    def is_check(self) -> bool:
        """A check goes in a batch of its own, and is no generation of the search."""
        return self.origins[0] in REPEATS

    def only(self, rows: Indices) -> "Batch":
        origins = [self.origins[row] for row in rows]
        is_bred = Origin.OFFSPRING in origins
        return replace(
            self,
            candidates=self.candidates[rows],
            origins=origins,
            parents=self.parents[rows],
            crossed=self.crossed[rows] if is_bred and self.crossed is not None else None,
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
