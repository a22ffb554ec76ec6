"""The `space` section for vectors."""

from collections.abc import Mapping, Sequence
from math import inf
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, field_validator

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.core.progress import Value
from ga_vector.core.secrets import brief
from ga_vector.inputs.vectors import Starts, read_starts
from ga_vector.section import Count, FilePath, Number, Section
from ga_vector.settings.space import SpaceSettings
from ga_vector.spaces.vector.box import MAX_BOUND, Box
from ga_vector.spaces.vector.domain import Domain
from ga_vector.spaces.vector.parameters import Naming, Parameter

MAX_GENES, MAX_NAME = 10_000, 100


class HistoryColumns(Section):
    """Which columns of a history to read, where their names leave it open."""

    genes: list[str] = Field([])
    """A column for each gene, in order, or one that holds whole vectors."""
    errors: list[str] = Field([])
    """A column for each error, in order, or one that holds them all."""


class VectorSettings(SpaceSettings):
    """Real genes within bounds, or named parameters."""

    adjustable = frozenset({"bounds", "parameters", "constraints"})

    kind: Literal["vector"] = "vector"
    start: Annotated[
        Literal["zeros", "middle", "server"]
        | list[Number]
        | list[list[Number]]
        | dict[str, Value]
        | list[dict[str, Value]]
        | FilePath
        | None,
        Field(union_mode="left_to_right"),
    ] = None
    """A file of one or more vectors, the vectors themselves, their values by name, `server`,
    `middle`, or `zeros` (where a gene's bounds exclude 0, their middle, or a little way in from its
    only bound). Default: `middle` with parameters or constraints, and otherwise `zeros`."""
    genes: Annotated[Count, Field(le=MAX_GENES)] | None = None
    """The number of genes, where neither the start nor the bounds tell it."""
    bounds: tuple[Number, Number] | list[tuple[Number, Number]] | None = None
    """`[low, high]` for all genes, or a list of one such pair for each. `null` or an infinity is
    no limit, which stands for ±1e100."""
    parameters: dict[str, Parameter] = Field({})
    """In place of `bounds`, each gene by its name: `rate: {low: 1e-5, high: 1, log: true}`,
    `depth: {low: 1, high: 8, integer: true}` or `kernel: {choices: [rbf, poly]}`."""
    constraints: list[str] = Field([])
    """Linear, and kept by every query, such as `["sum == 1", "k3 <= 2 * k1"]`. `sum` is of all
    genes, and unnamed ones are `gene_0`, `gene_1` and so on."""
    history_columns: HistoryColumns = HistoryColumns()
    """For a history whose columns could be read in two ways."""
    _notes: Sequence[str] = ()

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

    @field_validator("constraints", mode="before")
    @classmethod
    def _listed(cls, constraints: object) -> object:
        return [constraints] if isinstance(constraints, str) else constraints or []

    @field_validator("parameters")
    @classmethod
    def _searchable(cls, parameters: dict[str, Parameter]) -> dict[str, Parameter]:
        for name in parameters:
            if not (name[:1].isidentifier() and name.isprintable() and len(name) <= MAX_NAME):
                raise ValueError(
                    f"{brief(name)} is no name. Begin with a letter, and keep to {MAX_NAME} "
                    "printable characters"
                )
        if sum(len(each.choices or "1") for each in parameters.values()) > MAX_GENES:
            raise ValueError(f"has over {MAX_GENES:,} numbers and choices in all")
        return parameters

    def loaded(self) -> Self:
        """Checked, with the start as a list of vectors or, with parameters, of values by name.

        A server's start is fetched first.
        """
        self._check_bounds()
        if self.start == "server":
            return self
        starts = self._read_starts()
        genes, known = starts.vectors.shape[1], self._known_genes()
        if not 1 <= genes <= MAX_GENES:
            raise InputError(f"space.start: has {genes:,} genes. Give from 1 to {MAX_GENES:,}.")
        if known not in (None, genes):
            key = "parameters" if self.parameters else "bounds"
            other = "space.genes is" if self.genes else f"the entries of space.{key} number"
            raise InputError(
                f"space.start: {starts.places[0]} has {genes} genes, but {other} {known}. "
                "Make them agree."
            )
        if fault := self.domain(genes).first_fault(starts.vectors):
            raise InputError(
                f"space.start: {starts.places[fault[0]]}: {fault[1]}. "
                "Change or remove that vector, or widen the space."
            )
        rows = [*map(self.naming().values, starts.vectors)] if self.parameters else None
        copy = self.model_copy(update={"start": rows or starts.vectors.tolist()})
        copy._notes = starts.notes or self._notes
        return copy

    @property
    def notes(self) -> Sequence[str]:
        return self._notes

    def naming(self) -> Naming:
        return Naming(self._genes(), self.parameters)

    def box(self) -> Box:
        return self._box(self._genes() or 0)

    def domain(self, genes: int | None = None) -> Domain:
        genes = genes or self._genes() or 0
        return Domain(self._box(genes), Naming(genes, self.parameters), self.constraints)

    def starts(self) -> Floats:
        """`(count, genes)`, once loaded."""
        return self._read_starts().vectors + 0.0

    def choices(self) -> dict[str, list[Value] | None]:
        """By parameter, as a file's reader takes them."""
        return {name: parameter.choices for name, parameter in self.parameters.items()}

    def check_follows(self, earlier: Self) -> None:
        """Bounds may widen, since every recorded candidate is then still valid."""
        key, advice = "parameters" if self.parameters else "bounds", "Start a new run."
        if self.constraints != earlier.constraints:
            raise InputError(f"space.constraints: cannot change on resume. {advice}")
        if earlier.start == "server":
            return
        self._check_bounds()
        kinds = [
            [
                (name, each.log, each.integer, repr(each.choices))
                for name, each in parameters.items()
            ]
            for parameters in (earlier.parameters, self.parameters)
        ]
        if kinds[0] != kinds[1]:
            raise InputError(f"space.{key}: only a low or a high can change on resume. {advice}")
        old = earlier.box()
        if self._known_genes() not in (None, genes := len(old.low)):
            raise InputError(f"space.{key}: the number of genes cannot change on resume. {advice}")
        new = self._box(genes)
        for gene in np.flatnonzero(~(new.holds(old.low) & new.holds(old.high))):
            raise InputError(
                f"space.{key}: can widen on resume but not narrow, and {earlier.names[gene]} had "
                f"[{old.low[gene]:g}, {old.high[gene]:g}]. {advice}"
            )

    def _genes(self) -> int | None:
        known = self._known_genes()
        if known or not isinstance(self.start, list) or not self.start:
            return known
        return len(self.start[0] if isinstance(self.start[0], list | dict) else self.start)

    def _known_genes(self) -> int | None:
        pairs = self.bounds if isinstance(self.bounds, list) else self.parameters
        return self.genes or len(pairs) or None

    def _box(self, genes: int) -> Box:
        bounds = self.bounds or [parameter.bounds for parameter in self.parameters.values()]
        return Box(*np.broadcast_to(bounds, (genes, 2)).T.astype(float))

    def _read_starts(self) -> Starts:
        start, genes = self.start, self._known_genes()
        try:
            if isinstance(start, Path):
                read = read_starts(start, genes, parameters=self.choices())
                return Starts(read.vectors, read.places, [f"{start.name}: {' '.join(read.notes)}"])
            if isinstance(start, list | dict):
                vectors = self._vectors([start] if isinstance(start, dict) else start)
                return Starts(vectors, [f"vector {row + 1}" for row in range(len(vectors))])
        except InputError as error:
            raise InputError(f"space.start: {error}") from None
        start = start or ("middle" if self.parameters or self.constraints else "zeros")
        if genes is None:
            raise InputError(
                "space.genes: is missing. With no start to tell their number, give it, as in "
                "--set space.genes=11."
            )
        middle = self.domain().encoding().middle[None]
        # Where the bounds exclude zero, it would be an odd thing to refuse the default start.
        is_zero = self.box().holds(0 * middle) & (start == "zeros")
        return Starts(np.where(is_zero, 0, middle), [str(start)])

    def _vectors(self, rows: Sequence[object]) -> Floats:
        if named := [self.candidate(row) for row in rows if isinstance(row, Mapping)]:
            rows = named
        elif any(self.choices().values()):
            raise InputError(
                "a list cannot say which choice it means. Give each value by its name."
            )
        if len({np.size(vector) for vector in np.array(rows, object)}) > 1:
            raise InputError("the vectors differ in length. Give each every gene.")
        return np.array(rows, float, ndmin=2)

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
