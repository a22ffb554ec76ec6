"""Iterated local search: kick the tour, repair it by chains, and keep it if it is no longer."""

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Genes
from ga_vector.spaces.tour.chain import PLAN_ROWS, find_chain
from ga_vector.spaces.tour.cities import Cities
from ga_vector.spaces.tour.compiled import distance, kernel, step
from ga_vector.spaces.tour.ring import (
    ORDER,
    PLACE,
    STACK,
    WAITING,
    adjoin,
    carry_out,
    copy_tour,
    note,
    wrap,
)

# The range of random steps between a kick's cuts. Near cuts are cheap to repair; only far ones
# change how clusters are joined.
WALKS = (10, 400)


def improved(rng: Generator, cities: Cities, near: Genes, tour: Genes, kicks: int) -> Genes:
    """A tour that is no longer than the given one."""
    size = len(tour)
    if size < 4:
        return tour
    ring = np.array([tour, tour.argsort(), rng.permutation(size), np.ones(size)], np.int32)
    near_lengths = cities.between(np.arange(size)[:, None], near)
    plan = np.empty((PLAN_ROWS, 2), np.int64)
    cuts = _cuts(rng, near, kicks)
    _iterate(cities.rule, cities.table, near, near_lengths, ring, ring.copy(), plan, cuts)
    order: Genes = ring[ORDER]
    return order


def _cuts(rng: Generator, near: Genes, kicks: int) -> Genes:
    """Up to `(kicks, 4)` cities, different from each other and close together."""
    cuts = rng.integers(len(near), size=(kicks, 4))
    walks = rng.permutation(np.geomspace(*WALKS, kicks).astype(np.int64))
    _walk(near, walks, rng.integers(near.shape[1], size=3 * walks.sum(), dtype=np.uint8), cuts)
    cuts.sort()
    distinct: Genes = cuts[np.diff(cuts).all(axis=1)]
    return distinct


@kernel
def _walk(near: Genes, walks: Genes, turns: Genes, cuts: Genes) -> None:
    """Put each cut after a kick's first at the end of a random walk from the one before."""
    taken = 0
    for kick in range(len(cuts)):
        for cut in range(1, 4):
            city = cuts[kick, cut - 1]
            for _ in range(walks[kick]):
                city = near[city, turns[taken]]
                taken += 1
            cuts[kick, cut] = city


@kernel
def _iterate(
    rule: int,
    table: Floats,
    near: Genes,
    near_lengths: Floats,
    ring: Genes,
    best: Genes,
    plan: Genes,
    cuts: Genes,
) -> None:
    size = waiting = ring.shape[1]
    for kick in range(-1, len(cuts)):  # the first round repairs the tour as it came
        gain = 0.0
        if kick >= 0:
            gain, waiting = _kick(rule, table, ring, plan, cuts[kick])
        while waiting:
            waiting -= 1
            city = ring[STACK, waiting]
            ring[WAITING, city] = 0
            for heading in range(-1, 2, 2):
                base = wrap(ring[PLACE, city] + heading, size)
                # After a kick, only an edge that the best tour lacks is worth a chain.
                if kick >= 0 and adjoin(best, city, ring[ORDER, base]):
                    continue
                won, steps = find_chain(rule, table, near, near_lengths, ring, base, heading, plan)
                gain += won
                waiting = carry_out(ring, base, heading, plan, steps, waiting)
        source, target = (ring, best) if gain >= 0 else (best, ring)
        copy_tour(source, target)


@step
def _kick(rule: int, table: Floats, ring: Genes, plan: Genes, cuts: Genes) -> tuple[float, int]:
    """A double bridge, which no chain can undo in one go: A B C D becomes A D C B.

    Returns its gain, which is usually negative, and the stack's height.
    """
    size = ring.shape[1]
    places = ring[PLACE]
    a, b, c, d = places[cuts[0]], places[cuts[1]], places[cuts[2]], places[cuts[3]]
    # Sort the four.
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, b, c, d = min(a, c), min(b, d), max(a, c), max(b, d)
    b, c = min(b, c), max(b, c)
    gain = 0.0
    for end, opposite in ((a, c), (b, d), (c, a), (d, b)):
        city = ring[ORDER, end]
        gain += distance(rule, table, city, ring[ORDER, wrap(end + 1, size)])
        gain -= distance(rule, table, city, ring[ORDER, wrap(opposite + 1, size)])
    steps = 0
    for before, last in ((a, b), (b, c), (c, d), (a, d)):
        steps = note(plan, steps, before + 1, last)
    return gain, carry_out(ring, 0, 1, plan, steps, 0)
