"""The tour space: every operator works group by group, on threads, and yields whole tours."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes
from ga_vector.spaces.base import Space
from ga_vector.spaces.permutation.crossover import PermutationCrossover
from ga_vector.spaces.permutation.mutation import PermutationMutation
from ga_vector.spaces.permutation.space import shuffled
from ga_vector.spaces.tour.cities import canonical
from ga_vector.spaces.tour.graft import grafted
from ga_vector.spaces.tour.greedy import partial_greedy
from ga_vector.spaces.tour.groups import Group, Groups, split
from ga_vector.spaces.tour.local_search import improved


@dataclass(frozen=True)
class TourSpace(Space):
    starts: Genes
    groups: Groups
    merged_by: int
    """The first generation with one group."""
    random_share: float
    crossover: PermutationCrossover | None
    """None is grafting."""
    mutation: PermutationMutation | None
    kicks: int | None
    """For each child. None is no local search at all."""
    threads: int | None
    generation: int = 0

    def at(self, generation: int) -> "TourSpace":
        return replace(self, generation=generation)

    def seed(self, rng: Generator, count: int) -> Genes:
        return self._by_group(self._seed, rng, count)

    def random(self, rng: Generator, count: int) -> Genes:
        return canonical(shuffled(rng, count, self.starts.shape[1]))

    def cross(self, rng: Generator, first: Genes, second: Genes) -> tuple[Genes, Genes]:
        hosts, donors = np.concatenate([first, second]), np.concatenate([second, first])
        children = self._by_group(self._cross, rng, len(hosts), hosts, donors)
        return children[: len(first)], children[len(first) :]

    def mutate(self, rng: Generator, children: Genes) -> Genes:
        return self._by_group(self._mutate, rng, len(children), children)

    def _seed(self, rng: Generator, group: Group) -> Genes:
        tour = partial_greedy(rng, group.cities, group.near, self.random_share)
        return tour if self.kicks is None else improved(rng, group.cities, group.near, tour, 0)

    def _cross(self, rng: Generator, group: Group, host: Genes, donor: Genes) -> Genes:
        if self.crossover is None:
            return grafted(group.cities, group.near, host, donor)
        return _survivor(group, host, self.crossover.cross(rng, host[None], donor[None])[0].ravel())

    def _mutate(self, rng: Generator, group: Group, tour: Genes) -> Genes:
        if self.mutation is not None:
            tour = _survivor(group, tour, self.mutation.mutate(rng, tour[None])[0])
        if self.kicks is None:
            return tour
        share = round(self.kicks * len(tour) / self.starts.shape[1])
        return improved(rng, group.cities, group.near, tour, share)

    def _by_group(
        self, operator: Callable[..., Genes], rng: Generator, count: int, *parents: Genes
    ) -> Genes:
        """`count` tours, each group's part made by the operator from the parents' parts."""
        stage = self.groups.stage(min(1, self.generation / self.merged_by))
        tasks = [
            task
            for row in range(count)
            for task in zip(stage, *(split(stage, tours[row]) for tours in parents), strict=True)
        ]
        # Each task has a generator of its own, so the number of threads changes nothing.
        with ThreadPoolExecutor(self.threads) as pool:
            parts = list(pool.map(operator, rng.spawn(len(tasks)), *zip(*tasks, strict=True)))
        starts = range(0, len(parts), len(stage))
        wholes = [self.groups.join(stage, parts[start : start + len(stage)]) for start in starts]
        return canonical(np.array(wholes))


def _survivor(group: Group, parent: Genes, child: Genes) -> Genes:
    """Selection within a group: on the whole tour, its gain would drown in the others' losses."""
    alone = len(group.members) == len(group.world)
    return child if alone or group.cities.length(child) <= group.cities.length(parent) else parent
