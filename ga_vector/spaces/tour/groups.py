"""Cities split into groups by k-means, and the order in which groups merge again.

A candidate is always a whole tour. A group's own tour is the order in which the whole visits its
cities; splicing the groups' tours together keeps those orders, so nothing else need be stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.cluster.vq import vq

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.spaces.tour.cities import Cities
from ga_vector.spaces.tour.neighbours import nearest, neighbour_lists

K_MEANS_ROUNDS = 20
# How many of the closest pairs of cities are tried as the place to splice two tours.
BRIDGES = 50


@dataclass(eq=False)
class Group:
    world: Cities
    members: Indices
    """In rising order. Within the group, a city's number is its place here."""
    neighbours: int
    parts: tuple["Group", ...] = ()

    @cached_property
    def cities(self) -> Cities:
        return self.world.among(self.members)

    @cached_property
    def near(self) -> Genes:
        return neighbour_lists(self.cities, self.neighbours)

    def splice(self, host: Genes, guest: Genes) -> Genes:
        """The parts' tours as one: cut an edge of each, where rejoining them costs least."""
        between = self.world.between
        here, there = map(_places, (host, guest), self._bridges)
        options = [(ahead, onward) for ahead in (1, -1) for onward in (1, -1)]
        costs = []
        for ahead, onward in options:
            left, resumed = host[here], host[(here + ahead) % len(host)]
            entered, last = guest[there], guest[(there - onward) % len(guest)]
            added = between(left, entered) + between(last, resumed)
            costs.append(added - between(left, resumed) - between(last, entered))
        option, bridge = divmod(int(np.argmin(costs)), len(here))
        ahead, onward = options[option]
        arrival = np.roll(host, -here[bridge] - (ahead > 0))[::ahead]
        return np.append(arrival, np.roll(guest, -there[bridge] - (onward < 0))[::onward])

    @cached_property
    def _bridges(self) -> tuple[Indices, Indices]:
        hosts, guests = (part.members for part in self.parts)
        facing = nearest(self.world, guests, hosts, 1)[:, 0]
        closest = self.world.between(facing, guests).argsort(kind="stable")[:BRIDGES]
        return facing[closest], guests[closest]


class Groups:
    def __init__(self, cities: Cities, count: int, neighbours: int) -> None:
        labels = _k_means(cities.table, min(count, len(cities)))
        self._first = [
            Group(cities, np.flatnonzero(labels == label), neighbours)
            for label in np.unique(labels)
        ]
        self._mergers: list[Group] = []
        centres = {group: _centre(group) for group in self._first}
        while len(centres) > 1:
            guest = min(centres, key=lambda group: len(group.members))
            centre = centres.pop(guest)
            host = list(centres)[_closest(centre[None], np.array([*centres.values()]))[0]]
            del centres[host]
            merged = Group(
                cities, np.union1d(host.members, guest.members), neighbours, (host, guest)
            )
            centres[merged] = _centre(merged)
            self._mergers.append(merged)

    def stage(self, progress: float) -> list[Group]:
        """The groups once that share of the mergers is done."""
        done = self._mergers[: int(progress * len(self._mergers))]
        gone = {part for merged in done for part in merged.parts}
        return [group for group in self._first + done if group not in gone]

    def join(self, stage: Sequence[Group], tours: Sequence[Genes]) -> Genes:
        """One tour of all cities from a tour of each group."""
        loose = {group: group.members[tour] for group, tour in zip(stage, tours, strict=True)}
        for merged in self._mergers[len(self._first) - len(stage) :]:
            loose[merged] = merged.splice(*map(loose.pop, merged.parts))
        (whole,) = loose.values()
        return whole


def split(stage: Sequence[Group], tour: Genes) -> list[Genes]:
    """Each group's own tour."""
    places = tour.argsort()
    return [places[group.members].argsort() for group in stage]


def _places(tour: Genes, cities: Indices) -> Indices:
    by_city = tour.argsort()
    return by_city[np.searchsorted(tour, cities, sorter=by_city)]


def _k_means(points: Floats, count: int) -> Indices:
    """Lloyd's algorithm from even strips. A matrix's rows serve as points: near cities' are alike.

    It draws nothing at random, as every generation of a run must find the same groups.
    """
    labels = points[:, 0].argsort(kind="stable").argsort() * count // len(points)
    for _ in range(K_MEANS_ROUNDS):
        centres = [points[labels == label].mean(axis=0) for label in np.unique(labels)]
        labels = _closest(points, np.array(centres))
    return labels


def _closest(points: Floats, centres: Floats) -> Indices:
    labels: Indices = vq(points, centres)[0]
    return labels


def _centre(group: Group) -> Floats:
    centre: Floats = group.world.table[group.members].mean(axis=0)
    return centre
