"""Logs whose rows are bare numbers, with no bracket or name to show where the vector is."""

from collections.abc import Callable

import numpy as np

from ga_vector.core.arrays import Floats, Mask
from ga_vector.core.errors import InputError
from ga_vector.inputs import labels
from ga_vector.inputs.pairing import Pairing
from ga_vector.inputs.records import DataFile, Record
from ga_vector.inputs.starts import counts_up

Holds = Callable[[Floats], Mask]
"""Which genes of some vectors are within their bounds."""


def read_bare_rows(
    source: DataFile, whole: Record, pairing: Pairing, holds: Holds
) -> tuple[Floats, list[int]]:
    """Rows of a vector and then its errors, and their lines."""
    genes, names = pairing.genes, ", ".join(pairing.names)
    width, needed = genes + len(pairing.names), f"{genes} genes and the errors ({names}) are needed"
    lines, rows = _rows(whole, pairing)
    if not rows:
        raise InputError(
            f"{source.file}: holds no vector with its errors. Write each as [genes] : [{names}]."
        )
    if results := [label for label, _, _ in whole.lists() if labels.names_result(label)]:
        found = (
            f"{len(rows[0])} numbers beside its {' and '.join(list(dict.fromkeys(results))[:3])}"
        )
        raise source.mistake(lines[0], f"has {found}, where {needed}.")
    indexed = len({len(row) for row in rows}) == 1 and counts_up(np.array([row[0] for row in rows]))
    if indexed and (len(rows[0]) > width or len(rows) > 2):
        rows = [row[1:] for row in rows]
    for line, row in zip(lines, rows, strict=True):
        if len(row) != width:
            raise source.mistake(
                line,
                f"has {len(row)} numbers, where {needed}. "
                "If there are other columns, add a header that names each one.",
            )
    table = _vector_first(np.array(rows), genes, holds)
    if table is None:
        raise source.mistake(
            lines[0],
            "could have its errors before or after its vector. "
            f"Add a header that names the columns, such as w0, w1, …, {names}.",
        )
    return np.hstack([table[:, :genes], table[:, genes:][:, np.argsort(pairing.order)]]), lines


def _rows(whole: Record, pairing: Pairing) -> tuple[list[int], list[list[float]]]:
    lines: list[int] = []
    rows: list[list[float]] = []
    for label, numbers, line in whole.lists():
        if labels.names_result(label) or (len(numbers) < 2 and labels.names_bookkeeping(label)):
            continue
        has_room = bool(rows) and len(rows[-1]) < pairing.genes + len(pairing.names)
        is_half = len(numbers) == pairing.genes == len(pairing.names)
        on_same_line = bool(rows) and line == lines[-1]
        if (is_half and has_room) or (on_same_line and (has_room or len(numbers) < 2)):
            rows[-1] += numbers
        else:
            lines.append(line)
            rows.append(numbers)
    return lines, rows


def _vector_first(table: Floats, genes: int, holds: Holds) -> Floats | None:
    """The reading in which the genes are within bounds or, if both are, no error is negative."""
    readings = [table, np.roll(table, genes, axis=1)]
    fitting = [rows for rows in readings if holds(rows[:, :genes]).all(axis=1).mean() > 0.5]
    if len(fitting) < 2:
        return (fitting or readings)[0]
    fitting = [rows for rows in fitting if not (rows[:, genes:] < 0).any()]
    return fitting[0] if len(fitting) == 1 else None
