"""Generations written out: the labelled populations after selection, crossover and mutation."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Set
from functools import cache
from textwrap import fill

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.wording import counted
from ga_vector.results.lineage import Lineage
from ga_vector.views.glossary import ORIGINS, RESUMED, Operators
from ga_vector.views.words import NO_ANSWER, assigned, listed, printable

BRED = 10
"""A trace shows this many generations that bred, if so many came before its candidate."""
# These keep a trace to a few megabytes, however large the run.
MOST_GENES = 100
MOST_MEMBERS = 100
MOST_LINES = 2000
LABEL_WIDTH = 46
PROSE_WIDTH = 100

KEY = """\
Below, oldest first, is each generation that made this candidate or one of its ancestors.
#N is evaluation N of evaluations.csv, and * marks the line of descent, which holds:"""
ASIDE = "no ancestor was born here"
ALSO = (
    f"Fewer than {BRED} of those generations bred. So the last others that bred before it are "
    f'shown too, marked "{ASIDE}". They are not its descent, but the search chose it knowing '
    "their answers."
)
UNRECORDED = "by the model, from children whose stages are not on record"


class Tracer:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._naming = lineage.run.settings.space.naming()
        self._operators = Operators.of(lineage.run.settings)
        self._genes = cache(lambda id: self._written(lineage.trials.candidates[id]))

    def trace(self, id: int, title: str) -> str:
        """How one candidate came about."""
        lineage = self._lineage
        blocks: dict[int, str] = {}
        ancestors: set[int] = set()
        room, bred, notes = MOST_LINES, 0, []
        for generation, kin in lineage.descent(id):
            if room <= 0 and (bred >= BRED or len(blocks) > MOST_MEMBERS):
                notes.append(f"Generations up to {generation + 1} are left out for length.")
                break
            blocks[generation] = self._generation(generation, kin)
            ancestors |= kin
            bred += lineage.batches[generation].crossed is not None
            room -= blocks[generation].count("\n")
        born = lineage.born(id)
        others = [each for each in lineage.bred if each < born and each not in blocks]
        if others := others[::-1][: max(0, BRED - bred)]:
            blocks |= {each: self._generation(each, ancestors, f"; {ASIDE}") for each in others}
            notes.append(ALSO)
        if lineage.firsts[min(blocks)] < lineage.trials.epoch:
            notes.append(RESUMED)
        errors = self._errors(lineage.trials.errors[id])
        head = f"{title}: {self._scored(id)}\n{errors}\n{self._genes(id)}"
        counts = Counter(map(lineage.origin, ancestors))
        key = [f"{counts[o]:5} {o:13} {term.meaning}" for o, term in ORIGINS.items() if o in counts]
        parts = [head, "\n".join([KEY, *key]), *(fill(note, PROSE_WIDTH) for note in notes)]
        return "\n\n".join([*parts, *(blocks[each] for each in sorted(blocks))]) + "\n"

    def _generation(self, generation: int, kin: Set[int], remark: str = "") -> str:
        """One generation's stages, with `kin` marked, and the parents of those born in it."""
        lineage, operators = self._lineage, self._operators
        batch = lineage.batches[generation]
        born = (each for each in kin if lineage.generations[each] == generation)
        marked = {*kin, *(parent for child in born for parent in lineage.parents(child))}
        members = _some(lineage.members(generation).tolist(), marked)
        crossed = {child: row for child in members if (row := lineage.crossed(child)) is not None}
        others = [member for member in members if member not in crossed]
        sources = dict.fromkeys(parent for other in others for parent in lineage.parents(other))

        def line(id: int, label: str, genes: str) -> str:
            return f"{'*' if id in marked else ' '} {label:{LABEL_WIDTH}} {genes}"

        def whole(ids: Iterable[int]) -> list[str]:
            return [line(each, self._scored(each), self._genes(each)) for each in ids]

        stages = {}
        if crossed:
            population = _some(batch.population.tolist(), marked)
            stages[f"Initial population{_share(population, batch.population)}"] = whole(population)
            stages[f"After selection, by {operators.selection} (the parents, in pairs)"] = [
                row
                for place, couple in enumerate(self._couples(crossed), 1)
                for row in [f"  pair {place}", *whole(couple)]
            ]
            stages[f"After crossover, by {operators.crossover}"] = [
                line(child, f"#{child} of {self._parentage(child)}", self._written(row))
                for child, row in crossed.items()
            ]
            stages[f"After mutation, by {operators.mutation}"] = whole(crossed)
        has_couples = any(len(lineage.parents(other)) > 1 for other in others)
        if sources:
            stages["Parents" if has_couples else "Stepped from"] = whole(sources)
        if others:
            how = UNRECORDED if has_couples else "without selection, crossover or mutation"
            stages[f"Proposed {how}"] = [
                row for other in others for row in [*whole([other]), *self._step(other)]
            ]
        size = counted(len(batch), "candidate") + _share(members, batch.candidates)
        heading = f"=== Generation {generation + 1}: {batch.activity}, {size}{remark} ==="
        return "\n\n".join([heading, *("\n".join([name, *rows]) for name, rows in stages.items())])

    def _written(self, candidate: Genes) -> str:
        if self._naming.is_named:
            return printable(assigned(self._naming.values(candidate), MOST_GENES))
        return listed(candidate, MOST_GENES)

    def _scored(self, id: int) -> str:
        lineage = self._lineage
        score = f"fitness {float(lineage.fitness[id])!r}"
        if not lineage.answered[id]:
            is_set_aside = np.isfinite(lineage.trials.errors[id]).all()
            score = "answer set aside" if is_set_aside else NO_ANSWER
        first = lineage.trials.first_of(id)
        origin = lineage.origin(id) if first == id else f"#{first}, asked again"
        return f"#{id} ({origin}) {score}"

    def _errors(self, errors: Floats) -> str:
        named = zip(self._lineage.run.names, errors.tolist(), strict=True)
        return printable(", ".join(f"{name} {error!r}" for name, error in named))

    def _step(self, id: int) -> Iterator[str]:
        """What a candidate that was not bred changed, and how that turned out."""
        lineage = self._lineage
        candidates = lineage.trials.candidates
        for parent in lineage.parents(id):
            changed = np.flatnonzero(candidates[id] != candidates[parent])
            genes = listed(changed, MOST_GENES)
            if self._naming.is_named:
                names = self._naming.names
                genes = printable(", ".join(names[gene] for gene in changed[:MOST_GENES]))
            yield f"    genes changed from #{parent}: {genes}"
        if np.isfinite(predicted := lineage.predicted[id]).all():
            yield f"    predicted: {self._errors(predicted)}"
        if lineage.answered[id]:
            yield f"    answered:  {self._errors(lineage.trials.errors[id])}"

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


def _some(ids: list[int], marked: Set[int]) -> list[int]:
    """As many as a trace lists, in their order, the marked being the last to go."""
    kept = set(sorted(ids, key=lambda id: id not in marked)[:MOST_MEMBERS])
    return [id for id in ids if id in kept]


def _share(shown: Collection[int], everyone: Collection[object]) -> str:
    return "" if len(shown) == len(everyone) else f" ({len(shown)} of {len(everyone):,} listed)"
