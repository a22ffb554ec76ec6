"""Which cities are near each other. With coordinates, no step here needs all pairs."""

import numpy as np
from scipy.spatial import Delaunay, KDTree

from ga_vector.core.arrays import Genes, Indices
from ga_vector.spaces.tour.cities import Cities

NEAREST = 5
# Up to this many cities, a list is simply the nearest of all.
FEW = 20


def nearest(cities: Cities, askers: Indices, among: Indices, count: int) -> Indices:
    """`(askers, count)`: the cities of `among` that are nearest to each asker."""
    if cities.has_coordinates:
        _, found = KDTree(cities.table[among]).query(cities.table[askers], range(1, count + 1))
    else:
        found = cities.table[np.ix_(askers, among)].argsort(axis=1, kind="stable")[:, :count]
    cities_found: Indices = among[found]
    return cities_found


def neighbour_lists(cities: Cities, count: int) -> Genes:
    """`(cities, count)`: the cities that a good tour is likely to join to each, nearest first.

    The nearest alone would never lead out of a cluster, so the triangulation's edges, which
    surround a city and bridge gaps, come before all but the very nearest.
    """
    size = len(cities)
    count = min(count, size - 1)
    everyone = np.arange(size)
    close = nearest(cities, everyone, everyone, count + 1)
    edges = everyone[:, None] * size + close  # an edge is one number, so that sets are easy
    favoured = edges[:, : 1 + min(NEAREST, count // 2)].ravel()
    if cities.has_coordinates and size > FEW:
        favoured = np.append(favoured, _triangulation(cities))
    edges = np.union1d(edges, favoured)
    edges = edges[edges // size != edges % size]
    one, other = np.divmod(edges, size)
    ranked = np.lexsort([cities.between(one, other), ~np.isin(edges, favoured), one])
    lists = other[ranked][np.searchsorted(one, everyone)[:, None] + np.arange(count)]
    by_length = cities.between(everyone[:, None], lists).argsort(axis=1, kind="stable")
    return np.take_along_axis(lists, by_length, axis=1).astype(np.int32)


def _triangulation(cities: Cities) -> Indices:
    # QJ jogs the points, which lets Qhull take cities that coincide or lie on one line.
    centred = cities.table - cities.table.mean(axis=0)
    starts, others = Delaunay(centred, qhull_options="QJ Qbb").vertex_neighbor_vertices
    edges: Indices = np.repeat(np.arange(len(cities)), np.diff(starts)) * len(cities) + others
    return edges
