"""The `space` section for partitions."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ga_vector.core.arrays import Genes
from ga_vector.section import Count, Integer
from ga_vector.settings.space import SpaceSettings


class PartitionSettings(SpaceSettings):
    """Items split into pieces. A candidate gives each item's piece, numbered from 0."""

    kind: Literal["partition"] = "partition"
    size: Annotated[Count, Field(le=100_000)]
    """The number of items."""
    pieces: Annotated[Count, Field(le=1000)]
    """The most pieces that a partition may have."""
    start: list[Integer] | None = None
    """A partition that is already known to be good, as a label for each item."""

    def files(self, candidate: Genes) -> dict[str, str]:
        pieces = (np.flatnonzero(candidate == label) for label in np.unique(candidate))
        return {"pieces.txt": "".join(" ".join(map(str, items)) + "\n" for items in pieces)}
