"""The settings of a run: the whole of a settings file."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from ga_vector.core.errors import InputError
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

    def following(self, earlier: "Settings") -> Self:
        """Loaded for a resume, unless the recorded answers would mean something else."""
        # First, since loading would blame a narrower space on the start.
        if self.space.kind == earlier.space.kind:
            self.space.check_follows(earlier.space)  # type: ignore[arg-type]
        _check_changes(earlier, loaded := self.loaded())
        return loaded


def _check_changes(earlier: Settings, settings: Settings) -> None:
    for name in "space", "evaluator":
        old, new = getattr(earlier, name), getattr(settings, name)
        adjustable = tuple(f"{key}." for key in old.adjustable)
        for key in _differences(old.model_dump(mode="json"), new.model_dump(mode="json")):
            if not f"{key}.".startswith(adjustable):
                raise InputError(
                    f"{name}.{key}: cannot change on resume, since the run's answers depend on it. "
                    "Start a new run, which reuses whatever the same server has answered."
                )


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for key in sorted({**old, **new}, key=lambda key: key != "kind"):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from (f"{key}.{inner}" for inner in _differences(old[key], new[key]))
        elif key not in old or old[key] != new.get(key):
            yield key
