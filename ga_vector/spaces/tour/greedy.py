"""Partial greedy seeding: some cities in random order, then always the nearest one left."""

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Genes
from ga_vector.spaces.tour.cities import Cities
from ga_vector.spaces.tour.compiled import distance, kernel


def partial_greedy(rng: Generator, cities: Cities, near: Genes, random_share: float) -> Genes:
    order = rng.permutation(len(cities)).astype(np.int32)
    kept = max(1, round(random_share * len(cities)))
    _go_to_nearest(cities.rule, cities.table, near, order, order.argsort(), kept)
    return order


@kernel
def _go_to_nearest(
    rule: int, table: Floats, near: Genes, order: Genes, places: Genes, kept: int
) -> None:
    for place in range(kept, len(order)):
        here, chosen = order[place - 1], -1
        for rank in range(near.shape[1]):
            if places[near[here, rank]] >= place:
                chosen = places[near[here, rank]]
                break
        if chosen < 0:
            least = np.inf
            for later in range(place, len(order)):
                length = distance(rule, table, here, order[later])
                if length < least:
                    least, chosen = length, later
        order[place], order[chosen] = order[chosen], order[place]
        places[order[place]], places[order[chosen]] = place, chosen
