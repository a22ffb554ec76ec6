"""The array types of the whole package, two containers, and copies for users."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Genes = NDArray[Any]
"""One candidate `(genes,)` or several `(count, genes)`: floats for vectors, otherwise integers."""
Arrays = Mapping[str, Floats]
"""Named arrays: the form in which a journal keeps a strategy's state."""


@dataclass(frozen=True)
class Stored:
    """A record of numbers and arrays, each with a default, that a journal can keep."""

    def arrays(self) -> Arrays:
        return {name: np.array(value, float) for name, value in vars(self).items()}

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        """A field that is missing keeps its default, whose type every field takes."""
        values: dict[str, Any] = {}
        for name, default in vars(cls()).items():
            if name in arrays:
                value = arrays[name].astype(np.asarray(default).dtype)
                values[name] = value if value.ndim else value.item()
        return cls(**values)


def empty(dtype: type = float) -> Any:
    """A dataclass field whose default is an empty array."""
    return field(default_factory=lambda: np.empty(0, dtype))


def users_copy(genes: Genes) -> Genes:
    """Genes that are safe to change in place, and whose integers do not overflow in a sum."""
    return genes.astype(float if genes.dtype.kind == "f" else int)


class GrowingArray:
    """An array that grows by doubling, so that adding a row takes constant time."""

    def __init__(self, fill: float = 0.0, *shape: int) -> None:
        """`fill` and `shape` are those of a row that `grow` adds."""
        self._fill = fill
        self._room: Genes = np.full((0, *shape), fill)
        self.rows = self._room

    def __getstate__(self) -> dict[str, Any]:
        """In a copy, `rows` would no longer be a view of the room."""
        return vars(self) | {"_room": self.rows}

    def grow(self, count: int) -> None:
        start, room = len(self.rows), self._room
        if start + count > len(room):
            self._room = np.empty((2 * start + count, *room.shape[1:]), room.dtype)
            self._room[:start] = self.rows
        self.rows = self._room[: start + count]
        self.rows[start:] = self._fill

    def extend(self, rows: Genes) -> None:
        """The first rows fix the type and the shape."""
        if not (start := len(self.rows)):
            self.rows = self._room = rows[:0]
        if len(rows):
            self.grow(len(rows))
            self.rows[start:] = rows
