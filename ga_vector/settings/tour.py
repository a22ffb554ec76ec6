"""The `space` section for tours."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.errors import InputError
from ga_vector.inputs import tsplib
from ga_vector.inputs.files import read_text
from ga_vector.section import Count, FilePath, Integer, Probability
from ga_vector.settings.space import SpaceSettings
from ga_vector.spaces.tour.cities import RULES, Cities

GENERATED_SIDE = 40_000


class TourSettings(SpaceSettings):
    """A round trip through cities. A candidate numbers them from 0, in the order of their ids."""

    adjustable = frozenset(
        {"groups", "merged_by", "random_share", "local_search", "neighbours", "kicks", "threads"}
    )

    kind: Literal["tour"] = "tour"
    file: FilePath | None = None
    """A TSPLIB file of a symmetric instance."""
    cities: Annotated[Integer, Field(ge=3, le=tsplib.MAX_CITIES)] | None = None
    """Without a file, the number of cities to scatter over a square."""
    text: str | None = None
    """The content of a TSPLIB file. A run keeps its cities here."""
    start: Annotated[list[Integer] | FilePath | None, Field(union_mode="left_to_right")] = None
    """A TSPLIB tour file to start from, or the cities' ids in order."""
    groups: Annotated[Count, Field(le=256)] = 1
    """The number of k-means groups that evolve apart at first."""
    merged_by: Count = 4
    """Groups merge in pairs at an even pace, so that one is left in this generation."""
    random_share: Probability = 0
    """The share of a seed's cities that come in random order. The rest go by nearest neighbour."""
    local_search: bool = True
    """Whether Lin–Kernighan chains improve every seed and child."""
    neighbours: Annotated[Count, Field(le=100)] = 8
    """The number of nearby cities that the local search may join to each."""
    kicks: Annotated[Integer, Field(ge=0, le=100_000)] = 1500
    """How often the local search kicks and repairs each child, at most once for each city."""
    threads: Annotated[Count, Field(le=1024)] | None = None
    """Threads that breed groups and children, with the same result. Default: one for each core."""

    def loaded(self) -> Self:
        text, start = self.text, self.start
        if self.file is not None:
            text = read_text(self.file, tsplib.MAX_BYTES)
        elif self.cities is not None:
            points = np.random.default_rng(0).integers(GENERATED_SIDE, size=(self.cities, 2))
            text = tsplib.format_instance(points)
        if text is None:
            raise InputError("space.file: is missing. Name a TSPLIB file, or set space.cities.")
        ids = tsplib.parse_instance(text, self.file or "space.text", RULES).ids
        if isinstance(start, Path):
            start = tsplib.parse_tour(read_text(start, tsplib.MAX_BYTES), start)
        if start is not None and sorted(start) != ids.tolist():
            raise InputError(f"space.start: must visit each of the {len(ids):,} cities once.")
        return self.model_copy(update={"file": None, "cities": None, "text": text, "start": start})

    def geometry(self) -> Cities:
        """The cities of loaded settings."""
        instance = self.instance()
        return Cities.of(instance.rule, instance.table)

    def drawing(self, candidate: Genes) -> Floats | None:
        places = self.instance().places
        return None if places is None else places[np.append(candidate, candidate[0])]

    def files(self, candidate: Genes) -> dict[str, str]:
        tour = tsplib.format_tour(self.instance().ids[candidate], self.geometry().length(candidate))
        return {"best.tour": tour, "cities.tsp": self.text or ""}

    def instance(self) -> tsplib.Instance:
        return _parsed(self.text or "")


@lru_cache(maxsize=1)
def _parsed(text: str) -> tsplib.Instance:
    return tsplib.parse_instance(text, "space.text", RULES)
