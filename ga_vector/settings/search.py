"""The `search` section."""

from typing import Annotated, Literal, TypeVar

from pydantic import Field

from ga_vector.core.errors import InputError
from ga_vector.search.selection import Rank, Selection
from ga_vector.search.survival import Elitist, Survival
from ga_vector.section import Integer, Section
from ga_vector.spaces.partition.crossover import Alternate, Matched
from ga_vector.spaces.partition.mutation import Move, Regroup
from ga_vector.spaces.permutation.crossover import Order, Pmx, PmxOrOrder
from ga_vector.spaces.permutation.mutation import Inversion, Rearrange, Swap, Window
from ga_vector.spaces.vector.crossover import Blend, Sbx, SinglePoint
from ga_vector.spaces.vector.mutation import Gaussian, Multiplicative, Proportional

Crossover = Annotated[
    Sbx | Blend | SinglePoint | Matched | Alternate | PmxOrOrder | Pmx | Order,
    Field(discriminator="kind"),
]
Mutation = Annotated[
    Gaussian
    | Multiplicative
    | Proportional
    | Regroup
    | Move
    | Rearrange
    | Swap
    | Window
    | Inversion,
    Field(discriminator="kind"),
]

Operator = TypeVar("Operator", bound=Section)


class SearchSettings(Section):
    """The genetic algorithm."""

    population: Annotated[Integer, Field(ge=2, le=100_000)] = 10
    """Members that survive each generation."""
    selection: Selection = Rank()
    """How parents are chosen."""
    crossover: Crossover | None = None
    """How two parents make two children. Default: the space's own."""
    mutation: Mutation | None = None
    """How a child is changed. Default: the space's own."""
    survival: Survival = Elitist()
    """Who lives on."""
    guide: Literal["auto", "none"] = "auto"
    """`auto` learns a model from the answers and uses it to choose; `none` is the plain GA."""
    batch: Annotated[Integer, Field(ge=1, le=100)] = 1
    """Vectors that the guide asks for at once. Raise it to keep `workers` busy; 1 needs the fewest
    queries."""

    def operator(self, key: Literal["crossover", "mutation"], default: Operator) -> Operator:
        """The chosen operator, which must be of the same family as the space's default."""
        chosen = getattr(self, key) or default
        base: type[Section] = type(default).__bases__[0]
        family = base.__subclasses__()
        if type(chosen) not in family:
            kinds = ", ".join(kind.model_fields["kind"].default for kind in family)
            raise InputError(
                f"search.{key}.kind: {dict(chosen)['kind']} does not suit this space. "
                f"Use one of: {kinds}."
            )
        return chosen
