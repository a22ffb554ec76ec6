"""The settings file of `learn`."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ga_vector.core.errors import InputError
from ga_vector.runtime.importer import FunctionName
from ga_vector.section import Count, Integer, Section

EXAMPLES = Path(__file__).parent / "examples"


class TrainingSettings(Section):
    """How hard to look for a policy."""

    attempts: Annotated[Count, Field(le=1000)] = 3
    """Independent tries, each with a Q-table of its own. The shortest policy that passes wins."""
    rounds: Annotated[Count, Field(le=100_000)] = 300
    """Rounds of Q-learning in an attempt, of 5,120 steps each."""
    patience: Annotated[Integer, Field(ge=0, le=1000)] = 20
    """The GA stops after so many generations without a gain. 0 leaves Q-learning alone."""


class LearnSettings(Section):
    """The order to reach, given by one of `belongs_after` and `score`."""

    belongs_after: FunctionName | None = None
    """`module:function` of two items: true, or above 0, if the first belongs after the second."""
    score: FunctionName | None = None
    """`module:function` of one item, like `sorted`'s key: lower scores come first."""
    items: Annotated[list[Any], Field(min_length=2, max_length=200)]
    """Typical items. The order and the procedure are tried on them; the first five are traced."""
    groups: Annotated[Integer, Field(ge=2)] | None = None
    """A promise that the order has at most so many levels, which may allow a shorter procedure."""
    seed: Annotated[Integer, Field(ge=0)] = 1
    """The same seed learns the same procedure."""
    training: TrainingSettings = TrainingSettings()
    """How hard to look for a policy."""


def find(name: str) -> Path:
    """The settings file of that name or, failing that, the bundled example's."""
    examples = {path.stem: path for path in sorted(EXAMPLES.glob("*.yaml"))}
    if Path(name).is_file():
        return Path(name)
    if name in examples:
        return examples[name]
    raise InputError(
        f"{name}: is neither a settings file nor an example. The examples are: "
        f"{', '.join(examples)}."
    )
