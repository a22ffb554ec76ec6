"""The valid candidates as the user stated them, and in words what is wrong with any other."""

from collections.abc import Sequence

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import brief
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.constraints import parse
from ga_vector.spaces.vector.encoding import Encoding
from ga_vector.spaces.vector.interior import EmptyRegion
from ga_vector.spaces.vector.parameters import Naming
from ga_vector.spaces.vector.projection import TOLERANCE, excess
from ga_vector.spaces.vector.region import Region


class Domain:
    def __init__(self, box: Box, naming: Naming, constraints: Sequence[str]) -> None:
        self._naming, self._parameters = naming, list(naming.parameters.values())
        self.region, self._texts = parse(constraints, naming, box)

    def encoding(self, starts: Floats | None = None) -> Encoding:
        """Refuses a region that is empty, and names the first constraint that makes it so."""
        try:
            return Encoding(self.region.box, self._parameters, self.region, starts)
        except EmptyRegion:
            last = next(row for row in range(len(self._texts)) if self._is_empty(row + 1))
        whole = ", whole integers" * any(each.integer for each in self._parameters)
        others = " and the constraints before it" * (self._texts[last] != self._texts[0])
        raise InputError(
            f"space.constraints: no candidate keeps {brief(self._texts[last])} with the "
            f"bounds{whole}{others}. Loosen one of them."
        )

    def first_fault(self, candidates: Floats) -> tuple[int, str] | None:
        """The row of a candidate that is not valid, and why."""
        region, box, is_named = self.region, self.region.box, self._naming.is_named
        is_whole = np.array([each.integer for each in self._parameters] or [False])
        is_wrong = ~box.holds(candidates) | is_whole & (candidates != np.round(candidates))
        for row, gene in np.argwhere(is_wrong)[:1].tolist():
            name = self._naming.names[gene] if is_named else f"gene {gene}"
            value, low, high = candidates[row, gene], box.low[gene], box.high[gene]
            if np.isnan(value):
                return row, f"{name} is empty or NaN"
            if low <= value <= high:
                return row, f"{name} is {value}, not a whole number"
            return row, f"{name} is {value}, outside its bounds [{low:g}, {high:g}]"
        for row, broken in np.argwhere(excess(region, candidates) > TOLERANCE)[:1].tolist():
            self.encoding()  # An empty region is the better thing to say.
            return row, f"it breaks the constraint {brief(self._texts[broken])}"
        return None

    def _is_empty(self, rows: int) -> bool:
        own = self.region
        first = Region(own.box, own.rows[:rows], own.lower[:rows], own.upper[:rows])
        try:
            Encoding(own.box, self._parameters, first)
        except EmptyRegion:
            return True
        return rows == len(own.rows)
