"""Named, typed parameters, and the way between their values and a candidate's genes.

A gene is a float in the parameter's own units: an integer is a whole float, and a choice its index.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isfinite
from typing import Any, Self

import numpy as np
from pydantic import field_validator, model_validator

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.errors import InputError
from ga_vector.core.progress import Scored, Value
from ga_vector.core.secrets import brief
from ga_vector.core.wording import some_of
from ga_vector.section import Number, Section
from ga_vector.spaces.vector.box import MAX_BOUND

MAX_INTEGER = 1e15
"""A float holds each half up to here."""
MAX_CHOICES = 1000


class Parameter(Section):
    """A number between `low` and `high`, or one of some `choices`."""

    low: Number | None = None
    """The least value."""
    high: Number | None = None
    """The greatest value."""
    log: bool = False
    """Search by ratios, for a value that may be of any order of magnitude."""
    integer: bool = False
    """Only whole numbers."""
    choices: list[Value] | None = None
    """Texts, numbers, `true`, `false` or `null`, in no order. The first is the default start."""

    @field_validator("choices", mode="before")
    @classmethod
    def _plain(cls, choices: object) -> object:
        if not isinstance(choices, list):
            return choices
        if not 1 <= len(choices) <= MAX_CHOICES:
            raise ValueError(f"has {len(choices):,}. Give from 1 to {MAX_CHOICES:,}")
        for at, choice in enumerate(choices):
            is_infinite_or_nan = isinstance(choice, float) and not isfinite(choice)
            if is_infinite_or_nan or not isinstance(choice, Value):
                raise ValueError(
                    f"{brief(choice)} is no text, finite number, true, false or null. "
                    "Give it a name, and look that up where it is used"
                )
            if _place(choice, choices) < at:
                raise ValueError(f"has {brief(choice)} twice")
        return choices

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        low, high = self.low, self.high
        if self.choices:
            if (low, high) != (None, None) or self.log or self.integer:
                raise ValueError("has choices, so it takes no low, high, log or integer")
        elif low is None or high is None:
            raise ValueError("needs both low and high, or else choices")
        elif low > high:
            raise ValueError(f"has low {low:g} above high {high:g}. Swap them")
        elif self.log and low < 1 / MAX_BOUND:
            raise ValueError(f"is log-scaled, so low must be above 0 ({1 / MAX_BOUND:g} at least)")
        elif max(-low, high) > (most := MAX_INTEGER if self.integer else MAX_BOUND):
            raise ValueError(f"is too wide. Keep within ±{most:g}")
        elif self.integer and (low % 1 or high % 1):
            raise ValueError("is an integer, so low and high must be whole numbers")
        return self

    @property
    def bounds(self) -> tuple[float, float]:
        """Of its gene."""
        return (0, len(self.choices) - 1) if self.choices else (self.low or 0, self.high or 0)

    def value(self, gene: float) -> Value:
        if self.choices:
            return self.choices[round(gene)]
        return round(gene) if self.integer else gene

    def gene(self, value: object) -> float:
        """Raises `ValueError` for a value of the wrong type. Bounds are not checked."""
        value = value.item() if isinstance(value, np.generic) else value
        if self.choices:
            if (place := _place(value, self.choices)) < 0:
                raise ValueError(f"one of {some_of([brief(each) for each in self.choices])}")
            return place
        if not isinstance(value, int | float) or isinstance(value, bool) or not abs(value) <= 1e308:
            raise ValueError("a finite number")
        if self.integer and value % 1:
            raise ValueError("a whole number")
        return float(value)


@dataclass(frozen=True)
class Naming:
    """The names of a space's genes. Those of a space without parameters are gene_0, gene_1, …"""

    genes: int | None = None
    """How many a candidate has, if that is known yet."""
    parameters: Mapping[str, Parameter] = field(default_factory=dict)

    @property
    def is_named(self) -> bool:
        return bool(self.parameters)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.parameters) or numbered_genes(self.genes or 0)

    def values(self, candidate: Genes) -> dict[str, Value]:
        genes = candidate.tolist()
        if not self.parameters:
            return dict(zip(numbered_genes(len(genes)), genes, strict=True))
        pairs = zip(self.parameters.items(), genes, strict=True)
        return {name: parameter.value(gene) for (name, parameter), gene in pairs}

    def candidate(self, values: Mapping[str, Any]) -> Floats:
        """The inverse of `values`. It checks names and types, and not bounds or constraints."""
        names = self.names or numbered_genes(len(values))
        for name in values.keys() - set(names):
            raise InputError(f"{brief(name)} is not one of the parameters: {some_of(names)}.")
        genes, real = [], Parameter(low=0, high=0)
        for name in names:
            if name not in values:
                raise InputError(f"{name} has no value. Give one for each of {some_of(names)}.")
            try:
                genes.append(self.parameters.get(name, real).gene(values[name]))
            except ValueError as error:
                raise InputError(f"{name} is {brief(values[name])}, not {error}.") from None
        return np.array([gene + 0.0 for gene in genes])

    def named(self, scored: Scored) -> Scored:
        """With its `parameters`, if the space has any."""
        if not self.is_named:
            return scored
        return replace(scored, parameters=self.values(scored.candidate))


def numbered_genes(genes: int) -> tuple[str, ...]:
    return tuple(f"gene_{gene}" for gene in range(genes))


def _place(value: object, choices: list[Value]) -> int:
    """Or -1. Python holds True equal to 1, and as choices they differ."""
    if isinstance(value, Value):
        for place, choice in enumerate(choices):
            if choice == value and isinstance(choice, bool) == isinstance(value, bool):
                return place
    return -1
