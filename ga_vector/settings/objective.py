"""The `objective` section."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.core.objective import Objective, numbered
from ga_vector.core.wording import some_of
from ga_vector.section import NonNegative, Number, Section

# Fewer errors of both signs may well be the terms of a sum.
FEWEST_RESIDUALS = 5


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
    residuals: bool = False
    """The errors are residuals: minimise the sum of their squares, and model each on its own."""

    @field_validator("goal")
    @classmethod
    def _one_spelling(cls, goal: str) -> str:
        return goal.replace("ize", "ise")

    def build(self, names: Sequence[str], *, is_new: bool = False) -> Objective:
        """The objective over an evaluator's errors. A new run is refused one that misleads."""
        given, maximise = self.__pydantic_extra__, self.goal == "maximise"
        if self.residuals and (maximise or self.gap or min(given.values(), default=0) < 0):
            raise InputError(
                "objective.residuals: a sum of squares is minimised, with no gap and no weight "
                "below 0."
            )
        if not names:
            return Objective((), (), maximise)
        if is_new:
            self._check_plain(names)
        for key in sorted(given.keys() - set(names)):
            nearest = get_close_matches(key, [*names, *type(self).model_fields], 1)
            advice = "".join(f" Did you mean {name}?" for name in nearest)
            raise InputError(
                f"objective.{key}: unknown key.{advice} "
                f"Weight an error by its name: {some_of(names)}."
            )
        weights = tuple(given.get(name, 1.0) for name in names)
        if self.gap and len(names) != 2:
            raise InputError(
                f"objective.gap: needs two errors, and the evaluator has {len(names)}."
            )
        if not any(weights) and not self.gap:
            raise InputError("objective: every weight is 0. Give at least one error a weight.")
        return Objective(tuple(names), weights, maximise, self.gap, self.shrinkage, self.residuals)

    def check_signs(self, names: tuple[str, ...], errors: Floats) -> None:
        """Refuse to add up what look like residuals, whose sum is least in some far corner."""
        if len(names) < FEWEST_RESIDUALS or self.residuals or self.__pydantic_extra__:
            return
        is_mixed = ((errors > 0).any(axis=1) & (errors < 0).any(axis=1)).any()
        if is_mixed and names == numbered(len(names)):
            raise InputError(
                f"An answer has {len(names):,} unnamed numbers of both signs, and no objective "
                "says what they mean. If they are residuals, pass residuals=True or --set "
                "objective.residuals=true, for the sum of their squares. Otherwise name them, "
                "weight them in objective, or answer with one number."
            )

    def _check_plain(self, names: Sequence[str]) -> None:
        for name in sorted(type(self).model_fields.keys() & set(names)):
            raise InputError(
                f"An error is named {name}, which is also a key of the objective, so it could not "
                f"be weighted. Give it another name, such as my_{name}."
            )
        given = self.__pydantic_extra__
        others = [name for name in names if name not in given]
        # Weights of 1 change nothing, so whoever wrote only those meant to leave the rest out.
        if others and set(given.values()) == {1} and given.keys() < set(names):
            zeros = ", ".join(f"{name}: 0" for name in others[:5])
            raise InputError(
                f"objective: names only {', '.join(given)}, but an error that is not named has "
                f"weight 1 too. Leave the others out with {{{zeros}}}, or give them their weights."
            )
