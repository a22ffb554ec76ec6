"""What the settings models say about themselves: their sections, kinds and keys."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from pydantic.fields import FieldInfo

from ga_vector.section import Section


def sections(field: FieldInfo | None) -> dict[str | None, type[Section]]:
    """The sections that a field accepts by their `kind`, the default first."""
    if field is None:
        return {}
    models = [*_models(type(field.default)), *_models(field.annotation)]
    return {kind_of(model): model for model in models}


def kind_of(model: type[Section]) -> str | None:
    field = model.model_fields.get("kind")
    return get_args(field.annotation)[0] if field else None


def fields_of(model: type[Section] | None) -> Mapping[str, FieldInfo]:
    return model.model_fields if model else {}


def every_key(model: type[Section]) -> Iterator[tuple[str, ...]]:
    """The keys of a model and of all its sections, of every kind."""
    for name, field in model.model_fields.items():
        yield (name,)
        for section in sections(field).values():
            yield from ((name, *key) for key in every_key(section))


def _models(annotation: Any) -> Iterator[type[Section]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)
