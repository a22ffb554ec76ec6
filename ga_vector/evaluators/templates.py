"""`{name}` in a command's arguments or a request's body, where a candidate's values go.

A value fills its place once, after the words are split and before JSON is written, so it is never
read as syntax.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import brief
from ga_vector.core.wording import some_of
from ga_vector.spaces.vector.parameters import Naming

WHOLE = "candidate"
"""The name for all the values at once."""
# `{{name}}` stands for the text `{name}`, and `${name}` belongs to a shell.
PLACEHOLDER = re.compile(r"\{(?P<escaped>\{[^{}]+\})\}|(?<!\$)\{(?P<name>[^{}]+)\}")


def whole(naming: Naming, candidate: Genes) -> object:
    """The parameters by name, or else the list of genes."""
    return naming.values(candidate) if naming.is_named else candidate.tolist()


def values_of(naming: Naming, candidate: Genes) -> dict[str, object]:
    return {WHOLE: whole(naming, candidate), **naming.values(candidate)}


def as_text(value: object) -> str:
    """Text as it is, and anything else as JSON, with every digit."""
    return value if isinstance(value, str) else json.dumps(value)


def filled_text(text: str, values: Mapping[str, object]) -> str:
    def replacement(match: re.Match[str]) -> str:
        name = match["name"]
        return as_text(values[name]) if name in values else match["escaped"] or match[0]

    return PLACEHOLDER.sub(replacement, text)


def filled(template: Any, values: Mapping[str, object]) -> Any:
    """A JSON value. Where a text is one placeholder and no more, the value keeps its type."""
    if isinstance(template, dict):
        return {key: filled(inner, values) for key, inner in template.items()}
    if isinstance(template, list):
        return [filled(inner, values) for inner in template]
    if not isinstance(template, str):
        return template
    match = PLACEHOLDER.fullmatch(template)
    if match and match["name"] in values:
        return values[match["name"]]
    return filled_text(template, values)


def requoted(template: Any, names: Collection[str] | None = None) -> Any:
    """YAML reads a bare `{name}` as a mapping with no value. Turn those back, or just `names`."""
    if isinstance(template, list):
        return [requoted(inner, names) for inner in template]
    if not isinstance(template, dict):
        return template
    if list(template.values()) == [None] and (names is None or set(template) <= set(names)):
        return f"{{{next(iter(template))}}}"
    return {key: requoted(inner, names) for key, inner in template.items()}


def texts_in(template: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text, after the key that it stands under."""
    if isinstance(template, str):
        yield key, template
    elif isinstance(template, dict):
        for name, inner in template.items():
            yield from texts_in(inner, name)
    elif isinstance(template, list):
        for inner in template:
            yield from texts_in(inner, key)


def placeholders(texts: Iterable[str]) -> set[str]:
    return {match["name"] for text in texts for match in PLACEHOLDER.finditer(text)} - {None}


def check_names(key: str, used: Collection[str], known: Collection[str]) -> None:
    """Refuse a misspelt name. Braces around anything but a word are someone else's syntax."""
    for name in sorted(set(used).difference(known)):
        if name.isidentifier():
            raise InputError(
                f"{key}: {brief('{' + name + '}')} is not one of {some_of(list(known))}. "
                "For the text itself, double its braces."
            )
