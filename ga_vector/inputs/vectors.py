"""The vectors of a start file or a log: which columns are the genes, and what they are worth."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.errors import InputError
from ga_vector.core.wording import counted
from ga_vector.inputs.files import read_sheet
from ga_vector.inputs.names import TOOL_PREFIX, Role, spellings, words
from ga_vector.inputs.notation import Notation
from ga_vector.inputs.sheet import Column, Sheet, having, titles

Parameters = Mapping[str, Sequence[object] | None]  # in order: each name, and any choices it has
FREE = Role.UNNAMED, Role.VECTOR, Role.OTHER
MAX_START_BYTES, MAX_START_ROWS = 10_000_000, 50_000
_ADVICE = "Say how many genes there are with space.genes, or write each vector as a list."


@dataclass(frozen=True)
class Finder:
    sheet: Sheet
    count: int | None
    parameters: Parameters
    advice: str  # how the user settles a file that has two readings

    def unclear(self, problem: str) -> InputError:
        return InputError(f"{self.sheet.file}: {problem} {self.advice}")

    def only(self, readings: list[list[Column]], what: str) -> list[Column]:
        if len(readings) > 1:
            raise self.unclear(f"{what} could be {', or else '.join(map(titles, readings[:5]))}.")
        return readings[0] if readings else []

    def named(self, wanted: Sequence[str], columns: Sequence[Column]) -> dict[str, Column]:
        """The column that spells each name most surely, where there is one."""
        spelt: dict[tuple[int, str], dict[str, list[Column]]] = defaultdict(dict)
        for column in sorted(columns, key=lambda column: column.cells.size):
            for way in enumerate(spellings(column.name)[: 6 if column.width == 1 else 5]):
                spelt[way][column.name] = [column]
        ways = {n: enumerate([n, n, " ".join(words(n)) or n, n, n, n]) for n in wanted}
        surest = {name: next(filter(None, map(spelt.get, ways[name])), {}) for name in wanted}
        return {n: self.only([*found.values()], repr(n))[0] for n, found in surest.items() if found}

    def chosen(self, wanted: Sequence[str], count: int) -> list[Column]:
        """The columns that the user has named."""
        found = list(self.named(wanted, self.sheet.columns).values())
        if wanted and (len(found) < len(wanted) or sum(c.width for c in found) != count):
            problem = f"lacks {counted(count, 'number')} a row under {list(wanted)}."
            raise self.unclear(f"{problem} Its columns are {titles(self.sheet.columns)}.")
        return found

    def genes(self, columns: Sequence[Column]) -> list[Column]:
        """Either a column for each gene, or columns of whole vectors."""
        sheet, singles = self.sheet, [c for c in columns if c.width == 1 and c.name]
        lists = [c for c in having(columns, *FREE) if c.width > 1 or (self.count and not c.name)]
        lists = [c for c in lists if self.count in (None, c.width)]
        if sheet.height == 1 and 2 * len(singles) < len(columns):  # a list for each column?
            singles = [sheet.column(c.name, c.cells.T) for c in columns if c.name and c.width > 1]
        numbered = self.count or sum(c.name.startswith("gene_") for c in singles)
        default = [f"gene_{gene}" for gene in range(numbered)]
        found = self.named(own := list(self.parameters) or default, singles)
        if not found:  # a name in one cell, and its value in the next?
            cell = {text: at + 1 for at, text in sheet.texts.items() if at + 1 < sheet.numbers.size}
            found = {n: sheet.column(n, np.array([[cell[n]]])) for n in own if n in cell}
        if found and len(found) == len(own):
            return list(found.values())
        if lists and not having(lists, Role.OTHER):
            return lists
        spread = self._by_convention(singles)
        if lists and spread:
            raise self.unclear(f"is a vector one of {titles(lists)}, or a row of {titles(spread)}?")
        if own != default and not lists and (found or (spread and [spread] != series(spread))):
            missing = next(name for name in own if name not in found)
            raise self.unclear(f"has no column for {missing!r}, among {titles(singles)}.")
        return spread or lists

    def _by_convention(self, singles: list[Column]) -> list[Column]:
        """A tool's parameters, a series such as w0, w1, w2, or all that have no other role."""
        tools = [c for c in singles if TOOL_PREFIX.match(c.name)]
        free = [c for c in singles if c.role in (*FREE, Role.DOUBTFUL) and (c.numeric or c.empty)]
        maybe, sure = tools or free, tools or having(free, *FREE)
        families = [f for f in series(maybe) if len(f) == (self.count or max(len(sure), 2))]
        unsure = [c for c in maybe if c.empty or (c.role is Role.DOUBTFUL and not families)]
        if unsure and sure and not tools and not self.count:
            raise self.unclear(f"is {titles(unsure)} a gene?")
        readings = [self.only(families, "the genes"), sure, having(maybe, *Role)]
        return next((r for r in readings if len(r) == (self.count or max(len(r), 2))), [])

    def values(self, cells: Indices, by_name: bool) -> Floats:
        """`(vectors, genes)`, with a choice as its index."""
        if not any(self.parameters.values()) or len(self.parameters) != cells.shape[1]:
            return self.sheet.values(cells)
        genes = zip(cells.T, self.parameters.values(), strict=True)
        return np.column_stack([self._gene(*gene, by_name) for gene in genes])

    def _gene(self, cells: Indices, choices: Sequence[object] | None, by_name: bool) -> Floats:
        if not choices:
            return self.sheet.values(cells)
        own = {str(Notation().cell(str(choice))[0]): at for at, choice in enumerate(choices)}
        index = {"nan": np.nan} | {text.lower(): at for text, at in own.items()} | own
        if not by_name:  # our own lists hold a choice's index
            index |= {f"{i}.0": i if own.get(f"{i}.0", i) == i else -1 for i in own.values()}
        texts = [self.sheet.texts.get(c) or str(self.sheet.numbers[c]) for c in cells.tolist()]
        found = np.array([index.get(t, index.get(t.lower().lstrip("'"), -1)) for t in texts], float)
        for at in np.flatnonzero(found < 0):
            problem = f"has {texts[at][:40]!r}, which is not plainly one of {list(choices)}."
            raise self.sheet.mistake(cells[at], f"{problem} Give a choice under its name.")
        return found


