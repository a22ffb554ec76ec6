"""Three generations in a row, from selection through crossover to mutation."""

from dataclasses import dataclass

import numpy as np

from ga_vector.results.lineage import Lineage
from ga_vector.views.glossary import ORIGINS
from ga_vector.views.report.births import Birth, birth
from ga_vector.views.words import number, told_apart

GENERATIONS = 3
MOST_CHILDREN = 10
MOST_MEMBERS = 12
MOST_WORKED = 2
"""How many of a generation's children have their genes written out."""
LEAST_DIGITS = 4


@dataclass(frozen=True)
class Diagram:
    generation: int
    activity: str
    size: int
    population: list[int]
    """Best first: all of a small one, and of a large one the children's parents."""
    population_size: int
    children: list[Birth]
    """The fittest, in the order of their birth."""
    worked: list[Birth]
    outcome: str

    @property
    def parents(self) -> set[int]:
        return {parent for child in self.children for parent in child.parents}

    @property
    def has_couples(self) -> bool:
        return any(len(child.parents) == 2 for child in self.children)


@dataclass(frozen=True)
class Diagrams:
    generations: list[Diagram]
    fitness: dict[int, str]
    """Of every trial that is shown. Those that differ read differently."""
    names: dict[int, str]
    """How each of them was made."""
    fates: dict[int, str]

    @property
    def children(self) -> list[Birth]:
        return [child for diagram in self.generations for child in diagram.children]

    @property
    def sources(self) -> set[str]:
        """Every kind of cell that is drawn, for the legend."""
        stages = (stage for child in self.children for stage in child.stages)
        return {cell for stage in stages for cell in (*stage.strip, *stage.sources)}


def diagrams(lineage: Lineage) -> Diagrams:
    shown = [_diagram(lineage, generation) for generation in _chosen(lineage)]
    born = {child.id: each.generation for each in shown for child in each.children}
    ids = {*born, *(id for each in shown for id in (*each.population, *each.parents))}
    digits = told_apart(lineage.fitness[list(ids)], LEAST_DIGITS)
    return Diagrams(
        shown,
        {id: number(lineage.fitness[id], digits) for id in ids},
        {id: ORIGINS[lineage.origin(id)].name for id in ids},
        {id: _fate(lineage, id, generation) for id, generation in born.items()},
    )


def _chosen(lineage: Lineage) -> range:
    """The consecutive generations that best show breeding at work, on the way to the best."""
    count = min(GENERATIONS, len(lineage.batches))
    starts = np.arange(len(lineage.batches))
    bred = np.isin(starts, lineage.bred)
    records = np.isin(starts, lineage.generations[lineage.improvements])
    survived = [bool(_survivors(lineage, generation)) for generation in starts.tolist()]
    advanced = (records | survived) & (starts <= lineage.born(lineage.leaders[0]))
    # A candidate that is mated with itself shows nothing of crossover.
    mixed = bred & [(each.parents[:, 0] != each.parents[:, 1]).any() for each in lineage.batches]
    merits = bred & advanced, advanced, bred, mixed, records
    totals = [np.convolve(merit, np.ones(count), "valid") for merit in merits]
    # Of equals, those whose candidates rank nearest to the best so far.
    ranks = np.argsort(np.argsort(np.minimum.reduceat(lineage.costs, lineage.firsts)))
    lag = np.convolve(ranks - np.minimum.accumulate(ranks), np.ones(count), "valid")
    first = int(np.lexsort([lag, *(-total for total in reversed(totals))])[0])
    return range(first, first + count)


def _survivors(lineage: Lineage, generation: int) -> list[int]:
    """Those of its candidates that the next generation's population holds."""
    first, following = lineage.firsts[generation], lineage.batches[generation + 1 : generation + 2]
    members = (lineage.trials.first_of(id) for each in following for id in each.population.tolist())
    return [id for id in members if id >= first]


def _diagram(lineage: Lineage, generation: int) -> Diagram:
    batch, members = lineage.batches[generation], lineage.members(generation)
    fittest = members[np.argsort(lineage.costs[members], kind="stable")[:MOST_CHILDREN]]
    children = [birth(lineage, id) for id in fittest.tolist()]
    parents = {parent for child in children for parent in child.parents}
    population = sorted(batch.population.tolist(), key=lambda id: lineage.costs[id])
    if len(population) > MOST_MEMBERS:
        population = [id for id in population if id in parents]
    telling = sorted(children, key=lambda child: -len(set(child.parents)))
    return Diagram(
        generation,
        batch.activity,
        len(batch),
        population,
        len(batch.population),
        sorted(children, key=lambda child: child.id),
        telling[:MOST_WORKED],
        _outcome(lineage, generation),
    )


def _outcome(lineage: Lineage, generation: int) -> str:
    members, sign = lineage.members(generation), lineage.trials.objective.sign
    populations = [each.population for each in lineage.batches[generation : generation + 2]]
    figures = {"best fitness": sign * lineage.least[[members[0], members[-1] + 1]]}
    if len(populations) == 2 and len(populations[0]) == len(populations[1]) > 0:
        means = [np.sum(lineage.fitness[each] / len(each)) for each in populations]
        figures["population's mean"] = np.array(means)
    changes = [
        f"The {name} went from {number(before, digits)} to {number(after, digits)}."
        for name, (before, after) in figures.items()
        if before != after and np.isfinite([before, after]).all()
        for digits in [told_apart([before, after], LEAST_DIGITS)]
    ]
    return " ".join(changes)


def _fate(lineage: Lineage, id: int, generation: int) -> str:
    if id in lineage.improvements:
        return "new best"
    if generation + 1 == len(lineage.batches) or not lineage.answered[id]:
        return ""
    return "survives" if id in _survivors(lineage, generation) else "dropped"
