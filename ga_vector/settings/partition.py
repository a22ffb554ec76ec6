"""The `space` section for partitions."""

from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import Field

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.facts import Hints
from ga_vector.section import Count, Integer
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.space import SpaceSettings
from ga_vector.spaces.partition.crossover import Matched
from ga_vector.spaces.partition.labels import canonical
from ga_vector.spaces.partition.mutation import Regroup
from ga_vector.spaces.partition.space import PartitionSpace

if TYPE_CHECKING:
    from ga_vector.search.genetic import Guide

# The guide has a weight for each pair of items. Past this many, it costs more than it saves.
MOST_GUIDED_ITEMS = 200


class PartitionSettings(SpaceSettings):
    """Items split into pieces. A candidate gives each item's piece, numbered from 0."""

    kind: Literal["partition"] = "partition"
    size: Annotated[Count, Field(le=100_000)]
    """The number of items."""
    pieces: Annotated[Count, Field(le=1000)]
    """The most pieces that a partition may have."""
    start: list[Integer] | None = None
    """A partition that is already known to be good, as a label for each item."""

    def space(self, search: SearchSettings) -> PartitionSpace:
        pieces = min(self.pieces, self.size)
        labels = np.unique(self.start or [], return_inverse=True)[1]
        if self.start is not None and (len(labels) != self.size or labels.max() >= pieces):
            raise InputError(
                f"space.start: must have {self.size} labels, with at most {pieces} different ones."
            )
        return PartitionSpace(
            canonical(labels.reshape(-1, self.size), pieces),
            pieces,
            search.operator("crossover", Matched()),
            search.operator("mutation", Regroup()),
        )

    def guide(self, search: SearchSettings, hints: Hints | None) -> "Guide | None":
        from ga_vector.search.partition_guide.guide import PartitionGuide  # imports scipy

        return (
            PartitionGuide(min(self.pieces, self.size)) if self.size <= MOST_GUIDED_ITEMS else None
        )

    def files(self, candidate: Genes) -> dict[str, str]:
        pieces = (np.flatnonzero(candidate == label) for label in np.unique(candidate))
        return {"pieces.txt": "".join(" ".join(map(str, items)) + "\n" for items in pieces)}
