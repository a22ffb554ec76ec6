"""Settings as the user gave them: a tree of values, each of which remembers where it stood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ga_vector.section import Section
from ga_vector.settings.schema import fields_of, sections


@dataclass(frozen=True)
class SourcedValue:
    value: Any
    """A mapping's value is a dict of `SourcedValue`. Anything else, lists included, is plain."""
    place: str
    """A file and line, or a flag."""
    folder: Path = field(default_factory=Path)
    """What a path here is relative to."""

    @classmethod
    def of(cls, value: Any, place: str) -> Self:
        if isinstance(value, Mapping):
            value = {str(name): cls.of(inner, place) for name, inner in value.items()}
        return cls(value, place)

    @property
    def children(self) -> dict[str, "SourcedValue"]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def kind(self) -> str | None:
        kind = self.children.get("kind")  # one that holds keys is a parameter of that name
        return str(kind.value) if kind and not kind.children else None

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {name: child.plain() for name, child in self.children.items()}
        return self.value

    def nearest(self, key: Sequence[str]) -> "SourcedValue":
        """The value of a key or, if it was left out, the section that would hold it."""
        if key and key[0] in self.children:
            return self.children[key[0]].nearest(key[1:])
        return self

    def merged(self, above: "SourcedValue", model: type[Section] | None = None) -> "SourcedValue":
        """This mapping with another laid over it. A model supplies the kinds that are left out."""
        children = dict(self.children)
        for name, new in above.children.items():
            field = fields_of(model).get(name)
            kinds = sections(field)
            if isinstance(new.value, str) and new.value in kinds:  # `selection: tournament`
                new = replace(new, value={"kind": new})
            if field and kinds and new.value is None and field.default is not None:
                new = replace(new, value={})  # a heading with nothing under it
            if isinstance(new.value, dict):
                old = children.get(name)
                if old and model is None and isinstance(old.value, str):  # the same, then its keys
                    old = replace(old, value={"kind": old})
                new = _section(old, new, kinds)
            children[name] = new
        return replace(self, value=children)


def _section(
    old: SourcedValue | None, new: SourcedValue, kinds: Mapping[str | None, type[Section]]
) -> SourcedValue:
    # One kind's keys mean nothing to another, so a new kind starts afresh.
    if old is None or not isinstance(old.value, dict) or _changes_kind(old, new):
        kind = new.kind or next(iter(kinds), None)
        old = replace(new, value={"kind": replace(new, value=kind)} if kind else {})
    return old.merged(new, kinds.get(old.kind))


def _changes_kind(old: SourcedValue, new: SourcedValue) -> bool:
    return None not in (old.kind, new.kind) and old.kind != new.kind
