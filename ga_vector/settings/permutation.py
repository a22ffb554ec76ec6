"""The `space` section for permutations."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ga_vector.core.errors import InputError
from ga_vector.section import Count, Integer
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.space import SpaceSettings
from ga_vector.spaces.permutation.crossover import PmxOrOrder
from ga_vector.spaces.permutation.mutation import Rearrange
from ga_vector.spaces.permutation.space import PermutationSpace


class PermutationSettings(SpaceSettings):
    """An order of the items 0 to `size` − 1."""

    kind: Literal["permutation"] = "permutation"
    size: Annotated[Count, Field(le=1_000_000)]
    """The number of items."""
    start: list[Integer] | None = None
    """An order that is already known to be good."""

    def space(self, search: SearchSettings) -> PermutationSpace:
        if self.start is not None and sorted(self.start) != list(range(self.size)):
            raise InputError(f"space.start: must list each of 0 to {self.size - 1} once.")
        return PermutationSpace(
            np.array(self.start or [], np.min_scalar_type(self.size - 1)).reshape(-1, self.size),
            search.operator("crossover", PmxOrOrder()),
            search.operator("mutation", Rearrange()),
        )
