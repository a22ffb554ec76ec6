"""Reading YAML: a settings file with the files that it extends, and a `--set KEY=VALUE`."""

import os
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from ga_vector.core.errors import InputError
from ga_vector.inputs.files import read_text
from ga_vector.settings.sourced import SourcedValue

MAX_BYTES = 1_000_000
MAX_EXPANDED = 2 * MAX_BYTES
MAX_DIGITS = 200
MAX_DEPTH = 20
# What ruamel raises. It checks a `%YAML` line with `assert`.
UNREADABLE = (YAMLError, ValueError, RecursionError, AssertionError)


def read_layers(file: Path, extended_by: tuple[Path, ...] = ()) -> list[SourcedValue]:
    """A file's settings, after those of the files that it extends."""
    top = _read(file)
    extends = top.children.pop("extends", None)
    if extends is None:
        return [top]
    if not isinstance(extends.value, str):
        raise InputError(f"{extends.place}: extends: should be the path of one settings file.")
    parent = file.parent / at_home(extends.value)
    links = (*extended_by, file)
    if not parent.is_file():
        raise InputError(
            f"{extends.place}: extends: there is no file {parent}. "
            "A path in a settings file is relative to that file."
        )
    if any(parent.samefile(link) for link in links):
        circle = " → ".join(link.name for link in (*links, parent))
        raise InputError(f"{extends.place}: extends: goes in a circle, {circle}. Remove one link.")
    return [*read_layers(parent, links), top]


def at_home(path: Path | str) -> str:
    """With a leading `~` expanded. `Path.expanduser` would raise for a name like ~start.txt."""
    return os.path.expanduser(path)  # noqa: PTH111


def read_assignment(text: str) -> tuple[str, Any]:
    """The key and value of `search.population=20`."""
    key, equals, value = text.partition("=")
    if not equals or not all(key.strip().split(".")):
        raise InputError(f"--set {key}: should be KEY=VALUE, such as search.population=20.")
    if key.count(".") >= MAX_DEPTH:
        raise InputError(f"--set: no key has over {MAX_DEPTH} parts.")
    try:
        return key.strip(), _parse(value)[0]
    except UNREADABLE as error:
        raise InputError(f"--set: {key}: {_problem(error)}") from None


def _read(file: Path) -> SourcedValue:
    text = read_text(file, MAX_BYTES)
    try:
        value, node = _parse(text)
        top = _located({} if value is None else value, node, str(file), file)
    except UNREADABLE as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{file}:{mark.line + 1}" if mark else file
        raise InputError(f"{place}: {_problem(error)}") from None
    if not isinstance(top.value, dict):
        raise InputError(f"{file}: is not a settings file, whose lines are like `budget: 200`.")
    return top


def _parse(text: str) -> tuple[Any, Node | None]:
    # This loader follows YAML 1.2, in which 1e-12 is a number, and refuses a repeated key.
    yaml = YAML(typ="safe", pure=True)
    try:
        node = yaml.compose(text)
        if node and _expanded_size(node, {}) > MAX_EXPANDED:
            raise InputError(f"its aliases (*name) stand for over {MAX_EXPANDED:,} characters.")
        return node and yaml.constructor.construct_document(node), node
    except (LookupError, TypeError, AttributeError, OverflowError):
        # ruamel converts values without checking them first.
        raise InputError(
            "not valid YAML: a value does not fit its !!tag, or a key or an escape is malformed."
        ) from None


def _expanded_size(node: Node, sizes: dict[int, float]) -> float:
    """About the length of the text with every alias written out."""
    if isinstance(node, ScalarNode):
        if str(node.tag).endswith(":int") and len(node.value) > MAX_DIGITS:
            raise InputError(f"a whole number has over {MAX_DIGITS} digits.")
        return 1 + len(node.value)
    if sizes.get(id(node)) == inf:
        raise InputError("not valid YAML: an alias (*name) stands inside the value that it names.")
    if id(node) not in sizes:
        sizes[id(node)] = inf  # until it is measured
        inner = chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value
        sizes[id(node)] = 1 + sum(_expanded_size(each, sizes) for each in inner)
    return sizes[id(node)]


def _located(value: Any, node: Node | None, place: str, file: Path) -> SourcedValue:
    if isinstance(value, dict) and isinstance(node, MappingNode):
        nodes = {str(key.value): (key.start_mark.line + 1, inner) for key, inner in node.value}
        children = {}
        for name, inner in value.items():
            line, inner_node = nodes.get(str(name), (node.start_mark.line + 1, None))
            children[str(name)] = _located(inner, inner_node, f"{file}:{line}", file)
        value = children
    elif isinstance(value, dict):
        value = SourcedValue.of(value, place).value
    return SourcedValue(value, place, file.parent)


def _problem(error: Exception) -> str:
    """What is wrong, without the quotation that ruamel adds: a line may hold a secret."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, RecursionError):
        return "is nested too deeply."
    if isinstance(error, DuplicateKeyError):
        return f"{str(error.problem).partition(' with value')[0]}. Keep one of the two."
    if isinstance(error, MarkedYAMLError):
        mark = error.context_mark
        begun = f", in what begins on line {mark.line + 1}" if mark else ""
        return (
            f"not valid YAML: {error.problem}{begun}. Indent with spaces, put a space after each "
            "colon, close every bracket, and quote text that holds punctuation."
        )
    first_line = str(error).partition("\n")[0]
    return f"not valid YAML: {first_line}."
