"""The two sets of vectors that a run can hand in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Pick(StrEnum):
    BEST = "best"
    """The ten with the best fitness."""
    GENERALISING = "generalising"
    """Ten that a model of both errors expects to do better on unseen data."""


@dataclass(frozen=True)
class Comparison:
    """What there is to go by in choosing between the picks."""

    generalising: int = 0
    """How many generalising vectors have an answer."""
    promised_ratio: float = 1.0
    """Their expected error on unseen data, over the best's."""
    test_errors: Mapping[Pick, float] = field(default_factory=dict)
    """Each pick's mean error on the mock's test split, if it has one."""
