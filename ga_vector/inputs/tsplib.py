"""TSPLIB files (Reinelt, 1995): symmetric instances in, tours in and out."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.errors import InputError

MAX_BYTES = 50_000_000
MAX_CITIES = 200_000
# Up to here, sums of distances are exact in floating point.
MAX_NUMBER = 1e12
# Between cities that are typically closer than this, rounding would decide the tour.
LEAST_SPACING = 5

_KEYWORD = re.compile(r"([A-Za-z_]+)[\s:]*(.*)")
_SEPARATORS = str.maketrans(",;", "  ")
# The triangle that each format lists row by row, and its distance from the diagonal.
# In a symmetric matrix, one triangle's columns are the other's rows.
_TRIANGLES = {
    "UPPER_ROW": (np.triu_indices, 1),
    "LOWER_COL": (np.triu_indices, 1),
    "UPPER_DIAG_ROW": (np.triu_indices, 0),
    "LOWER_DIAG_COL": (np.triu_indices, 0),
    "LOWER_ROW": (np.tril_indices, -1),
    "UPPER_COL": (np.tril_indices, -1),
    "LOWER_DIAG_ROW": (np.tril_indices, 0),
    "UPPER_DIAG_COL": (np.tril_indices, 0),
}


@dataclass(frozen=True)
class Instance:
    rule: str
    """The file's EDGE_WEIGHT_TYPE."""
    ids: Indices
    """The cities' numbers in the file, rising. Every table's rows are in this order."""
    table: Floats
    """`(cities, 2)` coordinates, or the whole matrix."""
    places: Floats | None
    """`(cities, 2)`: where to draw them."""


def parse_instance(text: str, source: object, rules: Collection[str]) -> Instance:
    file = _File(text, source)
    file.choice("TYPE", ["TSP"], default="TSP")
    rule = file.choice("EDGE_WEIGHT_TYPE", rules)
    if "FIXED_EDGES_SECTION" in file.sections:
        raise file.mistake("fixed edges are not supported. Remove the FIXED_EDGES_SECTION")
    if rule != "EXPLICIT":
        ids, table = file.points("NODE_COORD_SECTION")
        spacing = np.ptp(table, axis=0).max() / math.sqrt(len(ids))
        if spacing < LEAST_SPACING and rule != "GEO" and (table % 1).any():
            raise file.mistake(
                f"{rule} rounds distances to whole numbers, and these cities are too close "
                "together for that. Multiply their coordinates by 1000 or more"
            )
        return Instance(rule, ids, table, table[:, ::-1] if rule == "GEO" else table)
    matrix = file.matrix()
    shown = sorted(file.sections.keys() & {"DISPLAY_DATA_SECTION", "NODE_COORD_SECTION"})
    places = file.points(shown[0])[1] if shown else None
    return Instance(rule, np.arange(len(matrix)) + 1, matrix, places)


def parse_tour(text: str, source: object) -> list[int]:
    """The cities' numbers in the file's first tour."""
    file = _File(text, source)
    numbers = np.append(file.numbers("TOUR_SECTION"), -1)
    return [*map(int, file.whole(numbers[: np.argmax(numbers == -1)]))]


def format_tour(ids: Collection[int], length: float) -> str:
    header = ["NAME : best.tour", f"COMMENT : Length {length:.15g}", "TYPE : TOUR"]
    return _lines([*header, f"DIMENSION : {len(ids)}", "TOUR_SECTION", *ids, -1])


def format_instance(points: Indices) -> str:
    header = ["NAME : generated", "TYPE : TSP", f"DIMENSION : {len(points)}"]
    rows = (f"{number} {x} {y}" for number, (x, y) in enumerate(points.tolist(), 1))
    return _lines([*header, "EDGE_WEIGHT_TYPE : EUC_2D", "NODE_COORD_SECTION", *rows])


def _lines(lines: Iterable[object]) -> str:
    return "".join(f"{line}\n" for line in lines) + "EOF\n"


