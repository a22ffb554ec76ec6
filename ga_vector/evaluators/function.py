"""A Python function of one candidate, or of a whole batch."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Literal, Self, cast

from ga_vector.core.arrays import Floats, Genes, users_copy
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import brief
from ga_vector.evaluators.answers import NamedErrors, batch_errors_in, errors_in, is_blank, names_in
from ga_vector.evaluators.base import MISTAKE, Bug, Errors, Evaluator, Outline, Rejected
from ga_vector.runtime.importer import FunctionName, describe, forget_modules, import_function
from ga_vector.spaces.vector.parameters import Naming

CALLER = "__main__"
"""The module that is recorded for a function which the library was handed as an object."""


class Function(Evaluator):
    """With no names, it takes them from its first answer, and must get one candidate at a time."""

    def __init__(
        self,
        function: Callable[[Any], object],
        names: tuple[str, ...],
        batched: bool = False,
        naming: Naming | None = None,
    ) -> None:
        self.batched = batched
        self.names = names
        self.exception: Exception | None = None
        """The first that it raised, while it has no names."""
        self._function, self._naming = function, naming or Naming()

    def evaluate(self, candidate: Genes) -> Errors:
        if self.batched:
            return list(self.evaluate_batch(candidate[None])[0])
        answer = self._call(candidate)
        try:
            return errors_in(answer, self.names)
        except ValueError as error:
            failure = Rejected if is_blank(answer) else Bug
            raise failure(f"from the function, {error}") from None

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
            answer = self._function(self._argument(genes))
        except (Exception, SystemExit) as error:
            if not self.names and isinstance(error, Exception):
                self.exception = self.exception or error
            cause = describe(error)
            failure = Bug if MISTAKE.match(cause) else Rejected
            raise failure(f"the function raised {cause}") from None
        if not self.names:
            self.names, self.exception = self._names_in(answer), None
        return answer

    def _argument(self, genes: Genes) -> object:
        if not self._naming.is_named:
            return users_copy(genes)
        return [*map(self._naming.values, genes)] if self.batched else self._naming.values(genes)

    def _names_in(self, answer: object) -> tuple[str, ...]:
        if is_blank(answer):
            raise Rejected(f"the function returned {brief(answer)}")
        is_row = self.batched and isinstance(answer, list) and len(answer) == 1
        try:
            return names_in(cast(list[object], answer)[0] if is_row else answer)
        except ValueError as error:
            raise InputError(f"From the function, {error}.") from None


class _Imported:
    """A function that goes to a worker as its name, so that its module need not pickle."""

    def __init__(self, name: Path) -> None:
        self._name = name
        self._function = import_function(name)

    def __call__(self, argument: Any) -> object:
        return self._function(argument)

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
    """Whether it takes a `(count, genes)` array, or a list of dicts, and answers for each."""

    def open(self, space: Outline) -> AbstractContextManager[Function]:
        name = Path(self.model_dump()["function"])
        if name.name.startswith(f"{CALLER}:"):
            raise InputError(
                "evaluator.function: was handed over in Python, and only that program has it. "
                "Go on from there, with optimise(function, name=..., resume=True)."
            )
        return nullcontext(Function(_Imported(name), self.names, self.batch, space))
