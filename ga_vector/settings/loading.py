"""Filling any settings model from files, flags and `--set`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from ga_vector.core.errors import InputError
from ga_vector.section import Section
from ga_vector.settings.documents import at_home, read_assignment, read_layers
from ga_vector.settings.mistakes import explain
from ga_vector.settings.sourced import SourcedValue

Model = TypeVar("Model", bound=Section)


@dataclass(frozen=True)
class Loaded(Generic[Model]):
    settings: Model
    given: SourcedValue

    @contextmanager
    def blame(self) -> Iterator[None]:
        """Add the file and line, or the flag, to an `InputError` that opens with `some.key: `."""
        try:
            yield
        except InputError as error:
            key = str(error).partition(": ")[0].split(".")
            named = key[0] in type(self.settings).model_fields and all(map(str.isidentifier, key))
            place = self.given.nearest(key).place
            if named and place:
                raise InputError(f"{place}: {error}") from None
            raise


def load(
    model: type[Model],
    file: Path | None = None,
    *,
    stored: Mapping[str, Any] | None = None,
    values: Mapping[str, Any] | None = None,
    flags: Mapping[str, tuple[str, Any]] | None = None,
    assignments: Sequence[str] = (),
) -> Loaded[Model]:
    """Settings from these sources, of which each overrides the ones before it.

    `stored` is an earlier run's `model_dump(mode="json")`; then comes the `file`; `values` are a
    caller's, nested or with dotted keys; `flags` are like `{"--url": ("evaluator.url", url)}`,
    where None is a flag left out; `assignments` are the texts of `--set`.
    """
    layers = [
        SourcedValue.of(stored or {}, "the run's settings"),
        *(read_layers(file) if file else []),
    ]
    overrides = [
        *(("", key, value) for key, value in (values or {}).items()),
        *((flag, key, value) for flag, (key, value) in (flags or {}).items() if value is not None),
        *(("--set", *read_assignment(text)) for text in assignments),
    ]
    # The overrides form one layer, so that a kind may be set after its own keys.
    top = SourcedValue({}, "")
    for place, key, value in overrides:
        for name in reversed(key.split(".")):
            value = {name: value}
        top = top.merged(SourcedValue.of(value, place))
    given = SourcedValue({}, str(file or ""))
    for layer in (*layers, top):
        given = given.merged(layer, model)
    try:
        settings = model.model_validate(given.plain())
    except ValidationError as error:
        raise InputError(explain(error, given, model)) from None
    return Loaded(_anchored(settings, given), given)


def _anchored(section: Model, given: SourcedValue) -> Model:
    """A copy whose paths are absolute. A default path is relative to its section's file."""
    changes: dict[str, Path | Section] = {}
    for name, value in section:
        if isinstance(value, Path):
            changes[name] = given.nearest([name]).folder.resolve() / at_home(value)
        elif isinstance(value, Section) and name in given.children:
            changes[name] = _anchored(value, given.children[name])
    return section.model_copy(update=changes)
