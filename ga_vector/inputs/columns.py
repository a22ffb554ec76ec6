"""Tables with a header, whose headings label their cells."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from ga_vector.core.errors import InputError
from ga_vector.inputs.notation import NUMBER

Row = tuple[list[tuple[str, int]], list[int], list[float]]
"""The heading and count of each cell's numbers, each cell's line, and all the numbers."""

TITLE_LINES = 30
"""How far down a header is looked for."""
_NUMBER = re.compile(NUMBER)
_LIST = re.compile(rf"(?:\w*\()?[\[(\s]*+(?:{NUMBER}[\s,;]*+)++[\])\s]*+")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+\.\d+")


def find_table(text: str, file: Path) -> Iterator[Row] | None:
    """The rows under the header, if the text has one before its first numbers."""
    for skipped, line in enumerate(islice(io.StringIO(text), TITLE_LINES)):
        if "{" in line or line.count("[") != line.count("]"):
            break
        for delimiter in ",;\t| ":
            _, cells = next(_cells([line.lstrip("# ")], delimiter), (0, []))
            if _is_header(headings := _trimmed(cells)):
                _, first = next(_body(text, skipped, delimiter), (0, []))
                if _fits(first, headings, delimiter):
                    return _rows(_body(text, skipped, delimiter), headings, file)
        if not line.startswith("#") and re.search(r"\d\.\d+(?![.\d])|\[\s*[-\d]", line):
            break
    return None


def _is_header(cells: list[str]) -> bool:
    """Words, or the column numbers that pandas writes."""
    numbers = [cell for cell in cells if _LIST.fullmatch(cell)]
    counting = numbers == [str(number) for number in range(len(numbers))]
    enough = 4 if len(numbers) == len(cells) else 2 if cells[0] else 1
    return len(cells) > 1 and counting and (not numbers or len(numbers) >= enough)


def _fits(cells: list[str], headings: list[str], delimiter: str) -> bool:
    whole = all(cell.count("[") == cell.count("]") for cell in cells)
    parted = delimiter != " " or not any(re.search(r"[,;\t]", cell) for cell in cells)
    as_many = len(_trimmed(cells)) <= len(headings) <= len(cells)
    return whole and parted and as_many and any(map(_LIST.fullmatch, cells))


def _body(text: str, header: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(text), header + 1, None)
    for line, cells in _cells(lines, delimiter):
        if re.search(r"\w", "".join(cells)) and not cells[0].startswith("#"):
            yield header + 1 + line, cells


def _cells(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            yield rows.line_num, [cell.strip() for cell in row]
    except csv.Error:
        return  # a cell of over 128 kB: one long line of JSON, and no table


def _trimmed(cells: list[str]) -> list[str]:
    """Less the empty cells that a trailing delimiter leaves."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _rows(body: Iterator[tuple[int, list[str]]], headings: list[str], file: Path) -> Iterator[Row]:
    labels = [" ".join(re.findall(r"\w+", heading)) or "index" for heading in headings]
    singles = [(label, 1) for label in labels]
    for line, row in body:
        cells = _trimmed(row)
        if cells == headings:
            continue
        if len(cells) > len(labels):
            raise InputError(
                f"{file}: line {line} has {len(cells)} cells, and the header has {len(labels)}."
            )
        cells += [""] * (len(labels) - len(cells))
        try:
            shape, numbers = singles, list(map(float, cells))
        except ValueError:
            if not any(map(_LIST.fullmatch, cells)):
                continue  # a footnote
            lists = list(map(_numbers, cells))
            shape = [(label, len(inner)) for label, inner in zip(labels, lists, strict=True)]
            numbers = [number for inner in lists for number in inner]
        yield shape, [line] * len(labels), numbers


def _numbers(cell: str) -> list[float]:
    """A cell's numbers: none in text, and NaN where it is empty."""
    if _GROUPED.fullmatch(cell):
        return [float(cell.replace(",", ""))]
    if _LIST.fullmatch(cell):
        return list(map(float, _NUMBER.findall(cell)))
    return [] if cell else [math.nan]
