"""A table of numbers, such as the rows of a regression."""

from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.inputs.files import read_sheet


def read_table(file: Path) -> Floats:
    """`(rows, columns)`, less a column that is headed as the index."""
    sheet = read_sheet(file)
    columns = [c for c in sheet.columns if c.name.lower() not in ("index", "id", "unnamed: 0")]
    columns = [c for c in columns if c.numeric or (c.name and len(c.cells) * 2 > sheet.height)]
    join = sheet.stacked if any(column.width > 1 for column in columns) else sheet.side_by_side
    cells = join(columns) if columns else np.empty((0, 0), int)
    table = sheet.values(cells)
    for row in cells[~np.isfinite(table).all(axis=1)]:
        raise sheet.mistake(row.max(), "has an empty cell, NaN or infinity. Fill or remove it.")
    return table
