"""Markdown tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ga_vector.core.arrays import Floats

Row = Sequence[str]


def markdown(rows: Iterable[Row]) -> str:
    return "\n".join(lines(rows))


def lines(rows: Iterable[Row]) -> Iterator[str]:
    """A table, as its rows arrive. The first is its head."""
    for number, row in enumerate(rows):
        yield f"| {' | '.join(row)} |"
        if number == 0:
            yield "|" + "---|" * len(row)


def count(queries: float) -> str:
    return f"{queries:,g}" if np.isfinite(queries) else "–"


def spread(values: Floats, show: Callable[[float], str]) -> str:
    """The median, and the range if there is one."""
    low, middle, high = map(show, (np.min(values), np.median(values), np.max(values)))
    return middle + ("" if low == high else f" ({low} to {high})")