@dataclass(frozen=True)
class Starts:
    vectors: Floats  # (count, genes)
    places: list[str]  # where each vector stands, for messages
    notes: list[str] = field(default_factory=list)  # what was read, and what was left out


def read_starts(file: Path, genes: int | None, parameters: Parameters | None = None) -> Starts:
    """Every list is a vector, and so is a column. A known `genes` settles what is left open."""
    sheet = read_sheet(file, MAX_START_BYTES, MAX_START_ROWS)
    advice = "Give each parameter's value under its name." if parameters else _ADVICE
    finder = Finder(sheet, len(parameters or ()) or genes, parameters or {}, advice)
    spread = [column for column in finder.genes(sheet.columns) if column.width == 1 and column.name]
    free = having(sheet.columns, *FREE) or [c for c in sheet.columns if c.name.lower() == "value"]
    columns = spread or [c for c in free if c.width > 1 or not c.name] or free
    if not columns:
        raise InputError(f"{file}: holds no vector. Write one as a list, such as [0.5, -1e-12].")
    by_name = bool(spread) or sum(bool(c.name) and c.width == 1 for c in columns) > 1
    cells = sheet.side_by_side(columns) if by_name else _start_cells(finder, columns)
    size = f"{counted(len(cells), 'vector')} of {counted(cells.shape[1], 'gene')}"
    notes = [f"Read {size} from {titles(columns)}.", *sheet.left_out(cells)]
    places = [f"{file}: {sheet.place(cell)}" for cell in cells.max(axis=1)]
    return Starts(finder.values(cells, by_name), places, notes)


def _start_cells(finder: Finder, columns: list[Column]) -> Indices:
    sheet, genes, width = finder.sheet, finder.count, columns[0].width
    cells, is_bare = sheet.stacked(columns), sheet.text and "[" not in sheet.text
    if counts_up(sheet.numbers[cells[:, 0]]) and genes != width > 1:
        if genes is None and len(cells) > 2:
            raise finder.unclear("the first column counts up. Is it a gene, or the rows' numbers?")
        if genes == width - 1 or (width == 2 and genes == len(cells)):
            cells = cells[:, 1:]
    for other in having(sheet.columns, *FREE) if width == 1 and not columns[0].name else ():
        if cells.min() < other.cells.max() < cells.max():
            raise sheet.mistake(other.cells.max(), f"has {titles([other])} before a gene.")
    if (cells.shape[1] == 1 and genes != 1) or (is_bare and genes == cells.size):
        return cells.reshape(1, -1)
    if is_bare and not genes and ",\n" in sheet.text and sheet.text.rstrip()[-1] != ",":
        raise finder.unclear("a line ends in a comma. Is this one vector, or several?")
    return cells


def series(columns: Sequence[Column]) -> list[list[Column]]:
    """Each family such as w0, w1, w2, in its numbers' order."""
    families: dict[str, list[Column]] = defaultdict(list)
    for column in sorted(columns, key=lambda column: (len(column.name), column.name.lower())):
        if numbered := re.fullmatch(r"(\D*)\d+", column.name):
            families[numbered[1].lower()].append(column)
    return list(families.values())


def counts_up(column: Floats) -> bool:
    """Whether a column looks like the rows' numbers."""
    return len(column) > 1 and column[0] in (0, 1) and bool((np.diff(column) == 1).all())
