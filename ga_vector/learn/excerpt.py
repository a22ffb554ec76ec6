"""The part of a user's module that their function needs, to be copied into the procedure."""

import ast
import tokenize
from pathlib import Path

from ga_vector.runtime.importer import source_file, split

# Also the name that a star import provides.
ALWAYS = "*"


def excerpt(reference: Path) -> str:
    """Source that defines the function of `folder/module:function`.

    The user's own module is copied, comments and all. An installed one is imported.
    """
    module, function = split(reference)
    name = function.partition(".")[0]
    if file := source_file(reference):
        with tokenize.open(file) as source:
            return _needed(source.read(), name)
    return f"from {module} import {name}"


def _needed(source: str, name: str) -> str:
    """The source without its docstring, its script part, and unused functions and imports."""
    body, lines = ast.parse(source).body, source.split("\n")
    kept: set[ast.stmt] = set()
    wanted = {name, ALWAYS}
    while more := [part for part in body if part not in kept and _provides(part) & wanted]:
        kept.update(more)
        wanted.update(n.id for part in more for n in ast.walk(part) if isinstance(n, ast.Name))
    ends = [0, *(part.end_lineno for part in body)]
    # A statement takes the blank lines and comments above it along.
    pieces = [lines[ends[at] : ends[at + 1]] for at, part in enumerate(body) if part in kept]
    return "\n".join(line for piece in pieces for line in piece).strip()


def _provides(statement: ast.stmt) -> set[str]:
    """The names for whose sake a top-level statement is kept."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])):
            return set()
        case ast.FunctionDef(name=name, decorator_list=[]):
            return {name}
        case ast.ImportFrom(module="__future__"):
            return {ALWAYS}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name.partition(".")[0] for alias in aliases}
    # Anything else may change what the function sees, in ways that its names do not show.
    return {ALWAYS}
