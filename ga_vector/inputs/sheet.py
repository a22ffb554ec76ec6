"""Any file as named columns of cells. A row need not have a cell in every column."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.errors import InputError
from ga_vector.core.wording import counted
from ga_vector.inputs.names import Role, role
from ga_vector.inputs.notation import Cell

Field = tuple[str, list[Cell]]
Row = tuple[int, Iterable[Field]]  # its place in the file, and its named numbers and lists
MAX_COLUMNS = 50_000
# Text that was meant for a number, and is no date or time.
_MISTYPED = re.compile(r"(?!.*\d[-/:.]\d+[-/:.]\d\d)(?:\W*\d|.*\s\d+\.\d)")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Indices  # (count, width)
    width: int
    role: Role
    numeric: bool
    empty: bool


class Sheet:
    """Cells are numbered in the file's order, from 1. Cell 0 stands for any that is missing."""

    def __init__(self, file: Path, rows: Iterable[Row], unit: str, most: int, text: str) -> None:
        self.file, self._unit, self.text = file, unit, text
        self.texts: dict[int, str] = {}  # the cells that hold text, whose numbers are NaN
        numbers, begins, self._places = array("d", [np.nan]), array("i"), array("i")
        firsts: dict[tuple[str, int], array[int]] = defaultdict(lambda: array("i"))
        for place, fields in rows:
            self._places.append(place)
            begins.append(len(numbers))
            for name, cells in fields:
                firsts[name, len(cells)].append(at := len(numbers))
                try:
                    numbers.fromlist(cells)  # type: ignore[arg-type]
                except TypeError:
                    self.texts |= {at + i: c for i, c in enumerate(cells) if isinstance(c, str)}
                    numbers.extend(np.nan if isinstance(c, str) else c for c in cells)
            if len(begins) > most or len(firsts) > MAX_COLUMNS:
                raise InputError(f"{file}: has over {most:,} rows or {MAX_COLUMNS:,} columns.")
        self.numbers: Floats = np.frombuffer(numbers)
        self._begins, self.height = np.array(begins), len(begins)
        spans = ((name, np.add.outer(at, np.arange(width))) for (name, width), at in firsts.items())
        self.columns = [self.column(name, cells) for name, cells in spans if cells.size]

    def column(self, name: str, cells: Indices) -> Column:
        width, has_number = cells.shape[1], not np.isnan(self.numbers[cells]).all()
        texts = () if has_number else map(self.texts.get, cells.ravel().tolist())
        numeric = has_number or bool(_MISTYPED.match(text := next(filter(None, texts), "")))
        return Column(name, cells, width, role(name, width), numeric, not (numeric or text))

    def rows(self, cells: Indices) -> Indices:
        return np.searchsorted(self._begins, cells, side="right") - 1

    def values(self, cells: Indices, refused: str = ".") -> Floats:
        """The cells' numbers, with NaN for an empty cell or for text that is not `refused`."""
        values = self.numbers[cells]
        for cell in cells[np.isnan(values)].tolist():
            if re.search(refused, text := self.texts.get(cell, "")):
                raise self.mistake(cell, f"has {text[:40]!r}, where a plain number is needed.")
        return values

    def pair(self, anchors: Indices, column: Column, each: int) -> Indices:
        """`each` cells for every anchor: those in its row or, if most are elsewhere, next to it."""
        cells = column.cells.ravel()
        own, theirs = self.rows(anchors), self.rows(cells)
        if (beside := np.isin(theirs, own)).mean() > 0.5:
            cells, served = cells[beside], np.isin(own, theirs)
            held = np.bincount(theirs[beside], minlength=own.max() + 1)[own] / np.bincount(own)[own]
        else:  # they alternate, singly or in batches, and either of them comes first
            gaps = np.bincount(np.searchsorted(anchors, cells), minlength=len(anchors) + 1)
            batch, served = np.cumsum(gaps[:-1] > 0), np.full(len(anchors), True)
            held = np.append(gaps[gaps > 0], 0)[batch - (gaps[0] > 0)] / np.bincount(batch)[batch]
            held[-1] += gaps[-1] if gaps[0] else 0
        for at in np.flatnonzero(served & (held != each)):
            found = f"has {held[at]:.3g} for a vector from {titles([column])}, and needs {each}."
            raise self.mistake(anchors[at], f"{found} Mend it, or remove what stands alone.")
        paired = np.zeros((len(anchors), each), int)
        paired[served] = cells.reshape(-1, each)
        return paired

    def side_by_side(self, columns: Sequence[Column]) -> Indices:
        anchors = max(columns, key=lambda column: len(column.cells)).cells[:, 0]
        return np.hstack([self.pair(anchors, column, column.width) for column in columns])

    def stacked(self, columns: Sequence[Column]) -> Indices:
        for odd in (column for column in columns if column.width != columns[0].width):
            problem = f"has {counted(odd.width, 'number')} where {columns[0].width} are expected."
            raise self.mistake(odd.cells[0, 0], problem)
        return np.sort(np.concatenate([column.cells for column in columns]), axis=0)

    def place(self, cell: int) -> str:
        return f"{self._unit} {self._places[self.rows(np.asarray(cell))]}"

    def mistake(self, cell: int, problem: str) -> InputError:
        return InputError(f"{self.file}: {self.place(cell)} {problem}")

    def spare(self, used: Indices) -> list[Column]:
        """The columns that have a number or a text beyond the `used` cells."""
        spare = ~np.isnan(self.numbers)
        spare[list(self.texts)], spare[used] = True, False
        return [column for column in self.columns if spare[column.cells].any()]

    def left_out(self, used: Indices) -> list[str]:
        spare, is_used = self.spare(used), np.zeros(self.numbers.size, bool)
        is_used[used] = True
        partly = [column for column in spare if is_used[column.cells].any()]
        wholly = [column for column in spare if column not in partly]
        parts = [titles(wholly)] if wholly else []
        parts += [f"the rest of {titles(partly)}"] if partly else []
        return parts and [f"Left out, as neither genes nor their errors: {'; '.join(parts)}."]


def having(columns: Iterable[Column], *roles: Role) -> list[Column]:
    return [column for column in columns if column.numeric and column.role in roles]


def titles(columns: Sequence[Column], most: int = 20) -> str:
    shown = [repr(c.name[:40]) if c.name else counted(c.width, "unnamed number") for c in columns]
    return ", ".join(shown[:most] + [f"{len(shown) - most:,} more"] * (len(shown) > most)) or "none"
