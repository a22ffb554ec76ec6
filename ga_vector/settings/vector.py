"""The `space` section for vectors."""

from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, field_validator

from ga_vector.core.arrays import Floats, Mask
from ga_vector.core.errors import InputError
from ga_vector.inputs.starts import Starts, read_starts
from ga_vector.section import Count, FilePath, Number
from ga_vector.settings.space import SpaceSettings
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.parameters import MAX_BOUND, Naming, Parameter

MAX_GENES = 10_000


class VectorSettings(SpaceSettings):
    """Real genes within bounds."""

    kind: Literal["vector"] = "vector"
    start: Annotated[
        Literal["zeros", "server"] | list[Number] | list[list[Number]] | FilePath,
        Field(union_mode="left_to_right"),
    ] = "zeros"
    """A file of one or more vectors, the vectors themselves, `server`, or `zeros` (where a gene's
    bounds exclude 0, their middle, or a little way in from its only bound)."""
    genes: Annotated[Count, Field(le=MAX_GENES)] | None = None
    """The number of genes, where neither the start nor the bounds tell it."""
    bounds: tuple[Number, Number] | list[tuple[Number, Number]] | None = None
    """`[low, high]` for all genes, or a list of one such pair for each. `null` or an infinity is
    no limit, which stands for ±1e100."""
    parameters: dict[str, Parameter] = Field({}, max_length=MAX_GENES)
    """In place of `bounds`, each gene by its name: `rate: {low: 1e-5, high: 1, log: true}`,
    `depth: {low: 1, high: 8, integer: true}` or `kernel: {choices: [rbf, poly]}`."""

    @field_validator("bounds", mode="before")
    @classmethod
    def _limited(cls, bounds: object) -> object:
        if not isinstance(bounds, list | tuple):
            return bounds
        if len(bounds) != 2 or any(isinstance(each, list | tuple) for each in bounds):
            return [
                cls._limited(pair) if isinstance(pair, list | tuple) else pair for pair in bounds
            ]
        low, high = bounds
        return (
            -MAX_BOUND if low in (None, -inf, "-inf") else low,
            MAX_BOUND if high in (None, inf, "inf") else high,
        )

    def loaded(self) -> Self:
        """Checked, with the start as a list of vectors. A server's start is fetched first."""
        self._check_bounds()
        if self.start == "server":
            return self
        starts = self._starts()
        genes, known = starts.vectors.shape[1], self._known_genes()
        if not 1 <= genes <= MAX_GENES:
            raise InputError(f"space.start: has {genes:,} genes. Give from 1 to {MAX_GENES:,}.")
        if known not in (None, genes):
            other = "space.genes is" if self.genes else "the pairs in space.bounds number"
            raise InputError(
                f"space.start: {starts.places[0]} has {genes} genes, but {other} {known}. "
                "Make them agree."
            )
        _check_within(
            self._box(genes), starts.vectors, lambda row: f"space.start: {starts.places[row]}"
        )
        return self.model_copy(update={"start": starts.vectors.tolist()})

    def naming(self) -> Naming:
        return Naming(self._genes(), self.parameters)

    def box(self) -> Box:
        return self._box(self._genes() or 0)

    def _genes(self) -> int | None:
        if known := self._known_genes():
            return known
        if not isinstance(self.start, list) or not self.start:
            return None
        return len(self.start[0] if isinstance(self.start[0], list) else self.start)

    def _box(self, genes: int) -> Box:
        bounds = self.bounds or [parameter.bounds for parameter in self.parameters.values()]
        return Box(*np.broadcast_to(bounds, (genes, 2)).T.astype(float))

    def _known_genes(self) -> int | None:
        pairs = self.bounds if isinstance(self.bounds, list) else self.parameters
        return self.genes or len(pairs) or None

    def _starts(self) -> Starts:
        genes = self._known_genes()
        if isinstance(self.start, Path):
            try:
                return read_starts(self.start, genes)
            except InputError as error:
                raise InputError(f"space.start: {error}") from None
        if isinstance(self.start, list):
            if len({np.size(vector) for vector in self.start}) > 1:
                raise InputError("space.start: the vectors differ in length. Give each every gene.")
            vectors = np.array(self.start, float, ndmin=2)
            return Starts(vectors, [f"vector {row + 1}" for row in range(len(vectors))])
        if genes is None:
            raise InputError(
                "space.genes: is missing. A start of zeros needs it, as in --set space.genes=11."
            )
        # Where the bounds exclude zero, it would be an odd thing to refuse the default start.
        box, zeros = self._box(genes), np.zeros((1, genes))
        inside = np.where(open_genes(box), box.clamp(2 * box.clamp(zeros)), box.low + box.width / 2)
        return Starts(np.where(box.holds(zeros), zeros, inside), ["zeros"])

    def _check_bounds(self) -> None:
        per_gene = isinstance(self.bounds, list)
        if self.parameters:
            for key in "bounds", "genes":
                if getattr(self, key) is not None:
                    raise InputError(f"space.{key}: is not for a space with parameters. Remove it.")
            return
        if self.bounds is None:
            raise InputError(
                "space.bounds: is missing. Give [low, high] for all genes, a list of one such pair "
                "for each, or space.parameters."
            )
        if not self.bounds:
            raise InputError("space.bounds: is empty. Give [low, high], such as [-10, 10].")
        if per_gene and self.genes not in (None, len(self.bounds)):
            raise InputError(
                f"space.bounds: has {len(self.bounds)} pairs, but space.genes is {self.genes}. "
                "Give a pair for each gene, or one [low, high] for all."
            )
        for gene, (low, high) in enumerate(np.array(self.bounds, ndmin=2)):
            pair = f"[{low:g}, {high:g}]" + per_gene * f", for gene {gene},"
            if low > high:
                raise InputError(f"space.bounds: {pair} has low above high. Swap them.")
            if max(-low, high) > MAX_BOUND:
                raise InputError(f"space.bounds: {pair} is too wide. Keep within ±{MAX_BOUND:g}.")


def open_genes(box: Box) -> Mask:
    """Those that have no limit on one side or both."""
    is_open: Mask = np.maximum(-box.low, box.high) == MAX_BOUND
    return is_open


def _check_within(box: Box, vectors: Floats, place: Callable[[int], str]) -> None:
    outside = np.argwhere(~box.holds(vectors))
    if not len(outside):
        return
    row, gene = outside[0]
    value, where = vectors[row, gene], f"{place(row)}: gene {gene}"
    if np.isnan(value):
        raise InputError(f"{where} is empty or NaN. Give it a number.")
    raise InputError(
        f"{where} is {value}, outside its bounds [{box.low[gene]:g}, {box.high[gene]:g}]. "
        "Change or remove that vector, or widen space.bounds."
    )
