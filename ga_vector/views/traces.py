"""Generations written out: the labelled populations after selection, crossover and mutation."""

from collections.abc import Collection, Iterable, Iterator, Set
from functools import cache

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Origin
from ga_vector.results.lineage import Lineage
from ga_vector.views.words import NO_ANSWER, counted, listed

# These keep a trace to a few megabytes, however large the run.
MOST_GENES = 100
MOST_MEMBERS = 100
MOST_LINES = 2000
LABEL_WIDTH = 46

KEY = """\
Below, oldest first, is each generation that made this candidate or one of its ancestors.
#N is evaluation N of evaluations.csv, and * marks the line of descent. Its origins:"""
ORIGINS = {
    Origin.START: "given by the user",
    Origin.SEED: "made for the first population",
    Origin.PROBE: "a mutation of one member, chosen to measure how the errors respond",
    Origin.MODEL: "a step from one member toward the optimum of a model fitted to the answers",
    Origin.OFFSPRING: "a child of two members, by selection, crossover and mutation",
    Origin.RANDOM: "drawn at random",
    Origin.GENERALISING: "a step from the best that a model expects to do better on unseen data",
    Origin.SCRIPT: "asked by the user's own script",
    Origin.CHECK: "asked again, to bear its answer out",
    Origin.SUSPECT: "asked again, as its answer was at odds with the others",
    Origin.CONTROL: "asked again, to see whether the evaluator had changed",
}
NEARBY = 3
UNBRED = """\
Neither this candidate nor any of its ancestors above came from crossover. So here are the
generations nearest to it that did breed, and * now marks where it takes part in them."""


class Tracer:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._genes = cache(lambda number: listed(lineage.trials.candidates[number], MOST_GENES))

    def trace(self, number: int, title: str) -> str:
        """How one evaluation came about."""
        lineage = self._lineage
        blocks: list[str] = []
        origins: set[str] = set()
        room = MOST_LINES
        for generation, kin in lineage.descent(number):
            if room <= 0:
                blocks.append(f"Generations up to {generation + 1} are left out for length.")
                break
            blocks.append(self.generation(generation, kin))
            origins.update(lineage.origins[list(kin)].tolist())
            room -= blocks[-1].count("\n")
        blocks.reverse()
        if Origin.OFFSPRING not in origins and lineage.bred:
            own = lineage.generations[number]
            nearest = sorted(lineage.bred, key=lambda each: abs(each - own))[:NEARBY]
            blocks += [UNBRED, *(self.generation(each, {number}) for each in sorted(nearest))]
        errors = self._errors(lineage.trials.errors[number])
        head = f"{title}: {self._scored(number)}\n{errors}\n{self._genes(number)}"
        key = [KEY, *(f"  {each:10} {ORIGINS[each]}" for each in Origin if each in origins)]
        return "\n\n".join([head, "\n".join(key), *blocks]) + "\n"

    def generation(self, generation: int, kin: Set[int] = frozenset()) -> str:
        """One generation's stages, with `kin` marked, and the parents of those born in it."""
        lineage = self._lineage
        batch = lineage.run.trials.batches[generation]
        born = (each for each in kin if lineage.generations[each] == generation)
        marked = {*kin, *(parent for child in born for parent in lineage.parents(child))}
        members = _some(lineage.members(generation).tolist(), marked)
        crossed = {child: row for child in members if (row := lineage.crossed(child)) is not None}
        others = [member for member in members if member not in crossed]
        sources = dict.fromkeys(parent for other in others for parent in lineage.parents(other))

        def line(number: int, label: str, genes: str) -> str:
            return f"{'*' if number in marked else ' '} {label:{LABEL_WIDTH}} {genes}"

        def whole(numbers: Iterable[int]) -> list[str]:
            return [line(each, self._scored(each), self._genes(each)) for each in numbers]

        stages = {}
        if population := _some(batch.population.tolist(), marked):
            stages[f"Initial population{_share(population, batch.population)}"] = whole(population)
        if crossed:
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
            stages["Proposed without selection, crossover or mutation"] = [
                row for other in others for row in [*whole([other]), *self._step(other)]
            ]
        size = counted(len(batch), "candidate") + _share(members, batch.candidates)
        heading = f"=== Generation {generation + 1}: {batch.activity}, {size} ==="
        return "\n\n".join([heading, *("\n".join([name, *rows]) for name, rows in stages.items())])

    def _scored(self, number: int) -> str:
        lineage = self._lineage
        fitness = f"fitness {float(lineage.fitness[number])!r}"
        score = fitness if lineage.answered[number] else NO_ANSWER
        return f"#{number} ({lineage.origins[number]}) {score}"

    def _errors(self, errors: Floats) -> str:
        named = zip(self._lineage.run.names, errors.tolist(), strict=True)
        return ", ".join(f"{name} {error!r}" for name, error in named)

    def _step(self, number: int) -> Iterator[str]:
        """What a candidate that was not bred changed, and how that turned out."""
        lineage = self._lineage
        candidates = lineage.trials.candidates
        for parent in lineage.parents(number):
            changed = np.flatnonzero(candidates[number] != candidates[parent])
            yield f"    genes changed from #{parent}: {listed(changed, MOST_GENES)}"
        if np.isfinite(predicted := lineage.predicted[number]).all():
            yield f"    predicted: {self._errors(predicted)}"
        if lineage.answered[number]:
            yield f"    answered:  {self._errors(lineage.trials.errors[number])}"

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
