from statistics import median

import pytest

from benchmarks.speed.workers import simulated


@pytest.mark.parametrize("name", ["A rotated ellipsoid, 8 genes", "Logistic loss, 10 genes"])
def test_eight_workers_reach_the_target_far_sooner_than_one(name):
    one, eight = (median(simulated(name, size, seed)[0] for seed in (1, 2, 3)) for size in (1, 8))
    assert 3 * eight < one < float("inf")
