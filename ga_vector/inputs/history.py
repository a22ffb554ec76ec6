"""Old logs: each vector is paired with the errors in the smallest record that holds both."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ga_vector.core.batch import Hints
from ga_vector.core.errors import InputError
from ga_vector.inputs import labels
from ga_vector.inputs.bare import Holds, read_bare_rows
from ga_vector.inputs.pairing import Pairing, Pairs
from ga_vector.inputs.records import DataFile, Record
from ga_vector.inputs.starts import counts_up


class History:
    def __init__(self, file: Path, genes: int, names: Sequence[str], holds: Holds) -> None:
        self._source = DataFile(file)
        self._genes, self._names = genes, tuple(names)
        self._pairing = Pairing(genes, self._names, self._stated_order())
        self._pair = lru_cache(64)(self._pairing.pair)  # most records have the same shape
        self._rows: list[list[float]] = []
        self._lines: list[int] = []
        self._finish(self._source.scan(self._take), holds)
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

    def _finish(self, rest: Record, holds: Holds) -> None:
        """Read what no bracket or line made whole."""
        pairs = self._pairing.pair(tuple(rest.shape))
        if not self._rows and not pairs.vectors:
            table, self._lines = read_bare_rows(self._source, rest, self._pairing, holds)
            self._rows = table.tolist()
            return
        self._refuse_other_lengths(rest)
        # A few vectors beside many whole rows are asides, such as the start or a generation's best.
        if pairs.odd and pairs.vectors > len(self._rows):
            raise self._unpaired(rest.lines[pairs.odd[0]], pairs.odd[1])
        if not pairs.odd and (pairs.vectors > 1 or len(self._rows) < 2):
            self._keep(rest, pairs)
        errors = np.array([row[self._genes :] for row in self._rows])
        if len(errors) > 2 and any(map(counts_up, errors.T)):  # an index has passed for an error
            raise self._unpaired(self._lines[0], len(self._names) - 1)

    def _refuse_other_lengths(self, rest: Record) -> None:
        lines = {line for _, numbers, line in rest.lists() if len(numbers) == self._genes}
        for label, numbers, line in rest.lists():
            is_vector = not label or labels.names_vector(label)
            if is_vector and len(numbers) > len(self._names) and line not in lines:
                problem = f"has {len(numbers)} numbers where {self._genes} genes are expected."
                raise self._source.mistake(line, problem)

    def _unpaired(self, line: int, count: float) -> InputError:
        needed = len(self._names)
        if count != int(count) or count == needed:
            problem = "begins vectors and errors that do not pair up. Remove any that stand alone."
        else:
            held = {0: "no error", 1: "one number"}.get(int(count), f"{count:g} numbers")
            problem = (
                f"holds {held} for a vector, where {needed} error{'s are' if needed > 1 else ' is'}"
                f" needed: {', '.join(self._names)}."
            )
        return self._source.mistake(line, problem)
