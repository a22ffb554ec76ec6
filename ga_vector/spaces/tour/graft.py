"""The tours' own crossover: a child takes every patch that its other parent does better.

Where two tours differ falls apart into patches, and a patch can be taken from either tour as long
as the result is still one round trip (Whitley, Hains and Howe, 2009). So gains that were made in
different children, on different threads, add up.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ga_vector.core.arrays import Genes, Indices, Mask
from ga_vector.spaces.tour.cities import Cities
from ga_vector.spaces.tour.compiled import kernel

# Each trial walks the whole tour, so only the patches that gain most get one.
TRIALS = 100


def grafted(cities: Cities, near: Genes, host: Genes, donor: Genes) -> Genes:
    """The host, with those of the donor's patches that shorten it."""
    links, offered = _links(host), _links(donor)
    everyone = np.arange(len(host))[:, None]
    trial_tour = np.empty(len(host), np.int32)
    # A patch that would split the tour often fits together with those around it: widen them.
    for reach in (0, near.shape[1] // 4, near.shape[1]):
        patches = _patches(links, offered, near[:, :reach])
        savings = cities.between(everyone, links) - cities.between(everyone, offered)
        gains = np.bincount(patches, savings.sum(axis=1))
        for patch in np.argsort(-gains, kind="stable")[: min(TRIALS, int((gains > 0).sum()))]:
            trial = np.where((patches == patch)[:, None], offered, links)
            if _follow(trial, trial_tour):
                links, host = trial, trial_tour.copy()
    return host


def _links(tour: Genes) -> Genes:
    """`(cities, 2)`: the two cities that each is joined to, the lower first."""
    links = np.empty((len(tour), 2), np.int32)
    links[tour] = np.sort(np.column_stack([np.roll(tour, 1), np.roll(tour, -1)]))
    return links


def _patches(links: Genes, offered: Genes, near: Genes) -> Indices:
    """A label for each city, shared along edges of only one tour and with their ends' `near`."""
    unshared = np.hstack([_absent(links, offered), _absent(offered, links)])
    joined = np.hstack([unshared, np.tile(unshared.any(axis=1, keepdims=True), near.shape[1])])
    ends = (joined.nonzero()[0], np.hstack([links, offered, near])[joined])
    graph = coo_array((np.ones(joined.sum()), ends), shape=(len(links), len(links)))
    labels: Indices = connected_components(graph, directed=False)[1]
    return labels


def _absent(links: Genes, others: Genes) -> Mask:
    absent: Mask = (links != others[:, :1]) & (links != others[:, 1:])
    return absent


@kernel
def _follow(links: Genes, tour: Genes) -> bool:
    """Write the cities into `tour` as the links lead from city 0. Whether they reach them all."""
    previous, city = links[0, 0], 0
    for place in range(len(tour)):
        if place and not city:
            return False
        tour[place] = city
        previous, city = city, links[city, 0] + links[city, 1] - previous
    return True
