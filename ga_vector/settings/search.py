"""The `search` section."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from ga_vector.search.genetic.selection import Rank, Selection
from ga_vector.search.genetic.survival import Elitist, Survival
from ga_vector.search.strategies import STRATEGIES
from ga_vector.section import Integer, Section
from ga_vector.spaces.partition.crossover import Alternate, Matched
from ga_vector.spaces.partition.mutation import Move, Regroup
from ga_vector.spaces.permutation.crossover import OrderCrossover, Pmx, PmxOrOrder
from ga_vector.spaces.permutation.mutation import Inversion, Rearrange, Swap, Window
from ga_vector.spaces.vector.crossover import Blend, Sbx, SinglePoint
from ga_vector.spaces.vector.mutation import Gaussian, Multiplicative, Proportional

Crossover = Annotated[
    Sbx | Blend | SinglePoint | Matched | Alternate | PmxOrOrder | Pmx | OrderCrossover,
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

if TYPE_CHECKING:
    Guide = str
else:
    Guide = Literal[*STRATEGIES]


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
    guide: Guide = "auto"
    """`auto` learns a model from the answers and uses it to choose; with `screen` the model only
    chooses among the GA's children; `none` is the plain GA."""
    batch: Annotated[Integer, Field(ge=1, le=100)] | None = None
    """Vectors that the guide asks for at once, all answered before the next. Default: one, or for
    an unpaid evaluator one whenever a worker is idle."""
