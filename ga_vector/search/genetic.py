"""The genetic algorithm's ask and tell."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.facts import Brood, Hints
from ga_vector.core.stop import Stop
from ga_vector.search.archive import Archive
from ga_vector.search.breeding import Nursery
from ga_vector.search.objective import Objective
from ga_vector.search.selection import Selection
from ga_vector.search.survival import Survival
from ga_vector.spaces.base import Space


class Guide(Protocol):
    def advise(self, nursery: Nursery) -> Brood | Stop | None:
        """The next brood, a reason to stop, or None to leave this generation to the plain GA.

        The advice may depend only on the nursery. What a guide must remember goes into its
        brood's memory, and comes back as `nursery.archive.memory`.
        """


class Search:
    """`ask` depends only on the seed and on what was told.

    So telling a new search a journal's broods and answers resumes the run exactly, and no
    budget, however it is split, changes the queries.
    """

    def __init__(
        self,
        space: Space,
        objective: Objective,
        *,
        size: int,
        selection: Selection,
        survival: Survival,
        seed: int,
        guide: Guide | None = None,
        hints: Hints | None = None,
    ) -> None:
        self.space = space
        self.archive = Archive(objective)
        self._size = size
        self._selection = selection
        self._survival = survival
        self._seed = seed
        self._guide = guide
        self._hints = hints
        self._regrouping = False

    def ask(self) -> Brood | Stop:
        """The next generation. Asking again before `tell` gives the same one."""
        generation = self.archive.generations
        nursery = Nursery(
            self.archive,
            self.space.at(generation),
            self._selection,
            self.population(),
            self._size,
            np.random.default_rng([self._seed, generation]),
        )
        advice = self._guide.advise(nursery) if self._guide else None
        if isinstance(advice, Stop):
            return advice
        brood = advice or replace(self._unguided(nursery), memory=self.archive.memory)
        return replace(brood, population=nursery.population) if brood else Stop.EXHAUSTED

    def tell(self, brood: Brood, errors: Floats) -> None:
        """Record `(len(brood), errors)` answers, with a row of NaN for each that has none."""
        self.archive.add(brood, errors)
        self._regrouping = False

    def regroup(self) -> None:
        """Draw the next population from all answers, as is fair after the objective changes."""
        self._regrouping = True

    def population(self) -> Indices:
        """The numbers of the survivors so far, best first."""
        archive = self.archive
        if archive.newest is None or self._regrouping:
            return archive.ranked()[: self._size]
        parents = archive.ranked(archive.newest.population)
        children = archive.ranked(archive.newest_numbers)
        return archive.ranked(self._survival.order(parents, children, archive.costs)[: self._size])

    def _unguided(self, nursery: Nursery) -> Brood:
        if len(nursery.population):
            return nursery.offspring(self._size) or nursery.strangers()
        if len(self.archive):
            # Nothing is answered yet. Look beside the starts before looking anywhere else.
            near = len(self.archive) < 2 * self._size and nursery.founders(self.space.starts)
            return near or nursery.strangers()
        given = self.space.starts
        if self._hints is not None:
            costs = self.archive.costs_of(self._hints.errors, self._hints.candidates)
            promising = np.argsort(costs, kind="stable")[: max(1, self._size - len(given))]
            given = np.concatenate([given, self._hints.candidates[promising]])
        return nursery.founders(given)
