"""The length of a tour through the space's own cities."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Errors, Evaluator, EvaluatorSection
from ga_vector.spaces.tour.cities import Cities

if TYPE_CHECKING:
    from ga_vector.settings.space import SpaceSettings


@dataclass
class TourLength(Evaluator):
    cities: Cities

    def evaluate(self, candidate: Genes) -> Errors:
        return [self.cities.length(candidate)]


class TourLengthSettings(EvaluatorSection):
    """The length of a tour, by the distances of the space's cities."""

    kind: Literal["tour-length"] = "tour-length"

    @property
    def names(self) -> tuple[str, ...]:
        return ("length",)

    def open(self, space: "SpaceSettings") -> AbstractContextManager[Evaluator]:
        atlas = getattr(space, "atlas", None)
        if atlas is None:
            raise InputError("evaluator.kind: tour-length needs cities. Set space.kind to tour.")
        return nullcontext(TourLength(atlas()))
