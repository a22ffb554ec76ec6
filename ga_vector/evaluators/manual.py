"""A person, who fetches the scores and gives them to the `tell` command."""

from contextlib import AbstractContextManager, nullcontext
from typing import Literal

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Genes
from ga_vector.evaluators.answers import NamedErrors
from ga_vector.evaluators.base import Errors, Evaluator, Outline


class Person(Evaluator):
    def evaluate(self, candidate: Genes) -> Errors:
        raise AssertionError("the loop leaves a manual run's trials to ask and tell")


class ManualSettings(NamedErrors):
    """Scores that you fetch by hand, with the `ask` and `tell` commands. None is asked twice."""

    scrutiny = Scrutiny.NONE

    kind: Literal["manual"] = "manual"

    def open(self, space: Outline) -> AbstractContextManager[Person]:
        return nullcontext(Person())
