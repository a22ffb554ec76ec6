"""Generations written out: the labelled populations after selection, crossover and mutation."""

from collections.abc import Collection, Iterable, Set
from functools import cache

from ga_vector.views.lineage import Lineage
from ga_vector.views.words import NO_ANSWER, counted, listed

# These keep a trace to a few megabytes, however large the run.
MOST_GENES = 100
MOST_MEMBERS = 100
MOST_LINES = 2000
LABEL_WIDTH = 46

KEY = """\
Below, oldest first, is each generation that made this candidate or one of its ancestors.
#N is evaluation N of evaluations.csv, and * marks the line of descent."""


class Tracer:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._genes = cache(lambda number: listed(lineage.archive.candidates[number], MOST_GENES))

    def trace(self, number: int, title: str) -> str:
        """How one evaluation came about."""
        lineage = self._lineage
        blocks: list[str] = []
        room = MOST_LINES
        for generation, kin in lineage.descent(number):
            if room <= 0:
                blocks.append(f"Generations up to {generation + 1} are left out for length.")
                break
            blocks.append(self.generation(generation, kin))
            room -= blocks[-1].count("\n")
        errors = zip(lineage.run.names, lineage.archive.errors[number].tolist(), strict=True)
        scores = ", ".join(f"{name} {error!r}" for name, error in errors)
        head = f"{title}: {self._scored(number)}\n{scores}\n{self._genes(number)}"
        return "\n\n".join([head, KEY, *reversed(blocks)]) + "\n"

    def generation(self, generation: int, kin: Set[int] = frozenset()) -> str:
        """One generation's stages, with `kin` and their parents marked."""
        lineage = self._lineage
        brood = lineage.run.broods[generation]
        marked = {*kin, *(parent for child in kin for parent in lineage.parents(child))}
        members = _some(lineage.members(generation).tolist(), marked)
        crossed = {child: row for child in members if (row := lineage.crossed(child)) is not None}
        others = [member for member in members if member not in crossed]
        sources = dict.fromkeys(parent for other in others for parent in lineage.parents(other))

        def line(number: int, label: str, genes: str) -> str:
            return f"{'*' if number in marked else ' '} {label:{LABEL_WIDTH}} {genes}"

        def whole(numbers: Iterable[int]) -> list[str]:
            return [line(each, self._scored(each), self._genes(each)) for each in numbers]

        stages = {}
        if crossed:
            population = _some(brood.population.tolist(), marked)
            stages[f"Initial population{_share(population, brood.population)}"] = whole(population)
            stages["After selection (the parents, in pairs)"] = [
                row
                for place, couple in enumerate(self._couples(crossed), 1)
                for row in [f"  pair {place}", *whole(couple)]
            ]
            stages["After crossover"] = [
                line(child, f"#{child} of {self._parentage(child)}", listed(row, MOST_GENES))
                for child, row in crossed.items()
            ]
            stages["After mutation"] = whole(crossed)
        if sources:
            stages["Stepped from"] = whole(sources)
        if others:
            stages["Proposed without selection, crossover or mutation"] = whole(others)
        size = counted(len(brood), "candidate") + _share(members, brood.candidates)
        heading = f"=== Generation {generation + 1}: {brood.activity}, {size} ==="
        return "\n\n".join([heading, *("\n".join([name, *rows]) for name, rows in stages.items())])

    def _scored(self, number: int) -> str:
        lineage = self._lineage
        fitness = f"fitness {float(lineage.fitness[number])!r}"
        score = fitness if lineage.answered[number] else NO_ANSWER
        return f"#{number} ({lineage.origins[number]}) {score}"

    def _parentage(self, child: int) -> str:
        return " x ".join(f"#{parent}" for parent in self._lineage.parents(child))

    def _couples(self, children: Iterable[int]) -> list[list[int]]:
        """Each mating once: a twin follows its sibling, with the same parents the other way."""
        couples: list[list[int]] = []
        awaited = None
        for couple in map(self._lineage.parents, children):
            if couple == awaited:
                awaited = None
            else:
                couples.append(couple)
                awaited = couple[::-1]
        return couples


def _some(numbers: list[int], marked: Set[int]) -> list[int]:
    """As many as a trace lists, in their order, the marked being the last to go."""
    kept = set(sorted(numbers, key=lambda number: number not in marked)[:MOST_MEMBERS])
    return [number for number in numbers if number in kept]


def _share(shown: Collection[int], everyone: Collection[object]) -> str:
    return "" if len(shown) == len(everyone) else f" ({len(shown)} of {len(everyone):,} listed)"
