"""The length of a tour through the space's own cities."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Errors, Evaluator, EvaluatorSection, Outline
from ga_vector.spaces.tour.cities import Cities


@dataclass
class TourLength(Evaluator):
    cities: Cities

    def evaluate(self, candidate: Genes) -> Errors:
        return [self.cities.length(candidate)]


class TourLengthSettings(EvaluatorSection):
    """The length of a tour, by the distances of the space's cities."""

    scrutiny = Scrutiny.NONE

    kind: Literal["tour-length"] = "tour-length"

    @property
    def names(self) -> tuple[str, ...]:
        return ("length",)

    def open(self, space: Outline) -> AbstractContextManager[Evaluator]:
        if space.cities is None:
            raise InputError("evaluator.kind: tour-length needs cities. Set space.kind to tour.")
        return nullcontext(TourLength(space.cities))
