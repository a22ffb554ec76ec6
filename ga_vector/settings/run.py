"""The settings of a run: the whole of a settings file."""

from typing import Annotated, Self

from pydantic import Field

from ga_vector.evaluators import EvaluatorSettings
from ga_vector.section import Count, Integer, Number, Positive, Section
from ga_vector.settings.objective import ObjectiveSettings
from ga_vector.settings.partition import PartitionSettings
from ga_vector.settings.permutation import PermutationSettings
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.tour import TourSettings
from ga_vector.settings.vector import VectorSettings
from ga_vector.workers import Workers

AnySpace = Annotated[
    VectorSettings | PartitionSettings | PermutationSettings | TourSettings,
    Field(discriminator="kind"),
]


class Settings(Section):
    """One run."""

    seed: Annotated[Integer, Field(ge=0)] = 1
    """The same seed and the same answers give the same queries."""
    budget: Count | None = 200
    """The queries that the run may spend in all, also over resumes. `null` is no limit."""
    seconds: Positive | None = None
    """Stop after this long, counted from each start or resume."""
    target: Number | None = None
    """Stop once the fitness is this good or better, by an answer that is borne out."""
    workers: Workers = 1
    """Queries in flight at once: `8` threads, `{processes: 8}`, or `tcp://dask-scheduler:8786`."""
    space: AnySpace
    """What a candidate is, such as `space: {start: overfit.txt, bounds: [-10, 10]}`."""
    evaluator: EvaluatorSettings
    """What answers a query, such as `evaluator: {url: mock}`."""
    objective: ObjectiveSettings = ObjectiveSettings()
    """How errors become fitness."""
    search: SearchSettings = SearchSettings()
    """How candidates are bred."""

    def loaded(self) -> Self:
        """A checked copy that needs none of the space's files."""
        return self.model_copy(update={"space": self.space.loaded()})
