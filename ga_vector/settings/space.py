"""What every kind of `space` section can do."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.progress import Value
from ga_vector.section import Section
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.parameters import Naming


class SpaceSettings(Section):
    adjustable: ClassVar[frozenset[str]] = frozenset()
    """The keys that leave recorded answers their meaning. A resume may change no other."""

    def loaded(self) -> Self:
        """A copy with its files' content in place of their names, so that a run stands alone."""
        return self

    @property
    def notes(self) -> Sequence[str]:
        """What `loaded` read from a file, and what it left out."""
        return ()

    def check_follows(self, earlier: Self) -> None:
        """Before loading, refuse a change to an adjustable key that a resume cannot follow."""

    def naming(self) -> Naming:
        return Naming()

    @property
    def is_named(self) -> bool:
        return self.naming().is_named

    @property
    def names(self) -> tuple[str, ...]:
        """Of a vector's genes: its parameters, or else gene_0, gene_1, …"""
        return self.naming().names

    def values(self, candidate: Genes) -> dict[str, Value]:
        return self.naming().values(candidate)

    def candidate(self, values: Mapping[str, Any]) -> Floats:
        return self.naming().candidate(values)

    def box(self) -> Box | None:
        """The bounds, where genes are real numbers whose sizes a report can compare."""
        return None

    def drawing(self, candidate: Genes) -> Floats | None:
        """A picture of a candidate: `(points, 2)` places on a map, to be joined by one line."""
        return None

    def files(self, candidate: Genes) -> dict[str, str]:
        """A candidate in its field's own formats: the text of each file, by a fixed name."""
        return {}
