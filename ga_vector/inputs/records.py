"""Any file as lists of numbers, each labelled by the words before it or by its column's heading.

A pair of brackets, a line and a table's row are each a record. A reader is offered the innermost
records first, and what it does not take becomes part of the record around it.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from ga_vector.core.errors import InputError
from ga_vector.inputs.columns import find_table
from ga_vector.inputs.files import decode, read_bytes
from ga_vector.inputs.labels import names_result
from ga_vector.inputs.notation import NUMBER, plain_notation

Shape = tuple[tuple[str, int], ...]
"""The label and the length of each list in a record."""

MAX_DEPTH = 100
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_SEPARATORS = str.maketrans(",;|\"'", "     ")
_TOKEN = re.compile(
    rf"""
    (?P<mark> [\[\]{{}})\n] | \( (?![^()\[\d\n]{{0,200}}\)) )
    # Comments, times, and the numbers in titles such as `Query #3` or `Generation 3`, are words.
    | \#\d++(?=[: ][^\[\n]{{0,80}}\[) | \#[^\n]* | \d\d?:\d\d:\d\d(?:[.,]\d+)?
    | (?<=[^\W\d][ ]) \d++ (?![.eE]|[ \t,;|]*+[-+.\d])
    | (?P<numbers> {NUMBER} (?: [ \t,;|"']++ {NUMBER} )*+ )
    | [^\W\d]\w*+
    """,
    re.VERBOSE,
)
_EMPTY_CELL = re.compile(r"[,;](?= *[,;])")


@dataclass(slots=True)
class Record:
    label: str = ""
    closer: str = "\n"
    shape: list[tuple[str, int]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Where each list begins."""
    numbers: list[float] = field(default_factory=list)
    """All the lists, end to end."""

    def add(self, label: str, numbers: list[float], line: int) -> None:
        self.shape.append((label, len(numbers)))
        self.lines.append(line)
        self.numbers += numbers

    def lists(self) -> Iterator[tuple[str, list[float], int]]:
        """The label, numbers and line of each list."""
        start = 0
        for (label, length), line in zip(self.shape, self.lines, strict=True):
            yield label, self.numbers[start : start + length], line
            start += length

    def absorb(self, inner: "Record") -> None:
        self.shape += inner.shape
        self.lines += inner.lines
        self.numbers += inner.numbers


Taker = Callable[[Record], bool]


class DataFile:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._content = read_bytes(file)
        is_array = self._content.startswith(np.lib.format.MAGIC_PREFIX)
        self.text = None if is_array else plain_notation(decode(self._content, file), file)

    def scan(self, take: Taker) -> Record:
        """Offer each record to `take`, and return the whole of what it left."""
        if self.text is None:
            return _offer(self._array_rows(), take)
        if table := find_table(self.text, self.file):
            return _offer((Record("", "\n", *row) for row in table), take)
        return _Scanner(self.file, take).scan(self.text)

    def mistake(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.place(line)} {problem}")

    def place(self, line: int) -> str:
        return f"{self.file}: {'row' if self.text is None else 'line'} {line}"

    def _array_rows(self) -> Iterable[Record]:
        try:
            array = np.load(io.BytesIO(self._content), allow_pickle=False)
            array = np.atleast_2d(array.astype(float, casting="same_kind"))
            rows = array.reshape(-1, array.shape[-1])
        except (ValueError, TypeError, EOFError, MemoryError):
            raise InputError(f"{self.file}: is not a whole array of real numbers.") from None
        for number, row in enumerate(rows, 1):
            yield Record("", "]", [("", len(row))], [number], row.tolist())


def _offer(records: Iterable[Record], take: Taker) -> Record:
    rest = Record()
    for record in records:
        if not take(record):
            rest.absorb(record)
    return rest


class _Scanner:
    def __init__(self, file: Path, take: Taker) -> None:
        self._file, self._take = file, take
        self._open = [Record(), Record()]  # the file, the line, and then each open bracket
        self._opened_at: list[int] = []

    def scan(self, text: str) -> Record:
        line, words_from, continues = 1, 0, False
        text += "\n"
        for token in _TOKEN.finditer(text):
            mark, record = token["mark"], self._open[-1]
            if token.lastgroup is None or (mark in (")", "]", "}") and mark != record.closer):
                continue
            if mark == "\n":
                line += 1
                if record.closer == "\n":
                    self._close()
                    self._open.append(Record())
                    continues = False
                continue
            label = _label(text[words_from : token.start()], record.closer == "}", record.label)
            words_from = token.end()
            if mark is None:
                cells = _EMPTY_CELL.sub(" nan", token[0]).translate(_SEPARATORS).split()
                numbers = list(map(float, cells))
                if continues and not label:  # a list that is wrapped over lines
                    label, length = record.shape.pop()
                    record.add(label, numbers, record.lines.pop())
                    record.shape[-1] = (label, length + len(numbers))
                else:
                    record.add(label or record.label, numbers, line)
            elif mark == record.closer:
                self._opened_at.pop()
                self._close()
            else:
                self._begin(Record(label or record.label, _CLOSERS[mark]), line)
            continues = mark is None and record.closer in "])"
        if self._opened_at:
            raise InputError(
                f"{self._file}: line {self._opened_at[-1]} opens a bracket that is never closed. "
                "Was the file cut short?"
            )
        return self._open[0]

    def _begin(self, record: Record, line: int) -> None:
        if len(self._opened_at) == MAX_DEPTH:
            raise InputError(f"{self._file}: line {self._opened_at[0]} opens too many brackets.")
        self._open.append(record)
        self._opened_at.append(line)

    def _close(self) -> None:
        record = self._open.pop()
        if record.shape and not self._take(record):
            self._open[-1].absorb(record)


@lru_cache(1024)
def _label(between: str, in_braces: bool, outer: str) -> str:
    """The words that name a list: its key, the rest of its line, or a `Heading:` above it."""
    *earlier, words = re.split(r"[,\n]" if in_braces else r"\n", between)
    if not re.search(r"\w", words) and earlier and earlier[-1].rstrip().endswith((":", "=")):
        words = earlier[-1]
    label = " ".join(re.findall(r"\w+", words))
    # In `"validation": {"mse": 2}`, it takes both keys to say which error this is.
    return f"{outer} {label}" if outer and names_result(label) else label
