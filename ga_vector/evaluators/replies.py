"""Finding the errors in a nested JSON reply, by a JMESPath expression."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field, field_validator, model_validator

from ga_vector.core.secrets import brief
from ga_vector.evaluators.answers import NamedErrors, errors_in, expectation


class JsonReply(NamedErrors):
    reply: Annotated[str, Field(max_length=10_000)] | None = None
    """Where the errors are in a JSON reply, as a [JMESPath](https://jmespath.org): `result.loss`,
    or one for each error, as in `{fit: metrics.rmse, size: model.size}`. Default: all of it."""

    @model_validator(mode="before")
    @classmethod
    def _one_path(cls, section: Any) -> Any:
        """Paths by name are one expression, and they name the errors."""
        paths = section.get("reply") if isinstance(section, Mapping) else None
        if not isinstance(paths, Mapping) or {type(path) for path in paths.values()} != {str}:
            return section
        pairs = ", ".join(f"{json.dumps(name)}: {path}" for name, path in paths.items())
        return {"errors": tuple(paths), **section, "reply": f"{{{pairs}}}"}

    @field_validator("reply")
    @classmethod
    def _parses(cls, path: str | None) -> str | None:
        if path is not None:
            import jmespath

            try:
                jmespath.compile(path)
            except (ValueError, RecursionError):
                raise ValueError(
                    f"{brief(path)} is no JMESPath. Write it like results[0].loss, with no $, "
                    'and with double quotes around a key such as "val-loss"'
                ) from None
        return path

    @property
    def expectation(self) -> str:
        place = f" at {self.reply} (see evaluator.reply)" if self.reply else ""
        return expectation(self.names) + place

    def errors_of(self, answer: object) -> list[float]:
        """From a parsed reply. One of another shape raises `ValueError`."""
        found = answer
        if self.reply:
            import jmespath

            try:
                found = jmespath.search(self.reply, answer)
            except (ValueError, TypeError, ArithmeticError, RecursionError):
                found = None
        if isinstance(found, dict):
            found = {name: _unquoted(value) for name, value in found.items()}
        found = list(map(_unquoted, found)) if isinstance(found, list) else _unquoted(found)
        try:
            return errors_in(found, self.names)
        except ValueError:
            raise ValueError(f"expected {self.expectation}, and got {brief(answer)}") from None


def _unquoted(value: object) -> object:
    """Many services write a number as a string, to keep its digits."""
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value
