"""What a user's function, command or service may answer: a number, several, or named ones."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isfinite
from typing import Annotated, Any

import numpy as np
from pydantic import Field, field_validator

from ga_vector.core.arrays import Floats
from ga_vector.core.objective import numbered
from ga_vector.core.secrets import brief
from ga_vector.core.wording import some_of
from ga_vector.evaluators.base import EvaluatorSection

UNNAMED = numbered(1)
MOST_ERRORS = 100_000
# numpy would make real numbers of all these.
NOT_NUMBERS = (bool, np.bool_, str, bytes, complex, np.complexfloating, type(None))


class NamedErrors(EvaluatorSection):
    errors: Annotated[tuple[str, ...], Field(min_length=1)] = UNNAMED
    """The errors' names: an answer is that many numbers in this order, or has them as keys.
    A count, such as `40`, names them `error1` to `error40`."""

    @field_validator("errors", mode="before")
    @classmethod
    def _listed(cls, names: object) -> object:
        if type(names) is int:
            if not 1 <= names <= MOST_ERRORS:
                raise ValueError(f"should be names, or a count from 1 to {MOST_ERRORS:,}")
            return numbered(names)
        return re.split(r"\s*,\s*", names) if isinstance(names, str) else names

    @field_validator("errors")
    @classmethod
    def _distinct(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(names)) < len(names):
            raise ValueError("should name each error once")
        return names

    @property
    def names(self) -> tuple[str, ...]:
        return self.errors


def expectation(names: Sequence[str]) -> str:
    """What an answer should be, in words."""
    wanted = "one number" if names == UNNAMED else f"numbers for {some_of(names)}"
    return f"{wanted} (see evaluator.errors)"


def is_blank(answer: object) -> bool:
    """Whether it stands for a failure, and so says nothing about the number of errors."""
    if isinstance(answer, list | tuple):
        return bool(answer) and all(map(is_blank, answer))
    if isinstance(answer, np.ndarray) and answer.dtype.kind == "f":
        return not np.isfinite(np.ma.filled(answer, np.nan)).any()
    return answer is None or (isinstance(answer, float | np.floating) and not isfinite(answer))


def names_in(answer: object) -> tuple[str, ...]:
    """The names that suit one candidate's answer. Notes in a dict are no errors."""
    if fields := _fields(answer):
        names = (str(key) for key, value in fields.items() if not isinstance(value, str | bool))
        return tuple(names) or UNNAMED
    return numbered(_numbers(answer).size or 1)


def errors_in(answer: object, names: Sequence[str]) -> list[float]:
    """One candidate's errors. An answer of another shape raises `ValueError`."""
    if isinstance(answer, float) and len(names) == 1:
        return [answer]
    errors = _columns(answer, names)
    if errors.size != len(names):
        raise _unexpected(answer, expectation(names))
    return list(errors.ravel().tolist())


def batch_errors_in(answer: object, names: Sequence[str], count: int) -> Floats:
    """`(count, errors)`, from a list or array of answers, or a dict or tuple of columns."""
    if isinstance(answer, list) and len(answer) == count:
        failed = [np.nan] * len(names)
        return np.array([failed if is_blank(row) else errors_in(row, names) for row in answer])
    errors = _columns(answer, names)
    if isinstance(answer, tuple) and not _fields(answer):
        errors = errors.T
    if errors.shape[:1] != (count,) or errors.size != count * len(names):
        raise _unexpected(answer, f"{count} rows, each with {expectation(names)}")
    return errors.reshape(count, len(names))


def parse(text: str) -> object:
    """JSON, or numbers as Python or numpy prints them. Any other text is returned as it is."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    numbers = re.sub(r"(?s)\A[\[(](.*?),?[\])]\Z", r"\1", text.strip())
    with suppress(ValueError):
        return [float(word) for word in re.split(r"\s*,\s*|\s+", numbers.strip())]
    return text


def _columns(answer: object, names: Sequence[str]) -> Floats:
    """The numbers of an answer, with errors along the last axis. Empty if it has none."""
    with suppress(KeyError, ValueError):
        if fields := _fields(answer):
            return np.stack([_numbers(fields[name]) for name in names], axis=-1)
        return _numbers(answer)
    return np.empty(0)


def _fields(answer: Any) -> Mapping[Any, object] | None:
    """The entries of a dict or of a named tuple."""
    entries = answer._asdict() if hasattr(answer, "_asdict") else answer
    return entries if isinstance(entries, Mapping) else None


def _numbers(answer: Any) -> Floats:
    if hasattr(answer, "filled"):  # a masked array, whose hidden values numpy would read
        answer = answer.astype(float).filled(np.nan)
    items = np.asarray(answer, None if isinstance(answer, np.ndarray) else object)
    kinds = set(map(type, items.flat)) if items.dtype == object else {items.dtype.type}
    if not any(issubclass(kind, NOT_NUMBERS) for kind in kinds):
        with suppress(TypeError, ValueError, OverflowError):
            return items.astype(float)
    raise _unexpected(answer, "a number, several, or a dict of them")


def _unexpected(answer: object, expected: str) -> ValueError:
    return ValueError(f"expected {expected}, and got {brief(answer)}")
