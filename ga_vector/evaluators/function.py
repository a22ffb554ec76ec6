"""A Python function of one candidate, or of a whole batch."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.errors import InputError
from ga_vector.evaluators.answers import NamedErrors, batch_errors_in, errors_in
from ga_vector.evaluators.base import Errors, Evaluator, Rejected
from ga_vector.runtime.importer import FunctionName, describe, forget_modules, import_function

if TYPE_CHECKING:
    from ga_vector.settings.space import SpaceSettings

CALLER = "__main__"
"""The module that is recorded for a function which the library was handed as an object."""
Known = dict[bytes, list[float] | Rejected]
"""What came of some candidates, by their bytes."""


class Function(Evaluator):
    def __init__(
        self, function: Callable[[Genes], object], names: tuple[str, ...], batched: bool = False
    ) -> None:
        self.batched = batched
        self.names = names
        self._function = function

    def evaluate(self, candidate: Genes) -> Errors:
        if self.batched:
            return list(self.evaluate_batch(candidate[None])[0])
        answer = self._call(candidate)
        try:
            return errors_in(answer, self.names)
        except ValueError as error:
            raise Rejected(f"from the function, {error}") from None

    def evaluate_batch(self, candidates: Genes) -> Floats:
        answer = self._call(candidates)
        if answer is None:
            raise Rejected("the function returned None")
        try:
            return batch_errors_in(answer, self.names, len(candidates))
        except ValueError as error:
            # No candidate is to blame, and a batch of another size could pass with rows mixed up.
            raise InputError(f"evaluator.batch: from the function, {error}.") from None

    def _call(self, genes: Genes) -> object:
        try:
            return self._function(users_copy(genes))
        except (Exception, SystemExit) as error:
            raise raised(error) from None


class Primed(Function):
    """A function that has already been called for a few candidates, and is not asked again."""

    def __init__(
        self,
        function: Callable[[Genes], object],
        names: tuple[str, ...],
        batched: bool,
        known: Known,
    ) -> None:
        super().__init__(function, names, batched)
        self._known = known

    def evaluate(self, candidate: Genes) -> Errors:
        known = self._known.get(candidate.tobytes())
        if isinstance(known, Rejected):
            raise Rejected(str(known))
        return known or super().evaluate(candidate)

    def evaluate_batch(self, candidates: Genes) -> Floats:
        known = [self._known.get(candidate.tobytes()) for candidate in candidates]
        errors = np.full((len(candidates), len(self.names)), np.nan)
        for row, answer in enumerate(known):
            if isinstance(answer, list):
                errors[row] = answer
        if new := [row for row, answer in enumerate(known) if answer is None]:
            errors[new] = super().evaluate_batch(candidates[new])
        return errors


def raised(error: BaseException) -> Rejected:
    return Rejected(f"the function raised {describe(error)}")


def users_copy(genes: Genes) -> Genes:
    """Genes that are safe to change in place, and whose integers do not overflow in a sum."""
    return genes.astype(float if genes.dtype.kind == "f" else int)


class _Imported:
    """A function that goes to a worker as its name, so that its module need not pickle."""

    def __init__(self, name: Path) -> None:
        self._name = name
        self._function = import_function(name)

    def __call__(self, genes: Genes) -> object:
        return self._function(genes)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._afresh, (self._name,)

    @classmethod
    def _afresh(cls, name: Path) -> Self:
        forget_modules(name)
        return cls(name)


class FunctionSettings(NamedErrors):
    """A Python function. Its answers are free, and are reused only within a run."""

    kind: Literal["function"] = "function"
    function: FunctionName
    """`module:function`. The module is beside this file, in the working folder, or installed."""
    batch: bool = False
    """Whether it takes a `(count, genes)` array and returns an answer for each row."""

    def open(self, space: "SpaceSettings") -> AbstractContextManager[Function]:
        name = Path(self.model_dump()["function"])
        if name.name.startswith(f"{CALLER}:"):
            raise InputError(
                "evaluator.function: was handed over in Python, and only that program has it. "
                "Go on from there, with optimise(function, name=..., resume=True)."
            )
        return nullcontext(Function(_Imported(name), self.names, self.batch))
