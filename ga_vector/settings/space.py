"""What every kind of `space` section can do."""

from typing import ClassVar, Self

from ga_vector.core.arrays import Floats, Genes
from ga_vector.section import Section
from ga_vector.spaces.vector.box import Box


class SpaceSettings(Section):
    adjustable: ClassVar[frozenset[str]] = frozenset()
    """The keys that only steer the search. A resume may change no other."""

    def loaded(self) -> Self:
        """A copy with its files' content in place of their names, so that a run stands alone."""
        return self

    def box(self) -> Box | None:
        """The bounds, where genes are real numbers whose sizes a report can compare."""
        return None

    def drawing(self, candidate: Genes) -> Floats | None:
        """A picture of a candidate: `(points, 2)` places on a map, to be joined by one line."""
        return None

    def files(self, candidate: Genes) -> dict[str, str]:
        """A candidate in its field's own formats: the text of each file, by a fixed name."""
        return {}
