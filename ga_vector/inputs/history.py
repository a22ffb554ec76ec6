"""Old logs: each vector with its errors, less the rows that hold no answer."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.core.errors import InputError
from ga_vector.core.wording import counted
from ga_vector.inputs.files import read_sheet
from ga_vector.inputs.names import FINISHED, UNFINISHED, Role, subject, words
from ga_vector.inputs.sheet import Column, having, titles
from ga_vector.inputs.vectors import FREE, Finder, Parameters, counts_up, series

Sources = dict[tuple[str, ...], Column]  # each column of errors, under the errors that it holds
_ADVICE = "To name the columns, set space.history_columns: {genes: [...], errors: [...]}."


class History:
    """`vectors` and `errors` hold each different answer once; `notes` say what was read."""

    def __init__(
        self,
        file: Path,
        genes: int,
        names: Sequence[str],
        holds: Callable[[Floats], Mask],
        *,
        parameters: Parameters | None = None,
        gene_columns: Sequence[str] = (),
        error_columns: Sequence[str] = (),
    ) -> None:
        self._sheet, self._genes, self._names, self._holds = read_sheet(file), genes, names, holds
        self.notes: list[str] = []
        self._finder = finder = Finder(self._sheet, genes, parameters or {}, _ADVICE)
        given = finder.chosen(gene_columns, genes), finder.chosen(error_columns, len(names))
        columns, sources = self._roles(*given)
        try:
            self._pair(columns, sources)
        except InputError:  # a log may show more vectors than it queried, such as the best so far
            plain = [c for c in columns if c.role is not Role.OTHER and "best" not in words(c.name)]
            self._pair(plain if plain and columns[0].width > 1 else columns, sources)
        rest = _others(self._sheet.columns, columns)
        for state in finder.named(["state", "status"], rest).values():
            self._keep(self._finished(state), "whose state is not a finished one")
        errors = self._sheet.values(self._cells[:, genes:], refused=r"\d")
        errors = errors[self._keep(np.all(np.isfinite(errors), 1), "without finite errors")]
        vectors = finder.values(self._cells[:, :genes], by_name=columns[0].width == 1)
        table = np.hstack([vectors, errors]) + 0.0  # -0.0 is a repeat of 0.0
        table = table[self._keep(np.all(np.isfinite(table), 1), "with an empty or infinite gene")]
        _, firsts = np.unique(table.view(f"V{table[0].nbytes}"), return_index=True)
        table = table[self._keep(np.isin(np.arange(len(table)), firsts), "seen before")]
        self.vectors, self.errors = table[:, :genes], table[:, genes:]
        outside = f"{(~holds(self.vectors)).any(axis=1).sum() or 'none'} outside the bounds"
        self.notes.append(f"Kept {counted(len(table), 'row')} as hints, {outside}.")

    def _roles(self, genes: list[Column], errors: list[Column]) -> tuple[list[Column], Sources]:
        """The columns of genes and of errors, where the user has not given them."""
        finder, columns = self._finder, self._sheet.columns
        free = _others(columns, [*genes, *finder.named(list(finder.parameters), columns).values()])
        named = {} if errors else finder.named(self._names, free)
        sources = self._in_order(errors, self._names) | {(e,): c for e, c in named.items()}
        genes = genes or finder.genes(_others(columns, list(sources.values())))
        rest = _others(columns, [*genes, *sources.values()])
        unnamed = not sources and not having(rest, Role.ERROR)
        alike = self._genes == len(self._names) and not having(rest, *FREE, Role.FITNESS)
        if unnamed and (not genes or (alike and not genes[0].name)):
            return self._bare(having(columns, *FREE))
        if not genes:
            wanted = counted(self._genes, "gene")
            raise finder.unclear(f"needs {wanted} a row, and has {titles(rest)}.")
        needed = [error for error in self._names if not any(error in held for held in sources)]
        return genes, sources | (self._unnamed(needed, rest, genes[0]) if needed else {})

    def _unnamed(self, needed: list[str], rest: list[Column], genes: Column) -> Sources:
        """Errors without their own names, from the most telling role that has as many numbers."""
        each, found = len(needed), [[error] for error in self._names if error not in needed]
        roles = [Role.ERROR, *[Role.FITNESS] * (not found), Role.UNNAMED, Role.OTHER]
        for role in roles + [Role.ASIDE] * ("best" in words(genes.name)):
            pool = [column for column in having(rest, role) if subject(column.name) not in found]
            readings = [[c] for c in pool if each in (c.width, c.cells.size / len(genes.cells))]
            if readings := readings + [f for f in series(pool) if len(f) == each > 1]:
                return self._in_order(self._finder.only(readings, " and ".join(needed)), needed)
        wanted = f"needs {counted(len(self._names), 'error')} a vector ({', '.join(self._names)})"
        raise self._finder.unclear(f"{wanted}. What else it has: {titles(rest)}.")

    def _in_order(self, columns: list[Column], needed: Sequence[str]) -> Sources:
        """A column for each error, or one for all in an order that its name or a title may give."""
        if len(columns) != 1:
            return {(error,): column for error, column in zip(needed, columns, strict=False)}
        title = re.split(r"\d[.,]\d|\[\s*[-\d]", self._sheet.text[:2000])[0].splitlines()
        orders = ([w for w in subject(s) if w in needed] for s in [columns[0].name, *title[::-1]])
        return {tuple(next((o for o in orders if sorted(o) == sorted(needed)), needed)): columns[0]}

    def _bare(self, columns: list[Column]) -> tuple[list[Column], Sources]:
        """Rows of plain numbers, cut into a vector and its errors, less an index and a fitness."""
        sheet, genes, width = self._sheet, self._genes, self._genes + len(self._names)
        if not (most := max(columns, key=lambda column: column.cells.size, default=None)):
            raise self._finder.unclear("holds no vector with its errors.")
        alike = [column for column in columns if column.width == most.width]
        table = sheet.side_by_side(alike) if most.name and most.width == 1 else sheet.stacked(alike)
        if 2 * table.shape[1] == 2 * genes == width and len(table) % 2 == 0:
            table = table.reshape(-1, width)
        first, found = table[0, 0], table.shape[1]
        advice = _ADVICE if most.name else "Add a header that names each column."
        if counts_up(sheet.numbers[table[:, 0]]) and (len(table) > 2 or found > width):
            table = table[:, 1:]
        if table.shape[1] == width + 1 and _ends_in_sum(sheet.numbers[table[:, genes:]]):
            table = table[:, :-1]
        if table.shape[1] != width:
            wanted = f"{counted(genes, 'gene')} and {counted(width - genes, 'error')} are needed"
            raise sheet.mistake(first, f"has {table.shape[1]} numbers where {wanted}. {advice}")
        if not (cut := self._cut(table)):
            raise sheet.mistake(first, f"could have errors before or after its genes. {advice}")
        if cut[0][0, 0] != table[0, 0]:
            self.notes.append(f"Took the errors to stand before the genes. Is that wrong? {advice}")
        spans = [f"numbers {c[0, 0] - first + 1} to {c[0, -1] - first + 1}" for c in cut]
        vector, errors = map(sheet.column, spans, cut)
        return [vector], self._in_order([errors], self._names)

    def _cut(self, table: Indices) -> list[Indices] | None:
        """The cells of the genes and of the errors, if bounds and signs leave one reading."""
        cuts = np.hsplit(table, [self._genes]), np.hsplit(table, [-self._genes])[::-1]
        inside = [self._holds(self._sheet.numbers[genes]).all(1).mean() for genes, _ in cuts]
        negative = [self._sheet.numbers[errors] < 0 for _, errors in cuts]
        signs = [bool(each.any()) for each in negative]
        if sum([inside[0] > 0.5, inside[1] <= 0.5, signs == [False, True]]) >= 2:
            return cuts[0]  # two of three clues put the genes first
        # Errors seldom come first, and a log from wider bounds looks much as if they did.
        is_plain = inside == [0, 1] and signs[1] == negative[1].all()
        return cuts[1] if inside[1] > 0.5 and (is_plain or signs == [True, False]) else None

    def _pair(self, genes: list[Column], sources: Sources) -> None:
        sheet, held = self._sheet, [error for errors in sources for error in errors]
        join = sheet.stacked if genes[0].width == self._genes else sheet.side_by_side
        vectors = join(genes)
        errors = np.hstack([sheet.pair(vectors.max(1), c, len(e)) for e, c in sources.items()])
        self._cells = np.hstack([vectors, errors[:, list(map(held.index, self._names))]])
        # Any other list is a slip in a row that lacks its errors, or under a name that is in use.
        whole, lacking = (sheet.rows(self._cells[self._cells.all(1) == has]) for has in (1, 0))
        for odd in (column for column in sheet.spare(self._cells) if column.width > 1):
            rows, in_use = sheet.rows(odd.cells[:, 0]), odd.name in ("", genes[0].name)
            if not np.isin(rows, whole).any() and (in_use or np.isin(rows, lacking).any()):
                raise sheet.mistake(odd.cells[0, 0], f"has {odd.width} numbers, unlike the rest.")
        roles = "; ".join(f"{' and '.join(e)} from {titles([c])}" for e, c in sources.items())
        size = f"{counted(len(vectors), 'row')} of {counted(self._genes, 'gene')}"
        self.notes[:0] = [f"Read {size} from {titles(genes)}; {roles}."]
        self.notes += sheet.left_out(self._cells)

    def _finished(self, column: Column) -> Mask:
        cells = self._sheet.pair(self._cells.max(1), column, 1).ravel().tolist()
        states = [self._sheet.texts.get(cell, "").lower().split(".")[-1] for cell in cells]
        is_known = not (FINISHED | UNFINISHED).isdisjoint(states)
        return np.array([not (is_known and state) or state in FINISHED for state in states])

    def _keep(self, kept: Mask, others: str) -> Mask:
        if count := int((~kept).sum()):
            first = self._sheet.place(self._cells[np.argmin(kept)].max())
            self.notes.append(f"Left out {counted(count, 'row')} {others}; the first is {first}.")
        if not kept.any():
            raise InputError(f"{self._sheet.file}: has no answer to use. {self.notes[-1]}")
        self._cells = self._cells[kept]
        return kept


def _others(columns: list[Column], taken: list[Column]) -> list[Column]:
    firsts = {column.cells[0, 0] for column in taken}
    return [column for column in columns if column.cells[0, 0] not in firsts]


def _ends_in_sum(table: Floats) -> bool:
    """Whether the last column is a fitness: the others, with weights of one sign."""
    table = table[(abs(table) < 1e100).all(axis=1)]
    weights, misfit, *_ = np.linalg.lstsq(table[:, :-1], table[:, -1])
    return misfit.size > 0 and misfit[0] < 1e-8 * table[:, -1].var() and len(set(weights > 0)) == 1
