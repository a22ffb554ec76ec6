"""The benchmarks of blends and of hyper-parameters."""

import numpy as np
import pytest

from benchmarks import blend


def test_a_blend_on_the_simplex_gets_most_of_its_gain_in_50_queries():
    shares, infeasible = zip(
        *(blend.measure(seed, generations=50) for seed in range(3)), strict=True
    )
    assert np.median(shares, axis=0)[-1] > 0.9
    assert not any(infeasible)


def test_targets_come_from_the_peers_alone():
    pytest.importorskip("sklearn")
    from benchmarks.hyperparameters.__main__ import row_of, shares

    def rows(**runs):
        return [row_of("task", search, 0, losses) for search, losses in runs.items()]

    random = [2.0] * 59 + [1.0]
    reached = shares(rows(random=random, ours=[2.0] * 15 + [1.05] * 15 + [0.0] * 30))
    assert reached["random"].tolist() == [0, 0, 1]
    assert reached["ours"].tolist() == [0, 0.4, 1]
    with pytest.raises(SystemExit, match="has changed since the peers ran"):
        shares(rows(random=random, ours=[3.0]))
