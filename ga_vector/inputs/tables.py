"""A table of numbers, such as the rows of a regression."""

import re
from pathlib import Path

import numpy as np

from ga_vector.facts import Floats
from ga_vector.inputs.records import DataFile, Record

_INDEX = re.compile(r"index|id|unnamed 0", re.IGNORECASE)


def read_table(file: Path) -> Floats:
    """`(rows, columns)`, less a column that is headed as the index."""
    source = DataFile(file)
    rows: list[list[float]] = []

    def take(record: Record) -> bool:
        (label, length), *shape = record.shape
        indexed = bool(shape and _INDEX.fullmatch(label))
        row, line = record.numbers[length * indexed :], record.lines[0]
        for label, length in record.shape[indexed:]:
            if shape and length != 1:
                raise source.mistake(line, f"needs one number in each column, as in {label!r}.")
        if not np.isfinite(row).all():
            raise source.mistake(line, "has an empty cell or NaN. Fill it in, or remove the row.")
        if rows and len(row) != len(rows[0]):
            raise source.mistake(line, f"has {len(row)} numbers where {len(rows[0])} are expected.")
        rows.append(row)
        return True

    source.scan(take)
    return np.array(rows, ndmin=2)
