"""The `space` section for vectors."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ga_vector.section import Count, FilePath, Number
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.space import SpaceSettings
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.crossover import Sbx, VectorCrossover
from ga_vector.spaces.vector.mutation import Gaussian, VectorMutation
from ga_vector.spaces.vector.space import VectorSpace


class VectorSettings(SpaceSettings):
    """Real genes within bounds."""

    kind: Literal["vector"] = "vector"
    start: Annotated[
        Literal["zeros", "server"] | list[Number] | list[list[Number]] | FilePath,
        Field(union_mode="left_to_right"),
    ] = "zeros"
    """A file of one or more vectors, the vectors themselves, `zeros`, or `server`."""
    genes: Count | None = None
    """The number of genes, where neither the start nor the bounds tell it."""
    bounds: tuple[Number, Number] | list[tuple[Number, Number]]
    """`[low, high]` for all genes, or one such pair for each."""

    def space(self, search: SearchSettings) -> VectorSpace:
        starts = np.atleast_2d(np.array(self.start, float))
        box = Box(*np.broadcast_to(self.bounds, (starts.shape[1], 2)).T.astype(float))
        return VectorSpace(
            box,
            box.clamp(starts),
            search.operator("crossover", VectorCrossover, Sbx()),  # type: ignore[type-abstract]
            search.operator("mutation", VectorMutation, Gaussian()),  # type: ignore[type-abstract]
        )
