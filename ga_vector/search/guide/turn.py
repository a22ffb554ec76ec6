"""What the guide has to hand while it plans one generation."""

from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Indices
from ga_vector.core.trials import Trials
from ga_vector.search.genetic.breeding import Breeder
from ga_vector.search.guide.history import History
from ga_vector.search.guide.notes import Notes, Stage
from ga_vector.spaces.vector.space import VectorSpace

# More genes than one model can hold are tuned a block at a time.
MOST_GENES = 120
BLOCK_GENES = 30


@dataclass(frozen=True)
class Turn:
    breeder: Breeder
    space: VectorSpace
    notes: Notes
    history: History | None
    batch: int
    """The fewest vectors that a generation should ask for, where it can."""

    @property
    def trials(self) -> Trials:
        return self.breeder.trials

    @property
    def best(self) -> int:
        assert self.trials.lowest is not None, "the guide plans only once there is an answer"
        return self.trials.lowest

    @property
    def whole(self) -> bool:
        """Whether one descent moves every gene that can move."""
        return len(self.notes.genes) == np.count_nonzero(self.space.box.width)

    def start_descent(self, origin: int = -1) -> None:
        """From that evaluation, or else from the next one."""
        notes = self.notes
        notes.descents += 1
        notes.stage, notes.genes = Stage.SURVEY, block(self.space, notes.descents)
        notes.first, notes.origin, notes.record = len(self.trials), origin, self.best
        notes.level = 0.0


def block(space: VectorSpace, descents: int) -> Indices:
    """The genes that a descent moves."""
    movable = np.flatnonzero(space.box.width)
    if len(movable) <= MOST_GENES:
        return movable
    blocks = np.array_split(movable, len(movable) // BLOCK_GENES)
    return blocks[descents % len(blocks)]
