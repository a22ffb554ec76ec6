import sys
from itertools import permutations

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.spaces.tour.cities import Cities, canonical
from ga_vector.spaces.tour.graft import grafted
from ga_vector.spaces.tour.greedy import partial_greedy
from ga_vector.spaces.tour.groups import Groups, split
from ga_vector.spaces.tour.local_search import improved
from ga_vector.spaces.tour.neighbours import neighbour_lists
from tests.support.genomes import instance, search_of, solve


def scattered(size, seed=0):
    return np.random.default_rng(seed).integers(10_000, size=(size, 2)).astype(float)


def fractional_matrix(size):
    halves = np.random.default_rng(size).random((size, size))
    return Cities.of("EXPLICIT", (halves + halves.T) * (1 - np.eye(size)))


MAPS = {
    "scattered": lambda size: Cities.of("EUC_2D", scattered(size)),
    "globe": lambda size: Cities.of("GEO", scattered(size) / 60 - 80),
    "line": lambda size: Cities.of("CEIL_2D", scattered(size) * [1, 0]),
    "heaps": lambda size: Cities.of("ATT", scattered(size) // 5000 * 100),
    "one spot": lambda size: Cities.of("EUC_2D", np.ones((size, 2))),
    "matrix": fractional_matrix,
}


def is_whole(tour, size):
    return sorted(tour) == list(range(size))


@pytest.mark.parametrize(
    ("rule", "points", "length"),
    [
        ("EUC_2D", [[0, 0], [1.5, 2]], 3),
        ("EUC_2D", [[0, 0], [1, 1]], 1),
        ("CEIL_2D", [[0, 0], [1, 1]], 2),
        ("ATT", [[0, 0], [10, 0]], 4),
        ("ATT", [[0, 0], [9, 3]], 3),
        ("GEO", [[0, -0.30], [0, 0.30]], 112),  # one degree of the equator is 111.3 km
        ("GEO", [[60, 0], [60, 180]], 6680),  # over the pole
    ],
)
def test_distances(rule, points, length):
    assert Cities.of(rule, np.array(points, float)).between(0, 1) == length


def test_a_round_trip_has_one_form():
    tour = np.array([3, 0, 4, 1, 2])
    forms = {(*canonical(np.roll(tour, turn)[::way]),) for turn in range(5) for way in (1, -1)}
    assert forms == {(0, 3, 2, 1, 4)}


@pytest.mark.parametrize("kind", MAPS)
@pytest.mark.parametrize("size", [3, 4, 5, 8, 21, 90])
def test_operators_keep_tours_whole_and_never_lengthen_them(kind, size):
    cities, rng = MAPS[kind](size), np.random.default_rng(size)
    near = neighbour_lists(cities, 8)
    assert all(city not in row and len({*row}) == len(row) for city, row in enumerate(near))
    seeds = [partial_greedy(rng, cities, near, share) for share in (0, 0.5, 1)]
    repaired = [improved(np.random.default_rng(0), cities, near, seed, 0) for seed in seeds]
    kicked = [improved(np.random.default_rng(0), cities, near, seed, 30) for seed in seeds]
    children = [grafted(cities, near, tour, repaired[0]) for tour in kicked]
    for lineage in zip(seeds, repaired, kicked, children, strict=True):
        assert all(is_whole(tour, size) for tour in lineage)
        assert (np.diff([cities.length(tour) for tour in lineage]) <= 1e-9).all()


@pytest.mark.parametrize("kind", MAPS)
def test_local_search_finds_the_optimum_of_eight_cities(kind):
    cities, rng = MAPS[kind](8), np.random.default_rng(0)
    every = np.array([(0, *rest) for rest in permutations(range(1, 8))])
    least = cities.between(every, np.roll(every, 1, axis=1)).sum(axis=1).min()
    tour = improved(rng, cities, neighbour_lists(cities, 8), rng.permutation(8), 100)
    assert cities.length(tour) == pytest.approx(least)


def test_a_seed_is_random_and_then_greedy():
    cities = MAPS["scattered"](20)
    tour = partial_greedy(np.random.default_rng(0), cities, neighbour_lists(cities, 3), 0.5)
    nearest = [cities.between(tour[at - 1], tour[at:]).argmin() == 0 for at in range(1, 20)]
    assert all(nearest[9:])
    assert not all(nearest[:9])


def test_grafting_takes_the_good_of_both_parents():
    angles = np.arange(60) * np.pi / 30
    cities = Cities.of("EUC_2D", 1000 * np.column_stack([np.cos(angles), np.sin(angles)]))
    host, donor = np.arange(60), np.arange(60)
    host[[10, 12]], donor[[40, 43]] = [12, 10], [43, 40]
    child = grafted(cities, neighbour_lists(cities, 4), host, donor)
    assert canonical(child).tolist() == list(range(60))


@pytest.mark.parametrize("kind", MAPS)
@pytest.mark.parametrize("count", [1, 5, 60])
def test_splicing_keeps_each_groups_own_tour(kind, count):
    groups, rng = Groups(MAPS[kind](40), count, 5), np.random.default_rng(0)
    for progress in 0, 0.5, 1:
        stage = groups.stage(progress)
        tours = [rng.permutation(len(group.members)) for group in stage]
        whole = groups.join(stage, tours)
        assert is_whole(whole, 40)
        for tour, again in zip(tours, split(stage, whole), strict=True):
            assert len(tour) < 3 or np.array_equal(canonical(tour), canonical(again))


def test_groups_are_clusters_that_merge_at_an_even_pace_by_the_shortest_bridges():
    square = np.array([[0, 0], [0, 10], [10, 10], [10, 0]], float)
    cities = Cities.of("EUC_2D", np.vstack([np.add(square, [100 * at, 0]) for at in range(5)]))
    groups = Groups(cities, 5, 3)
    assert [len(groups.stage(quarter / 4)) for quarter in range(5)] == [5, 4, 3, 2, 1]
    stage = groups.stage(0)
    assert [group.members[0] for group in stage] == [0, 4, 8, 12, 16]
    assert cities.length(groups.join(stage, [np.arange(4)] * 5)) == 2 * 410 + 2 * 10


def test_a_grid_is_solved_and_the_search_converges():
    points = np.random.default_rng(0).permutation(np.argwhere(np.ones((8, 8)))) * 10
    search = search_of({"kind": "tour", "text": instance(points), "groups": 4}, population=4)
    assert solve(search, Cities.of("EUC_2D", points * 1.0).length, 1000) is Stop.CONVERGED
    assert search.trials.costs.min() == 640


def test_the_id_of_threads_changes_nothing():
    points = scattered(300)
    space = {"kind": "tour", "text": instance(points), "groups": 5, "kicks": 20}
    searches = [search_of(space | {"threads": threads}, population=4) for threads in (1, 3)]
    for search in searches:
        solve(search, Cities.of("EUC_2D", points).length, 28)
    assert np.array_equal(*(search.trials.candidates for search in searches))
    assert searches[0].trials.candidates.dtype == np.uint16


def test_groups_improve_side_by_side_without_local_search():
    points = scattered(120)
    space = {"kind": "tour", "text": instance(points), "local_search": False, "random_share": 1}
    search = search_of(space | {"groups": 8, "merged_by": 99}, crossover={"kind": "pmx-or-order"})
    solve(search, Cities.of("EUC_2D", points).length, 100)
    assert search.trials.costs.min() < 0.8 * search.trials.costs[:10].min()
    assert all(np.array_equal(tour, canonical(tour)) for tour in search.trials.candidates)


def test_three_cities_have_one_tour():
    assert solve(search_of({"kind": "tour", "cities": 3}), np.sum, 10) is Stop.EXHAUSTED


def test_mistakes_are_named(monkeypatch):
    with pytest.raises(InputError, match=r"space\.file: is missing"):
        search_of({"kind": "tour"})
    with pytest.raises(InputError, match="each of the 4 cities once"):
        search_of({"kind": "tour", "cities": 4, "start": [0, 1, 2, 3]})
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(InputError, match=r"pip install 'ga-vector\[tsp\]'"):
        search_of({"kind": "tour", "cities": 4})
