"""Old logs: each vector is paired with the errors in the smallest record that holds both."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np

from ga_vector.errors import InputError
from ga_vector.facts import Floats, Hints, Mask
from ga_vector.inputs import labels
from ga_vector.inputs.pairing import Pairing, Pairs
from ga_vector.inputs.records import DataFile, Record
from ga_vector.inputs.starts import counts_up


class History:
    """The rows of a log. `holds` tells which genes of some vectors are within bounds."""

    def __init__(
        self, file: Path, genes: int, names: Sequence[str], holds: Callable[[Floats], Mask]
    ) -> None:
        self._source = DataFile(file)
        self._genes, self._names, self._holds = genes, tuple(names), holds
        self._pairing = Pairing(genes, self._names, self._stated_order())
        self._pair = lru_cache(64)(self._pairing.pair)  # most records have the same shape
        self._rows: list[Sequence[float]] = []
        self._lines: list[int] = []
        self._finish(self._source.scan(self._take))
        table = np.array(self._rows) + 0.0  # -0.0 is a repeat of 0.0
        self.vectors, self._errors = table[:, :genes], table[:, genes:]

    def place(self, row: int) -> str:
        return self._source.place(self._lines[row])

    def hints(self) -> Hints:
        """Each different row once, in the file's order, less those whose query failed."""
        table = np.hstack([self.vectors, self._errors])[np.isfinite(self._errors).all(axis=1)]
        if not len(table):
            raise InputError(f"{self._source.file}: every error in it is empty, NaN or infinite.")
        first = {row.tobytes(): number for number, row in reversed(list(enumerate(table)))}
        table = table[sorted(first.values())]
        return Hints(table[:, : self._genes], table[:, self._genes :])

    def _stated_order(self) -> tuple[int, ...]:
        """The errors' order, which a title such as `vector : validation, train` may give."""
        title = re.split(r"\d\.\d|\[\s*[-\d]", (self._source.text or "")[:2000])[0]
        for line in reversed(title.splitlines()):
            if len(named := labels.errors_named(line, self._names)) == len(self._names):
                return tuple(named)
        return tuple(range(len(self._names)))

    def _take(self, record: Record) -> bool:
        pairs = self._pair(tuple(record.shape))
        if pairs.odd or not pairs.rows:
            return False
        self._keep(record, pairs)
        return True

    def _keep(self, record: Record, pairs: Pairs) -> None:
        for row in pairs.rows:
            self._rows.append([record.numbers[place] for place in row.places])
            self._lines.append(record.lines[row.at])

    def _finish(self, rest: Record) -> None:
        """Read what no bracket or line made whole."""
        pairs = self._pairing.pair(tuple(rest.shape))
        if not self._rows and not pairs.vectors:
            self._read_bare_rows(rest)
            return
        for (label, length), line in zip(rest.shape, rest.lines, strict=True):
            if not label and length > len(self._names) + 1 and length != self._genes:
                raise self._wrong_length(line, length, self._genes)
        if pairs.odd is None:
            self._keep(rest, pairs)
        elif pairs.vectors > len(self._rows):  # else they are asides, such as a generation's best
            raise self._unpaired(rest.lines[pairs.odd[0]], pairs.odd[1])
        errors = np.array(self._rows)[:, self._genes :]
        if len(errors) > 2 and any(map(counts_up, errors.T)):
            raise self._unpaired(self._lines[0], len(self._names) - 1)

    def _read_bare_rows(self, rest: Record) -> None:
        """Rows of numbers with nothing to show where the vector is."""
        rows: dict[int, list[float]] = {}
        ends = accumulate(length for _, length in rest.shape)
        for (label, length), line, end in zip(rest.shape, rest.lines, ends, strict=True):
            if length > 1 and not labels.names_result(label):
                rows.setdefault(line, []).extend(rest.numbers[end - length : end])
        width = self._genes + len(self._names)
        if not rows:
            raise InputError(
                f"{self._source.file}: holds no vector of {self._genes} genes with its errors. "
                f"Each row should be like `[genes] : [{', '.join(self._names)}]`."
            )
        first, length = next((line, len(row)) for line, row in rows.items())
        for line, row in rows.items():
            if len(row) != length:
                wrong = (line, len(row)) if length == width else (first, length)
                raise self._wrong_length(*wrong, self._genes if length != width else width)
        table = np.array(list(rows.values()))
        if counts_up(table[:, 0]) and (length == width + 1 or len(table) > 2):
            table = table[:, 1:]
        if table.shape[1] != width:
            raise self._source.mistake(
                first,
                f"has {table.shape[1]} numbers, where {self._genes} genes and {self._needed}. "
                "If there are other columns, add a header that names each one.",
            )
        self._rows, self._lines = self._vector_first(table, first).tolist(), list(rows)

    def _vector_first(self, table: Floats, line: int) -> Floats:
        """The reading in which genes are within bounds or, failing that, no error is negative."""
        genes = self._genes
        readings = [table, np.roll(table, -len(self._names), axis=1)]
        merits = [
            (self._holds(rows[:, :genes]).all(axis=1).mean() > 0.5, not (rows[:, genes:] < 0).any())
            for rows in readings
        ]
        if merits[0] == merits[1] and merits[0][0]:
            raise self._source.mistake(
                line,
                "could have its errors before or after its vector. Add a header that names the "
                f"columns, such as w0, w1, …, {', '.join(self._names)}.",
            )
        rows = readings[merits[1] > merits[0] and merits[1][0]]
        return np.hstack([rows[:, :genes], rows[:, genes:][:, np.argsort(self._pairing.order)]])

    @property
    def _needed(self) -> str:
        count = len(self._names)
        return f"{count} error{'s are' if count > 1 else ' is'} needed: {', '.join(self._names)}"

    def _wrong_length(self, line: int, length: int, expected: int) -> InputError:
        return self._source.mistake(line, f"has {length} numbers where {expected} are expected.")

    def _unpaired(self, line: int, count: float) -> InputError:
        if count == int(count) and count != len(self._names):
            held = {0: "no number", 1: "one number"}.get(int(count), f"{count:g} numbers")
            return self._source.mistake(line, f"holds {held} for a vector, where {self._needed}.")
        return self._source.mistake(
            line, "begins vectors and errors that do not pair up. Remove any that stand alone."
        )
