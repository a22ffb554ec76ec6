"""A table of numbers, such as the rows of a regression."""

import re
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.inputs.notation import line_at
from ga_vector.inputs.records import DataFile, Record

_INDEX = re.compile(r"index|id|unnamed 0", re.IGNORECASE)
_ENDS_IN_TEXT = re.compile(
    r'^-?[\d.]++(?:[eE][-+]?\d+)?[,;\t].*[,;\t]"?([^\W\d][\w -]*+)"?$', re.MULTILINE
)


def read_table(file: Path) -> Floats:
    """`(rows, columns)`, less a column that is headed as the index."""
    source = DataFile(file)
    rows: list[list[float]] = []
    # Text is otherwise passed over, which here would make a feature the target.
    if text := _ENDS_IN_TEXT.search(source.text or ""):
        line = line_at(text.string, text.start())
        raise source.mistake(line, f"ends in {text[1]!r}, where the target should be a number.")

    def take(record: Record) -> bool:
        (label, length), *shape = record.shape
        indexed = bool(shape and _INDEX.fullmatch(label))
        row, line = record.numbers[length * indexed :], record.lines[0]
        for label, length in record.shape[indexed:]:
            if shape and length != 1:
                raise source.mistake(
                    line,
                    f"has no plain number under {label!r}. Remove units and other marks.",
                )
        if not np.isfinite(row).all():
            raise source.mistake(
                line, "has an empty cell, NaN or infinity. Fill it in, or remove the row."
            )
        if rows and len(row) != len(rows[0]):
            raise source.mistake(line, f"has {len(row)} numbers where {len(rows[0])} are expected.")
        rows.append(row)
        return True

    source.scan(take)
    return np.array(rows, ndmin=2)
