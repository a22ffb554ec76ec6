"""Which numbers of a record are a vector, and which are that vector's errors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import accumulate, groupby
from typing import NamedTuple

from ga_vector.inputs import labels
from ga_vector.inputs.records import Shape


class Role(IntEnum):
    """What a list is. Of the claims to be a record's errors, only the strongest count."""

    OTHER = 0
    VECTOR = 1
    LOOSE_NUMBERS = 2
    AS_LONG_AS_ERRORS = 3
    CALLED_ERRORS = 4


_NEITHER = Role.OTHER, ()


class Part(NamedTuple):
    at: int
    """Which of the record's lists it is."""
    places: Sequence[int]
    """Where its numbers are in the record."""
    role: Role = Role.VECTOR
    errors: Sequence[int | None] = ()
    """Which error each number is, where that is known."""


@dataclass
class Pairs:
    vectors: int
    rows: list[Part] = field(default_factory=list)
    """Each is a vector followed by its errors."""
    odd: tuple[int, float] | None = None
    """The first list that could not be paired, and how many errors a vector has there."""


@dataclass(frozen=True)
class Pairing:
    genes: int
    names: tuple[str, ...]
    order: tuple[int, ...]
    """The order of errors that have no names of their own."""

    def pair(self, shape: Shape) -> Pairs:
        """Asides, such as the best so far, count only where the rest does not pair up."""
        parts = self._parts(shape)
        pairs = self._pair([part for part in parts if not labels.names_aside(shape[part.at][0])])
        return pairs if pairs.rows and not pairs.odd else self._pair(parts)

    def _pair(self, parts: list[Part]) -> Pairs:
        """Vectors and errors alternate, singly or in batches, with either of them first."""
        blocks = [list(block) for _, block in groupby(parts, lambda part: bool(part.errors))]
        if len(blocks) == 3 and blocks[0][0].errors:  # errors on both sides of their vectors
            blocks = [blocks[1], blocks[0] + blocks[2]]
        pairs = Pairs(sum(not part.errors for part in parts))
        for one, other in zip(blocks[::2], [*blocks[1::2], []], strict=False):
            vectors, errors = (other, one) if one[0].errors else (one, other)
            columns = self._columns(errors)
            if any(len(column) != len(vectors) for column in columns):
                count = sum(len(part.places) for part in errors)
                pairs.odd = (vectors or errors)[0].at, count / max(len(vectors), 1)
                break
            for vector, *answer in zip(vectors, *columns, strict=True):
                pairs.rows.append(Part(vector.at, [*vector.places, *answer]))
        return pairs

    def _columns(self, parts: list[Part]) -> list[list[int]]:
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
        ends = accumulate(length for _, length in shape)
        roles = {entry: self._role(*entry) for entry in set(shape)}
        parts = [
            Part(at, range(end - entry[1], end), *roles[entry])
            for at, (entry, end) in enumerate(zip(shape, ends, strict=True))
        ]
        if all(part.role != Role.VECTOR for part in parts):
            parts = self._with_spread_vector(parts, shape)
        strongest = max((part.role for part in parts), default=Role.OTHER)
        return [part for part in parts if part.role in (Role.VECTOR, strongest or Role.VECTOR)]

    def _with_spread_vector(self, parts: list[Part], shape: Shape) -> list[Part]:
        """A vector may have a column or a key for each gene."""
        singles = {
            part.at: shape[part.at][0]
            for part in parts
            if len(part.places) == 1 and part.role == Role.LOOSE_NUMBERS
        }
        genes = labels.gene_order(singles, self.genes)
        if len(genes) != self.genes:
            return parts
        vector, used = Part(genes[0], [parts[at].places[0] for at in genes]), set(genes)
        return [vector, *(part for part in parts if part.at not in used)]

    def _role(self, label: str, length: int) -> tuple[Role, Sequence[int | None]]:
        named = labels.errors_named(label, self.names)
        as_vector, as_errors = length == self.genes, length == len(self.names)
        if labels.names_others(label) or not length:
            return _NEITHER
        if as_vector and length > 1 and labels.names_vector(label):
            return Role.VECTOR, ()
        if named:
            return Role.CALLED_ERRORS, named if len(named) == length else named[-1:] * length
        if labels.names_result(label):
            is_errors = as_errors or not labels.names_score(label)
            return (Role.CALLED_ERRORS, [None] * length) if is_errors else _NEITHER
        if length == 1 and label:
            return _NEITHER if labels.names_bookkeeping(label) else (Role.LOOSE_NUMBERS, [None])
        if as_vector:
            # A bare list as long as both could be either, and only its values can tell.
            return (Role.OTHER if as_errors and not label else Role.VECTOR), ()
        if as_errors:
            return Role.AS_LONG_AS_ERRORS, [None] * length
        return _NEITHER if label or length > self.genes else (Role.LOOSE_NUMBERS, [None] * length)
