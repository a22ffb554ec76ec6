"""Start files: every list of numbers is a vector, and a file of single numbers is one vector."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.inputs import labels
from ga_vector.inputs.notation import NUMBER, line_at
from ga_vector.inputs.records import DataFile, Record, Shape

# Elsewhere such text is passed over as words. Here that would lose a gene.
_MISTYPED = re.compile(
    rf"""
    \#[^\n]* | \d{{1,4}}[-./:]\d\d[-./:]\d\d[\w.:+]*
    | (?P<formula> (?<![\w.]) -?[\d.]++ (?: \]?[ ]?[*×^]++[ ]?-?\d | /\d++, | [ ]e-\d ) [\d*^-]*+ )
    | ,[ ]* (?P<fraction> -?\d++/\d++ ) (?=\])
    | {NUMBER}
    | (?P<number> (?<![\w.]) -?(?:\d*\.\d|\d+[eE]-|\.\.\.(?=[\s,]*[-\d])) [^\s,;\])]* )
    | [\[,] [ ]* (?P<sign> -[ ]+\d[\d.]* )
    | (?<=[\[,]) [ ]* (?P<word> [^\W\d]\w*+ ) (?=[ ]*\]|,[ ]*-?\d[^\[\n]{{0,999}}\])
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Starts:
    vectors: Floats
    """`(count, genes)`."""
    places: list[str]
    """Where each vector stands, for messages."""


def read_starts(file: Path, genes: int | None = None) -> Starts:
    """The vectors of a file. `genes`, if it is known, settles what the file leaves open."""
    source = DataFile(file)
    _refuse_mistyped(source)
    rows: list[tuple[int, list[float]]] = []

    def take(record: Record) -> bool:
        found = _vectors(tuple(record.shape))
        rows.extend((record.lines[at], [record.numbers[i] for i in places]) for at, places in found)
        return bool(found)

    rest = source.scan(take)
    singles = _singles(rest, {line for line, _ in rows})
    if rows or genes == 1:
        rows += [(line, [number]) for line, label, number in singles if not (rows and label)]
        rows.sort(key=lambda row: row[0])
    elif singles:
        rows = [(singles[0][0], [number for _, _, number in singles])]
    if not rows:
        raise InputError(f"{file}: holds no vector. Write one as a list, such as [0.5, -1e-12].")
    for line, row in rows:
        if len(row) != len(rows[0][1]):
            raise source.mistake(
                line,
                f"has {len(row)} number{'s' * (len(row) != 1)} where {len(rows[0][1])} are "
                "expected. A start file holds only vectors; a log of errors goes to --history.",
            )
    vectors = _without_index(np.array([row for _, row in rows]), genes, file)
    return Starts(vectors, [source.place(line) for line, _ in rows])


def counts_up(column: Floats) -> bool:
    """Whether a column looks like the rows' numbers."""
    return len(column) > 1 and column[0] in (0, 1) and bool((np.diff(column) == 1).all())


@lru_cache(64)
def _vectors(shape: Shape) -> list[tuple[int, list[int]]]:
    """For each vector in a record, the list that it begins at and the places of its numbers."""
    ends = np.cumsum([length for _, length in shape]).tolist()
    lists = [
        (at, list(range(ends[at] - length, ends[at])))
        for at, (label, length) in enumerate(shape)
        if length > 1 and not labels.names_result(label) and not labels.names_others(label)
    ]
    genes = labels.gene_order(
        {at: label for at, (label, length) in enumerate(shape) if length == 1}
    )
    if lists or len(genes) < 2:
        return lists
    return [(genes[0], [ends[at] - 1 for at in genes])]


def _singles(rest: Record, vector_lines: set[int]) -> list[tuple[int, str, float]]:
    """The line, label and value of each number that stands alone and may be a gene."""
    singles = [
        (line, label, numbers[0])
        for label, numbers, line in rest.lists()
        if len(numbers) == 1
        and line not in vector_lines
        and not (labels.names_result(label) or labels.names_bookkeeping(label))
    ]
    lines, numbers = [line for line, _, _ in singles], [number for _, _, number in singles]
    is_numbered = lines[::2] == lines[1::2] and counts_up(np.array(numbers[::2]))  # as in `3: 0.5`
    return singles[1::2] if is_numbered else singles


def _without_index(vectors: Floats, genes: int | None, file: Path) -> Floats:
    if not counts_up(vectors[:, 0]) or genes == vectors.shape[1]:
        return vectors
    if genes == vectors.shape[1] - 1:
        return vectors[:, 1:]
    if genes == len(vectors) and vectors.shape[1] == 2:
        return vectors[:, 1:].T
    if genes is None and len(vectors) > 2:
        raise InputError(
            f"{file}: the first column counts up. Is it a gene, or the rows' numbers? "
            "Say how many genes there are with space.genes."
        )
    return vectors


def _refuse_mistyped(source: DataFile) -> None:
    text = source.text or ""
    for token in _MISTYPED.finditer(text):
        if token.lastgroup:
            word = token[token.lastgroup][:40]
            raise source.mistake(line_at(text, token.start()), f"has {word!r}, which is no number.")
