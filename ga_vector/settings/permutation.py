"""The `space` section for permutations."""

from typing import Annotated, Literal

from pydantic import Field

from ga_vector.section import Count, Integer
from ga_vector.settings.space import SpaceSettings


class PermutationSettings(SpaceSettings):
    """An order of the items 0 to `size` − 1."""

    kind: Literal["permutation"] = "permutation"
    size: Annotated[Count, Field(le=1_000_000)]
    """The number of items."""
    start: list[Integer] | None = None
    """An order that is already known to be good."""
