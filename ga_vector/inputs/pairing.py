"""Which numbers of a record are a vector, and which are that vector's errors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import NamedTuple

from ga_vector.inputs import labels
from ga_vector.inputs.records import Shape


class Part(NamedTuple):
    at: int
    """Which of the record's lists it is."""
    places: Sequence[int]
    """Where its numbers are in the record."""
    errors: Sequence[int | None] = ()
    """For errors: which one each number is, where that is known. Empty for a vector."""


@dataclass
class Pairs:
    rows: list[Part] = field(default_factory=list)
    """Each is a vector followed by its errors."""
    vectors: int = 0
    odd: tuple[int, float] | None = None
    """The first vector that could not be paired, and how many numbers each one near it has."""


@dataclass(frozen=True)
class Pairing:
    genes: int
    names: tuple[str, ...]
    order: tuple[int, ...]
    """The order of errors that have no names of their own."""

    def pair(self, shape: Shape) -> Pairs:
        """Vectors and errors alternate, singly or in batches, with either of them first."""
        parts = self._parts(shape)
        blocks = [list(block) for _, block in groupby(parts, lambda part: bool(part.errors))]
        pairs = Pairs(vectors=sum(not part.errors for part in parts))
        for one, other in zip(blocks[::2], [*blocks[1::2], []], strict=False):
            vectors, errors = (other, one) if one[0].errors else (one, other)
            columns = self._columns(errors, len(vectors))
            if any(len(column) != len(vectors) for column in columns):
                count = sum(len(part.places) for part in errors)
                pairs.odd = (vectors or errors)[0].at, count / max(len(vectors), 1)
                break
            for vector, *answer in zip(vectors, *columns, strict=True):
                pairs.rows.append(Part(vector.at, [*vector.places, *answer]))
        return pairs

    def _columns(self, parts: list[Part], count: int) -> list[list[int]]:
        """The places of each error's values. Nameless numbers stand for the errors not named."""
        columns: dict[int | None, list[int]] = {error: [] for error in (*self.order, None)}
        for part in parts:
            for error, place in zip(part.errors, part.places, strict=True):
                columns[error].append(place)
        missing = [error for error in self.order if not columns[error]]
        for turn, error in enumerate(missing):
            columns[error] = columns[None][turn :: len(missing)]
        return [columns[error] for error in range(len(self.names))]

    def _parts(self, shape: Shape) -> list[Part]:
        ends = list(accumulate(length for _, length in shape))
        roles = {kind: self._errors(*kind) for kind in set(shape)}
        parts = [
            Part(at, range(ends[at] - kind[1], ends[at]), errors)
            for at, kind in enumerate(shape)
            if (errors := roles[kind]) is not None
        ]
        if all(part.errors for part in parts):
            parts = self._with_spread_vector(parts, shape)
        known = {error for part in parts for error in part.errors} - {None}
        if len(known) == len(self.names):
            return [part for part in parts if None not in part.errors]
        return parts

    def _with_spread_vector(self, parts: list[Part], shape: Shape) -> list[Part]:
        """A vector may have a column or a key for each gene."""
        nameless = {part.at: part for part in parts if tuple(part.errors) == (None,)}
        genes = labels.gene_order({at: shape[at][0] for at in nameless}, self.genes)
        if len(genes) != self.genes:
            return parts
        vector = Part(genes[0], [nameless[at].places[0] for at in genes])
        used = set(genes)
        return [vector, *(part for part in parts if part.at not in used)]

    def _errors(self, label: str, length: int) -> Sequence[int | None] | None:
        """Which errors a list holds: none if it is a vector, and None if it is neither."""
        named = labels.errors_named(label, self.names)
        count = len(self.names)
        if labels.names_others(label) or not length:
            return None
        if length == self.genes and labels.names_vector(label):
            return ()
        if len(named) == 1:
            return named * length
        if length == count and (named or labels.names_result(label)):
            return named if len(named) == count else self.order
        if labels.names_score(label) or (length == 1 and labels.names_bookkeeping(label)):
            return None
        if length == self.genes == count and not label:
            return None  # either could be the vector: the values have to tell
        if length == self.genes and not labels.names_result(label) and (length > 1 or not label):
            return ()
        if length == count > 1:
            return self.order
        return [None] * length if length == 1 or (not label and length < self.genes) else None
