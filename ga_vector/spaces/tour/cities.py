"""Cities and the distances between them, as TSPLIB defines them (Reinelt, 1995)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ga_vector.core.arrays import Floats, Genes, Indices

EUC_2D, CEIL_2D, ATT, GEO, EXPLICIT = range(5)
RULES = {"EUC_2D": EUC_2D, "CEIL_2D": CEIL_2D, "ATT": ATT, "GEO": GEO, "EXPLICIT": EXPLICIT}

# TSPLIB's own roundings: its published lengths depend on them.
PI = 3.141592
EARTH_RADIUS = 6378.388


def distance(rule: int, table: Floats, one: Any, other: Any) -> Any:
    """Between two cities when compiled by numba, and between two arrays of them in numpy."""
    if rule == EXPLICIT:
        return table[one, other]
    across, along = table[one, 0] - table[other, 0], table[one, 1] - table[other, 1]
    if rule == GEO:
        turn, mirrored = np.cos(along), np.cos(table[one, 0] + table[other, 0])
        cosine = ((1 + turn) * np.cos(across) - (1 - turn) * mirrored) / 2
        return np.floor(EARTH_RADIUS * np.arccos(np.minimum(1, np.maximum(-1, cosine))) + 1)
    square = across * across + along * along
    if rule == EUC_2D:
        return np.floor(np.sqrt(square) + 0.5)
    return np.ceil(np.sqrt(square / 10 if rule == ATT else square))


@dataclass(frozen=True)
class Cities:
    rule: int
    table: Floats
    """`(cities, 2)` coordinates; for GEO, latitude and longitude in radians; or the matrix."""

    @classmethod
    def of(cls, rule: str, table: Floats) -> "Cities":
        """From a TSPLIB file's rule and numbers."""
        if rule == "GEO":  # written as degrees.minutes
            degrees = np.trunc(table)
            table = PI * (degrees + 5 * (table - degrees) / 3) / 180
        return cls(RULES[rule], np.ascontiguousarray(table))

    def __len__(self) -> int:
        return len(self.table)

    @property
    def has_coordinates(self) -> bool:
        return self.rule != EXPLICIT

    def between(self, one: Genes, other: Genes) -> Floats:
        lengths: Floats = distance(self.rule, self.table, one, other)
        return lengths

    def length(self, tour: Genes) -> float:
        return float(self.between(tour, np.roll(tour, 1)).sum())

    def among(self, members: Indices) -> "Cities":
        """Some of the cities, numbered from 0."""
        rows = members if self.has_coordinates else np.ix_(members, members)
        return replace(self, table=self.table[rows])


def canonical(tours: Genes) -> Genes:
    """The same round trips, one or several, from city 0 towards the lower of its neighbours."""
    size = tours.shape[-1]
    home = tours.argmin(axis=-1, keepdims=True)
    onward, back = (
        np.take_along_axis(tours, (home + way * np.arange(size)) % size, axis=-1) for way in (1, -1)
    )
    lower: Genes = np.where(onward[..., 1:2] < back[..., 1:2], onward, back)
    return lower.astype(np.min_scalar_type(size - 1))
