"""What the guide carries from one generation to the next."""

from dataclasses import dataclass, field, fields
from enum import IntEnum

import numpy as np

from ga_vector.core.arrays import Arrays as Memory
from ga_vector.core.arrays import Floats, Indices

# Raise this when a note changes its meaning. A run with other notes keeps every answer, and
# measures again around its best.
EDITION = 1


class Stage(IntEnum):
    SURVEY = 0
    DESCENT = 1
    BREEDING = 2


class Shape(IntEnum):
    """How far the answers follow one quadratic."""

    UNKNOWN = 0
    EXACT = 1
    """Everywhere, within their noise."""
    BOWL = 2
    """Roughly: they grow like one, as most losses of a linear model do."""
    IRREGULAR = 3
    """Only close by: they level off, curve down or fail."""


def _floats() -> Floats:
    return np.empty(0)


def _indices() -> Indices:
    return np.empty(0, np.intp)


@dataclass
class Notes:
    """A run is a series of descents. Each starts with a survey, and the GA breeds after it."""

    scales: Floats
    """For every gene, the step that would change the cost by about its own size."""
    stiffness: Floats
    """For every gene, the cost's curvature at the first survey."""
    aim: Floats
    """The objective's settings, to notice a change on resume."""
    edition: int = EDITION
    shape: int = Shape.UNKNOWN
    power: int = 1
    """The errors are modelled to this power: 2 makes a bowl of a cone."""
    noise: float = 0.0
    """The relative scatter of a reply."""
    hints_trusted: bool = True
    descents: int = 0
    agreeing: int = 0
    """How many descents in a row ended at the best cost, and found no better."""

    stage: int = Stage.SURVEY
    genes: Indices = field(default_factory=_indices)
    """The genes that this descent may move. The arrays below have one entry for each."""
    first: int = 0
    """The number of this descent's first evaluation."""
    origin: int = -1
    """The evaluation that its survey starts from; -1 for the best since `first`."""
    record: int = -1
    """The best evaluation before it."""
    weights: Floats = field(default_factory=_floats)
    """The objective's weights when its survey began."""
    level: float = 0.0
    """The size of the cost at the origin, which is the model's unit; 0 until that is answered."""
    surveyed: int = 0
    """The number of the first evaluation after its survey."""
    faintest: float = 1.0
    """The least that any gene could change the cost, in levels, by its survey."""

    whitener: Floats = field(default_factory=_floats)
    sizes: Floats = field(default_factory=_floats)
    """The two halves of a `Metric`."""
    amplitudes: Floats = field(default_factory=_floats)
    waiting: Indices = field(default_factory=_indices)
    """Weak genes that are held still for now, strongest first."""
    release: int = 0
    """The evaluation at which the next of them joins in."""
    newcomer: int = -1
    """The one that joined in this generation, if any."""
    radius: float = np.inf
    """How far the model is trusted, in the metric."""
    stride: float = 1.0
    """And how far in each gene, as a multiple of the gene's reach."""
    length: float = 0.0
    """How far the newest query went."""
    stepped: bool = False
    """Whether that query was meant to improve, and not only to learn."""
    probes: int = 0
    """Queries in a row that were not steps."""
    pause: int = 0
    """Probes to make before the next step, because the last one failed."""
    misfits: int = 0
    """How many fits in a row contradicted an exact quadratic."""
    bred: int = 0
    """Generations bred since the model last had anything to gain."""

    def memory(self) -> dict[str, Floats]:
        return {name: np.array(value, float) for name, value in vars(self).items()}

    @classmethod
    def recall(cls, memory: Memory) -> "Notes | None":
        if memory.get("edition") != EDITION or any(note.name not in memory for note in fields(cls)):
            return None
        blank = cls(_floats(), _floats(), _floats())
        for note in fields(cls):
            kind, stored = np.asarray(getattr(blank, note.name)).dtype, memory[note.name]
            setattr(
                blank, note.name, stored.astype(kind) if stored.ndim else kind.type(stored).item()
            )
        return blank
