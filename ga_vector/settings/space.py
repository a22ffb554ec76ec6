"""What every kind of `space` section can do."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.errors import InputError
from ga_vector.core.facts import Hints
from ga_vector.search.genetic import Guide, Search
from ga_vector.search.objective import Objective
from ga_vector.section import Section
from ga_vector.settings.search import SearchSettings
from ga_vector.spaces.base import Space
from ga_vector.spaces.vector.box import Box


class SpaceSettings(Section):
    adjustable: ClassVar[frozenset[str]] = frozenset()
    """The keys that only steer the search. A resume may change no other."""

    def loaded(self) -> Self:
        """A copy with its files' content in place of their names, so that a run stands alone."""
        return self

    @abstractmethod
    def space(self, search: SearchSettings) -> Space:
        """The space of loaded settings."""

    def guide(self, search: SearchSettings, hints: Hints | None) -> Guide | None:
        """The guide that `guide: auto` means for this kind of genome."""
        return None

    def hints(self, history: Path, names: Sequence[str]) -> Hints:
        """The rows of a user's old log, checked against this space."""
        raise InputError(f"{history}: only a vector space can start from a history.")

    def box(self) -> Box | None:
        """The bounds, where genes are real numbers whose sizes a report can compare."""
        return None

    def drawing(self, candidate: Genes) -> Floats | None:
        """A picture of a candidate: `(points, 2)` places on a map, to be joined by one line."""
        return None

    def files(self, candidate: Genes) -> dict[str, str]:
        """A candidate in its field's own formats: the text of each file, by a fixed name."""
        return {}

    def search(
        self, search: SearchSettings, objective: Objective, seed: int, hints: Hints | None = None
    ) -> Search:
        guide = self.guide(search, hints) if search.guide == "auto" else None
        if objective.shrinkage and guide is None:
            raise InputError(
                "objective.shrinkage: needs measured scales. Use a vector space with "
                "search.guide: auto."
            )
        return Search(
            self.space(search),
            objective,
            size=search.population,
            selection=search.selection,
            survival=search.survival,
            seed=seed,
            guide=guide,
            hints=hints,
        )