class _File:
    """A file's `KEY: value` lines, and the lines of each of its sections by their numbers."""

    def __init__(self, text: str, source: object) -> None:
        self._source = source
        if not text.strip():
            raise self.mistake("is empty")
        self._header: dict[str, str] = {}
        self.sections: dict[str, dict[int, str]] = {}
        section: dict[int, str] | None = None
        for number, line in enumerate(text.translate(_SEPARATORS).splitlines(), 1):
            line = line.strip()
            keyword = _KEYWORD.match(line)
            key, value = (keyword[1].upper(), keyword[2]) if keyword else ("", "")
            if key == "EOF":
                break
            if key.endswith("_SECTION"):
                section = self.sections.setdefault(key, {})
                line = value
            elif keyword and (section is None or ":" in line):
                self._header[key] = (value.upper().split() or [""])[0]
                continue
            if section is not None and line and not line.startswith("#"):
                section[number] = line

    def mistake(self, problem: str, line: int | None = None) -> InputError:
        return InputError(f"{self._source}{f':{line}' if line else ''}: {problem}.")

    def choice(self, key: str, allowed: Collection[str], default: str = "") -> str:
        value = self._header.get(key, default)
        if value not in allowed:
            found = f"{key} is {value[:40]!r}" if value else f"has no {key} line, as TSPLIB asks"
            raise self.mistake(f"{found}. It can be: {', '.join(allowed)}")
        return value

    def numbers(self, section: str) -> Floats:
        return np.concatenate([self._row(*line) for line in self._section(section).items()])

    def whole(self, numbers: Floats) -> Indices:
        if (numbers % 1).any():
            raise self.mistake(f"{numbers[numbers % 1 != 0][0]} is not a city's number")
        return numbers.astype(np.intp)

    def points(self, section: str) -> tuple[Indices, Floats]:
        """The cities' numbers and their coordinates, sorted by number."""
        lines = self._section(section)
        size = self._dimension(default=len(lines))
        rows = []
        for number, line in lines.items():
            rows.append(self._row(number, line))
            if len(rows[-1]) != 3:
                raise self.mistake("needs 3 numbers for a city, as in: 7 565.5 1275", number)
        if len(rows) != size:
            raise self.mistake(f"DIMENSION is {size}, but {section} has {len(rows)} cities")
        table = np.array(rows)
        ids, firsts, counts = np.unique(table[:, 0], return_index=True, return_counts=True)
        if len(ids) < size:
            raise self.mistake(f"city {ids[counts.argmax()]:.15g} is listed more than once")
        return self.whole(ids), table[firsts, 1:]

    def matrix(self) -> Floats:
        form = self.choice("EDGE_WEIGHT_FORMAT", ["FULL_MATRIX", *_TRIANGLES])
        size, weights = self._dimension(), self.numbers("EDGE_WEIGHT_SECTION")
        triangle, offset = _TRIANGLES.get(form, (None, 0))
        needed = size * (size + 1) // 2 - abs(offset) * size if triangle else size * size
        if len(weights) != needed:
            raise self.mistake(f"{size} cities in {form} need {needed} weights, not {len(weights)}")
        if triangle:
            matrix = np.zeros((size, size))
            matrix[triangle(size, offset)] = matrix.T[triangle(size, offset)] = weights
        else:
            matrix = weights.reshape(size, size)
        np.fill_diagonal(matrix, 0)
        for wrong, how in (
            (matrix != matrix.T, "differs by direction"),
            (matrix < 0, "is negative"),
        ):
            if wrong.any():
                one, other = np.argwhere(wrong)[0] + 1
                raise self.mistake(f"the distance between cities {one} and {other} {how}")
        return matrix

    def _dimension(self, default: int | None = None) -> int:
        text = self._header.get("DIMENSION", str(default))
        if not re.fullmatch(r"[0-9]{1,9}", text) or not 3 <= int(text) <= MAX_CITIES:
            raise self.mistake(f"DIMENSION must be the number of cities, from 3 to {MAX_CITIES:,}")
        return int(text)

    def _section(self, name: str) -> dict[int, str]:
        if not self.sections.get(name):
            raise self.mistake(f"needs a line {name}, with the data below it")
        return self.sections[name]

    def _row(self, number: int, line: str) -> Floats:
        return np.array([self._number(number, word) for word in line.split()])

    def _number(self, line: int, word: str) -> float:
        try:
            value = float(word)
        except ValueError:
            value = math.nan
        if not abs(value) <= MAX_NUMBER:
            raise self.mistake(f"{word[:40]!r} is not a number within ±{MAX_NUMBER:g}", line)
        return value
