"""How one candidate was made: its genes at each stage, and where each value came from."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Genes, Indices
from ga_vector.results.lineage import Lineage
from ga_vector.settings.space import SpaceSettings
from ga_vector.settings.tour import TourSettings
from ga_vector.views.words import told_apart, value_of

MOST_CELLS = 24
MOST_GENES = 12
LEAST_DIGITS = 3


@dataclass(frozen=True)
class Stage:
    """A source, such as `first` for the first parent, is also a CSS class."""

    title: str
    id: int | None
    """None for a child between crossover and mutation, which is never evaluated."""
    strip: list[str]
    """The sources of all genes, in a few cells."""
    sources: list[str]
    """Of the genes that are written out."""
    values: list[str]


@dataclass(frozen=True)
class Birth:
    id: int
    parents: list[int]
    is_bred: bool
    """Whether its crossover and mutation are on record."""
    stages: list[Stage]
    heading: str
    genes: list[str]
    """The names of those that are written out."""
    length: int


def birth(lineage: Lineage, id: int) -> Birth:
    space, candidates = lineage.run.settings.space, lineage.trials.candidates
    parents, crossed = lineage.parents(id), lineage.crossed(id)
    is_tour = isinstance(space, TourSettings)
    rows = np.array([*candidates[parents], *([] if crossed is None else [crossed]), candidates[id]])
    if is_tour:
        rows = _neighbours(rows)
    elif space.is_named:  # a change too small to alter an integer or a choice is none
        rows = np.array([space.candidate(space.values(row)) for row in rows])
    sources = [np.full(rows.shape[1], side) for side in ("first", "second")[: len(parents)]]
    titles = ["Parent 1", "Parent 2"] if len(parents) == 2 else ["Stepped from"] * len(parents)
    if len(parents) == 2:
        sources.append(_inherited(rows[2], rows[0], rows[1], blends=space.box() is not None))
    elif parents:
        sources.append(np.where(rows[0] == rows[1], "first", "changed"))
    else:
        sources.append(np.full(rows.shape[1], "unbred"))
    if crossed is not None:
        sources.append(np.where(rows[-1] == rows[-2], sources[-1], "changed"))
    titles += ["Proposed"] if crossed is None else ["Crossover", "Mutation"]

    shown = _telling(rows)
    values = zip(*(_written(space, int(gene), rows) for gene in shown), strict=True)
    ids = [*parents, *[None] * (crossed is not None), id]
    stages = [
        Stage(title, own, _strip(source), source[shown].tolist(), list(texts))
        for title, own, source, texts in zip(titles, ids, sources, values, strict=True)
    ]
    names = space.names if space.is_named else range(rows.shape[1])
    heading = "city" if is_tour else "" if space.is_named else "gene"
    genes = [str(names[gene]) for gene in shown]
    return Birth(id, parents, crossed is not None, stages, heading, genes, rows.shape[1])


def _neighbours(tours: Genes) -> Genes:
    """For each city, its two neighbours as one number: a round trip has no first place."""
    tours = tours.astype(np.int64)
    before, after, places = np.roll(tours, 1, 1), np.roll(tours, -1, 1), np.argsort(tours)
    pairs = np.minimum(before, after) * tours.shape[1] + np.maximum(before, after)
    return np.take_along_axis(pairs, places, 1)


def _inherited(child: Genes, first: Genes, second: Genes, blends: bool) -> Genes:
    sources = {
        "both": (child == first) & (child == second),
        "first": child == first,
        "second": child == second,
    }
    if blends:
        nearer_first = np.abs(child - first) <= np.abs(child - second)
        sources |= {"near-first": nearer_first, "near-second": ~nearer_first}
    return np.select(list(sources.values()), list(sources), "neither")


def _telling(rows: Genes) -> Indices:
    """All genes of a short candidate. Of a long one, some that each stage changed."""
    steps = (np.flatnonzero(step)[:MOST_GENES] for step in (rows[1:] != rows[:-1])[::-1])
    in_turn = sorted((place, int(gene)) for step in steps for place, gene in enumerate(step))
    wanted = [gene for _, gene in in_turn] + list(range(min(MOST_GENES, rows.shape[1])))
    return np.sort(list(dict.fromkeys(wanted))[:MOST_GENES])


def _written(space: SpaceSettings, gene: int, rows: Genes) -> list[str]:
    """One gene at each stage, with enough digits to tell its values apart."""
    values = rows[:, gene].tolist()
    if isinstance(space, TourSettings):
        return ["{}, {}".format(*divmod(value, rows.shape[1])) for value in values]
    if space.is_named:
        values = [space.values(row)[space.names[gene]] for row in rows]
    digits = told_apart((value for value in values if isinstance(value, float)), LEAST_DIGITS)
    return [value_of(value, digits) for value in values]


def _strip(sources: Genes) -> list[str]:
    cells = np.array_split(sources, min(len(sources), MOST_CELLS))
    return [_mostly(Counter(cell.tolist())) for cell in cells]


def _mostly(counts: Counter[str]) -> str:
    """Any change shows, and so does what only one parent has."""
    if "changed" in counts:
        return "changed" if len(counts) == 1 else "touched"
    return max(counts, key=lambda source: (source != "both", counts[source]))
