"""Start files: every list of numbers is a vector, and so is a column of single numbers."""

from dataclasses import dataclass, field
from pathlib import Path

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.errors import InputError
from ga_vector.inputs.files import read_sheet
from ga_vector.inputs.genes import FREE, Finder, Parameters, counts_up
from ga_vector.inputs.sheet import Column, counted, having, titles

MAX_BYTES, MAX_ROWS = 10_000_000, 50_000
_ADVICE = "Say how many genes there are with space.genes, or write each vector as a list."


@dataclass(frozen=True)
class Starts:
    vectors: Floats  # (count, genes)
    places: list[str]  # where each vector stands, for messages
    notes: list[str] = field(default_factory=list)  # what was read, and what was left out


def read_starts(
    file: Path, genes: int | None = None, *, parameters: Parameters | None = None
) -> Starts:
    """The vectors of a file. `genes`, if it is known, settles what the file leaves open."""
    sheet = read_sheet(file, MAX_BYTES, MAX_ROWS)
    advice = "Give each parameter's value under its name." if parameters else _ADVICE
    finder = Finder(sheet, len(parameters or ()) or genes, parameters or {}, advice)
    spread = [column for column in finder.genes(sheet.columns) if column.width == 1 and column.name]
    free = having(sheet.columns, *FREE) or [c for c in sheet.columns if c.name.lower() == "value"]
    columns = spread or [c for c in free if c.width > 1 or not c.name] or free
    if not columns:
        raise InputError(f"{file}: holds no vector. Write one as a list, such as [0.5, -1e-12].")
    by_name = bool(spread) or sum(bool(c.name) and c.width == 1 for c in columns) > 1
    cells = sheet.side_by_side(columns) if by_name else _vectors(finder, columns)
    size = f"{counted(len(cells), 'vector')} of {counted(cells.shape[1], 'gene')}"
    notes = [f"Read {size} from {titles(columns)}.", *sheet.left_out(cells)]
    places = [f"{file}: {sheet.place(cell)}" for cell in cells.max(axis=1)]
    return Starts(finder.values(cells, by_name), places, notes)


def _vectors(finder: Finder, columns: list[Column]) -> Indices:
    sheet, genes, width = finder.sheet, finder.count, columns[0].width
    cells, is_bare = sheet.stacked(columns), sheet.text and "[" not in sheet.text
    if counts_up(sheet.numbers[cells[:, 0]]) and genes != width > 1:
        if genes is None and len(cells) > 2:
            raise finder.doubt("the first column counts up. Is it a gene, or the rows' numbers?")
        if genes == width - 1 or (width == 2 and genes == len(cells)):
            cells = cells[:, 1:]
    for other in having(sheet.columns, *FREE) if width == 1 and not columns[0].name else ():
        if cells.min() < other.cells.max() < cells.max():
            raise sheet.mistake(other.cells.max(), f"has {titles([other])} before a gene.")
    if (cells.shape[1] == 1 and genes != 1) or (is_bare and genes == cells.size):
        return cells.reshape(1, -1)
    if is_bare and not genes and ",\n" in sheet.text and sheet.text.rstrip()[-1] != ",":
        raise finder.doubt("a line ends in a comma. Is this one vector, or several?")
    return cells
