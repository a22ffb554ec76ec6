"""Linear constraints, from text such as `k3 <= 2 * k1` to the rows of a region.

Python's parser gives the tree, and nothing in it is ever run.
"""

import ast
import re
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import brief
from ga_vector.core.wording import some_of
from ga_vector.spaces.vector.box import MAX_BOUND, Box
from ga_vector.spaces.vector.parameters import Naming
from ga_vector.spaces.vector.region import Region

MAX_ROWS, MAX_LENGTH = 200, 10_000
_FORM = "Write sums of names and numbers around <=, >= or ==, as in 'a + 2 * b <= 1' or 'sum == 1'."


def parse(texts: Sequence[str], naming: Naming, box: Box) -> tuple[Region, list[str]]:
    """A row for each comparison, and the text that each row came from."""
    if not texts:
        return Region.of(box), []
    reader, rows, sources = _Reader(naming), list[Floats](), list[str]()
    for text in texts:
        try:
            found = reader.comparisons(text)
        except ValueError as error:
            raise InputError(f"space.constraints: {brief(text)} {error}") from None
        rows += found
        sources += [text] * len(found)
        if len(rows) > MAX_ROWS:
            raise InputError(f"space.constraints: has over {MAX_ROWS} comparisons.")
    table = np.reshape(rows, (-1, len(box.low) + 2))
    return Region(box, table[:, :-2], table[:, -2], table[:, -1]), sources


class _Reader:
    """A linear form is an array: a coefficient for each gene, and then a constant."""

    def __init__(self, naming: Naming) -> None:
        self._naming, self._names = naming, naming.names
        # A name need not be one that Python allows: `lambda` and `model.rate` are common.
        self._aliases = {name: f"_gene_{gene}_" for gene, name in enumerate(self._names)}
        self._genes = {alias: gene for gene, alias in enumerate(self._aliases.values())}
        longest_first = sorted(map(re.escape, self._names), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<![\w.])({'|'.join(longest_first)})(?![\w.])")

    def comparisons(self, text: str) -> list[Floats]:
        """For each, the coefficients and then the lower and upper limit."""
        if len(text) > MAX_LENGTH:
            raise ValueError(f"has over {MAX_LENGTH:,} characters.")
        source = " ".join(self._pattern.sub(lambda name: self._aliases[name[0]], text).split())
        try:
            tree = ast.parse(source.replace("#", "?"), mode="eval").body
            if not isinstance(tree, ast.Compare):
                raise ValueError(f"is not one comparison. {_FORM}")
            with np.errstate(all="ignore"):
                sides = [self._form(side) for side in (tree.left, *tree.comparators)]
                gaps = -np.diff(sides, axis=0)
        except SyntaxError:
            raise ValueError(f"cannot be read. {_FORM}") from None
        except (RecursionError, MemoryError, OverflowError):
            raise ValueError("has too many terms or digits.") from None
        return [self._row(gap, sign) for gap, sign in zip(gaps, tree.ops, strict=True)]

    def _row(self, gap: Floats, sign: ast.cmpop) -> Floats:
        if isinstance(sign, ast.Lt | ast.Gt):
            raise ValueError("is strict. Use <= or >=, with a gap if need be: 'a <= b - 1'.")
        if not isinstance(sign, ast.LtE | ast.GtE | ast.Eq):
            raise ValueError(f"has an unknown comparison. {_FORM}")
        if not np.abs(gap).max() <= MAX_BOUND:
            raise ValueError(f"divides by 0, or has a number beyond ±{MAX_BOUND:g}.")
        if not gap[:-1].any():
            raise ValueError("depends on no gene.")
        for gene, (name, parameter) in enumerate(self._naming.parameters.items()):
            if parameter.choices and gap[gene]:
                raise ValueError(f"takes in {name}, which is a choice. Only numbers can be added.")
        lower = -np.inf if isinstance(sign, ast.LtE) else -gap[-1]
        upper = np.inf if isinstance(sign, ast.GtE) else -gap[-1]
        # Scaling by a power of two rounds nothing.
        size = 2.0 ** np.floor(np.log2(np.abs(gap[:-1]).max()))
        row: Floats = np.append(gap[:-1], [lower, upper]) / size
        return row

    def _form(self, node: ast.expr) -> Floats:
        form = np.zeros(len(self._names) + 1)
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                form[-1] = number
            case ast.Name(id=name) if name in self._genes:
                form[self._genes[name]] = 1
            case ast.Name(id="sum"):
                form[:-1] = 1
            case ast.Name(id=name):
                nearest = get_close_matches(name, self._names, 1)
                advice = f"Did you mean {nearest[0]}?" if nearest else "`sum` is of them all."
                raise ValueError(f"has {brief(name)}, not one of {some_of(self._names)}. {advice}")
            case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign, operand=operand):
                form += self._form(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left=left, op=operator, right=right):
                form += _combined(self._form(left), operator, self._form(right))
            case _:
                raise ValueError(f"is not linear. {_FORM}")
        return form


def _combined(left: Floats, operator: ast.operator, right: Floats) -> Floats:
    match operator:
        case ast.Add():
            return left + right
        case ast.Sub():
            return left - right
        case ast.Mult() if not left[:-1].any():
            return right * float(left[-1])
        case ast.Mult() if not right[:-1].any():
            return left * float(right[-1])
        case ast.Div() if not right[:-1].any():
            return left / float(right[-1])
    raise ValueError("is not linear. A name may only be multiplied or divided by a number.")
