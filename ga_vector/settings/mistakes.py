"""pydantic's findings, put as a place, a key and a fix."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from ga_vector.core.secrets import brief
from ga_vector.section import Section
from ga_vector.settings.schema import every_key, fields_of, sections
from ga_vector.settings.sourced import SourcedValue

Key = tuple[str, ...]
SECRETS = {"key", "id", "secret", "secret_key", "api_key", "token", "password"}


def explain(error: ValidationError, given: SourcedValue, model: type[Section]) -> str:
    """One line for each key that is wrong."""
    findings: dict[Key, list[ErrorDetails]] = defaultdict(list)
    for finding in error.errors():
        findings[_key(finding, given)].append(finding)
    # A union complains once for each member. The one that got furthest is the one that was meant.
    outer = {key[:length] for key in findings for length in range(len(key))}
    unknown = [key for key, found in findings.items() if found[0]["type"] == "extra_forbidden"]
    # A misspelt key is often a missing one too, and only the spelling needs saying.
    keys = unknown or [key for key in findings if key not in outer]
    return "\n".join(_Mistake(key, findings[key], given, model).message() for key in keys)


def _key(finding: ErrorDetails, given: SourcedValue) -> Key:
    """A finding's location, less the names of union members and the places in lists."""
    key = []
    parts = [str(part) for part in finding["loc"]]
    tagged = False
    for number, part in enumerate(parts, 1):
        if (
            part == given.kind
            and not tagged
            and (number < len(parts) or part not in given.children)
        ):
            tagged = True  # a kind may be named like one of its keys
        elif part in given.children:
            key.append(part)
            given, tagged = given.children[part], False
    if finding["type"] == "missing" and isinstance(given.value, dict):
        key.append(parts[-1])
    return tuple(key)


@dataclass(frozen=True)
class _Mistake:
    key: Key
    findings: list[ErrorDetails]
    given: SourcedValue
    model: type[Section]

    def message(self) -> str:
        key = (*self.key, "kind") if self.findings[0]["type"] == "union_tag_invalid" else self.key
        # What follows a colon that lacks its space is a value, and may be a secret.
        place, dotted = self.given.nearest(key).place, ".".join(key).partition(":")[0]
        parts = place, "" if place == f"--{dotted}" else dotted, self._fix()
        return ": ".join(part for part in parts if part).strip()

    def _fix(self) -> str:
        finding, field, value = self.findings[0], self._field(self.key), self._value()
        meaning = " ".join((field.description or "").split()) if field else ""
        kinds = [kind for kind in sections(field) if kind]
        if finding["type"] == "extra_forbidden":
            return self._unknown()
        if finding["type"] == "missing" and value is None:
            return f"is missing. {meaning}"
        if finding["type"] == "union_tag_invalid":
            return f"unknown kind. {_choices(str(self.given.nearest(self.key).kind), kinds)}"
        if finding["type"] == "literal_error" and len(self.findings) == 1:
            return f"should be {finding['ctx']['expected']}, not {value}. {meaning}"
        if len(self.findings) > 1 or finding["type"] == "missing":
            return f"cannot be {value}. {meaning}"
        if finding["type"] == "value_error":
            return f"{str(finding['ctx']['error']).rstrip('.')}."
        if finding["type"] == "dict_type":
            return f"cannot be {value}. {meaning}"
        if finding["type"] in ("model_type", "model_attributes_type"):
            if kinds:
                return f"cannot be {value}. {_choices(str(finding['input']), kinds)}"
            names = ", ".join(fields_of(self._section(self.key)))
            return f"should be a section of keys ({names}), not {value}. {meaning}"
        rule = re.sub(
            r"^\w+ (?=should)|valid | after validation.*|, (unable|got) .*", "", finding["msg"]
        )
        return f"{rule.replace('a integer', 'a whole number')}, not {value}. {meaning}"

    def _unknown(self) -> str:
        *section, name = self.key
        if name.lower() in SECRETS:
            return "unknown key. A secret never goes in settings: put it in GA_VECTOR_KEY."
        if name.lower() in ("generations", "iterations"):
            return "unknown key. A run's length is set by budget, in queries, or by seconds."
        if ":" in name:
            return "unknown key. Put a space after the colon."
        for kind, other in sections(self._field(tuple(section))).items():
            if name in other.model_fields:
                chosen = self.given.nearest(section).kind
                return f"belongs to kind {kind}, not {chosen}. Remove it, or change the kind."
        is_flag = self.given.nearest(self.key).place.startswith("--")
        names = [*fields_of(self._section(tuple(section)))]
        names += [] if section or is_flag else ["extends"]
        # `quota` means evaluator.daily_quota sooner than the deeper evaluator.mock.quota.
        last = name.rpartition(".")[2]
        alike = [key for key in every_key(self.model) if f"_{key[-1]}".endswith(f"_{last}")]
        if not alike:
            return f"unknown key. {_choices(name, names)}"
        key = min(alike, key=lambda key: (".".join(key) != name, len(key), key[-1] != last))
        if is_flag:
            return f"unknown key. Did you mean {'.'.join(key)}?"
        if len(key) == 1:
            return f"unknown key. Did you mean {key[0]}, with no indent?"
        nested = ": {".join(key) + ": …" + "}" * (len(key) - 1)
        return f"unknown key. Did you mean this? {nested}"

    def _value(self) -> str | None:
        """The value as the user would write it, if one was given."""
        if self.key and self.key[-1] not in self.given.nearest(self.key[:-1]).children:
            return None
        value = self.given.nearest(self.key).plain()
        return "empty" if value is None else brief(value)

    def _field(self, key: Key) -> FieldInfo | None:
        return fields_of(self._section(key[:-1])).get(key[-1]) if key else None

    def _section(self, key: Key) -> type[Section] | None:
        if not key:
            return self.model
        outer = self._field(key[:-1])
        if outer and get_origin(outer.annotation) is dict:  # sections under the user's own names
            return sections(outer).get(None)
        kinds = sections(self._field(key))
        return kinds.get(self.given.nearest(key).kind, kinds.get(None))


def _choices(word: str, known: Iterable[str]) -> str:
    names = list(known)
    begun = [name for name in names if len(word) > 2 and name.startswith(word.lower())]
    nearest = get_close_matches(word.lower(), names, 1, 0.7) or begun
    return f"Did you mean {nearest[0]}?" if nearest else f"Use one of: {', '.join(names)}."
