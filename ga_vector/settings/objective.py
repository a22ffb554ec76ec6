"""The `objective` section."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal

from pydantic import ConfigDict, Field

from ga_vector.core.errors import InputError
from ga_vector.search.objective import Objective
from ga_vector.section import NonNegative, Number, Section


class ObjectiveSettings(Section):
    """Fitness is a weighted sum. A key such as `train: 2` weights the error of that name.

    An error that is not named has weight 1.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Number] = Field(init=False)

    goal: Literal["minimise", "maximise", "minimize", "maximize"] = "minimise"
    """Whether less or more fitness is better."""
    gap: NonNegative = 0
    """Penalise `gap · |train − validation|`."""
    shrinkage: NonNegative = 0
    """Penalise large genes, each in its measured scale: ridge regression on equalised features."""

    def build(self, names: Sequence[str]) -> Objective:
        """The objective over an evaluator's errors."""
        given = self.__pydantic_extra__
        for key in sorted(given.keys() - set(names)):
            nearest = get_close_matches(key, [*names, *type(self).model_fields], 1)
            advice = "".join(f" Did you mean {name}?" for name in nearest)
            raise InputError(
                f"objective.{key}: unknown key.{advice} "
                f"Weight an error by its name: {', '.join(names)}."
            )
        weights = tuple(given.get(name, 1.0) for name in names)
        if self.gap and len(names) != 2:
            raise InputError(
                f"objective.gap: needs two errors, and the evaluator has {len(names)}."
            )
        if not any(weights) and not self.gap:
            raise InputError("objective: every weight is 0. Give at least one error a weight.")
        maximise = self.goal.startswith("max")
        return Objective(tuple(names), weights, maximise, self.gap, self.shrinkage)
