"""Three generations in a row, from selection through crossover to mutation."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Genes
from ga_vector.results.lineage import Lineage
from ga_vector.views.traces import Tracer

GENERATIONS = 3
MOST_CHILDREN = 10
MOST_CELLS = 28

Strip = list[str]
"""A candidate as cells, each named for where its genes came from. The names are CSS classes."""


@dataclass(frozen=True)
class Child:
    number: int
    parents: list[int]
    crossed: Strip | None
    final: Strip
    fate: str


@dataclass(frozen=True)
class Diagram:
    generation: int
    activity: str
    population: list[int]
    """Best first: all of a small one, and of a large one the children's parents."""
    children: list[Child]
    size: int
    text: str
    skipped: dict[str, int]
    """By origin, the candidates proposed since the previous diagram without any breeding."""

    @property
    def cells(self) -> list[str]:
        """Every kind of cell that is drawn, for the legend."""
        parents = ["first", "second"][: max(len(child.parents) for child in self.children)]
        strips = (strip for child in self.children for strip in (child.crossed, child.final))
        return parents + [cell for strip in strips for cell in strip or ()]


def diagrams(lineage: Lineage) -> list[Diagram]:
    chosen = _chosen(lineage)
    return [
        _diagram(lineage, generation, previous)
        for previous, generation in zip([chosen[0], *chosen], chosen, strict=False)
    ]


def _chosen(lineage: Lineage) -> list[int]:
    """Those that led up to the best; if enough generations bred, only such."""
    batches, bred = lineage.batches, lineage.bred
    last = int(lineage.generations[lineage.leaders[0]])
    if bred:
        last = max((generation for generation in bred if generation <= last), default=bred[0])
    pool = bred if len(bred) >= GENERATIONS else list(range(len(batches)))
    first = max(0, pool.index(last) + 1 - GENERATIONS)
    return pool[first : first + GENERATIONS]


def _diagram(lineage: Lineage, generation: int, previous: int) -> Diagram:
    batch, members = lineage.batches[generation], lineage.members(generation)
    fittest = np.argsort(lineage.trials.costs[members], kind="stable")[:MOST_CHILDREN]
    children = [_child(lineage, number) for number in members[np.sort(fittest)].tolist()]
    shown = {parent for child in children for parent in child.parents}
    if len(batch.population) <= 2 * MOST_CHILDREN and batch.crossed is not None:
        shown.update(batch.population.tolist())
    between = lineage.origins[lineage.members(previous)[-1] + 1 : members[0]]
    return Diagram(
        generation,
        batch.activity,
        sorted(shown, key=lambda number: (lineage.trials.costs[number], number)),
        children,
        len(batch),
        Tracer(lineage)._generation(generation, set()),
        Counter(between.tolist()),
    )


def _child(lineage: Lineage, number: int) -> Child:
    candidates, parents = lineage.trials.candidates, lineage.parents(number)
    candidate, crossed = candidates[number], lineage.crossed(number)
    if crossed is not None:
        sources = _sources(lineage, crossed, *candidates[parents])
        changed = candidate != crossed
    else:
        sources = np.full(len(candidate), "first" if parents else "unbred")
        changed = candidate != (candidates[parents[0]] if parents else candidate)
    cells = np.array_split(np.arange(len(candidate)), min(len(candidate), MOST_CELLS))
    strip = [Counter(sources[cell].tolist()).most_common(1)[0][0] for cell in cells]
    final = [
        "changed" if changed[cell].all() else "touched" if changed[cell].any() else kept
        for cell, kept in zip(cells, strip, strict=True)
    ]
    return Child(number, parents, None if crossed is None else strip, final, _fate(lineage, number))


def _sources(lineage: Lineage, child: Genes, first: Genes, second: Genes) -> Genes:
    sources = {
        "both": (child == first) & (child == second),
        "first": child == first,
        "second": child == second,
    }
    if lineage.run.settings.space.box():
        nearer_first = np.abs(child - first) <= np.abs(child - second)
        sources |= {"near-first": nearer_first, "near-second": ~nearer_first}
    return np.select(list(sources.values()), list(sources), "neither")


def _fate(lineage: Lineage, number: int) -> str:
    if number in lineage.improvements:
        return "new best"
    following = lineage.batches[lineage.generations[number] + 1 :][:1]
    return "survives" if following and number in following[0].population else ""
