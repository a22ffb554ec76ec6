"""Whatever point a search thinks of, the candidate is valid."""

import numpy as np
import pytest

from ga_vector.assembly.spaces import build_space
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.vector import VectorSettings


def space_of(**values):
    return build_space(VectorSettings(**values).loaded(), SearchSettings())


def random_problem(rng):
    """Mixed parameters, and constraints that a random candidate of theirs keeps."""
    size = rng.integers(2, 7)
    is_log, is_integer = rng.random((2, size)) < 0.3
    low = np.where(is_log, np.where(is_integer, 1, 1e-3), rng.integers(-5, 3, size))
    high = np.ceil(low) + rng.integers(3, 30, size)
    inside = rng.uniform(low, high)
    inside = np.where(is_integer, inside.round(), inside)
    rows = rng.integers(1, 4, (rng.integers(4), size)) * rng.choice([-1, 1], size)
    is_equal = (np.arange(len(rows)) == 0) & (rng.random() < 0.5)
    limits = rows @ inside + ~is_equal * rng.uniform(0.1, 3)
    parameters = {
        f"p{gene}": {"low": ends[0], "high": ends[1], "log": ends[2], "integer": ends[3]}
        for gene, ends in enumerate(np.column_stack([low, high, is_log, is_integer]).tolist())
    } | {"kind": {"choices": list("abcd"[: rng.integers(1, 5)])}}
    texts = [
        " + ".join(f"{factor} * p{gene}" for gene, factor in enumerate(row))
        + f" {'==' if equal else '<='} {limit}"
        for row, equal, limit in zip(rows, is_equal, limits, strict=True)
    ]

    def check(candidates):
        numbers, choices = candidates[:, :-1], candidates[:, -1]
        assert ((low <= numbers) & (numbers <= high)).all()
        assert not (numbers[:, is_integer] % 1).any()
        assert set(choices) <= set(range(len(parameters["kind"]["choices"])))
        gaps = numbers @ rows.T - limits
        assert (gaps[:, ~is_equal] <= 0).all()
        assert (np.abs(gaps[:, is_equal]) < 1e-9).all()

    return space_of(parameters=parameters, constraints=texts), check


@pytest.mark.parametrize("seed", range(40))
def test_every_way_to_a_candidate_keeps_types_bounds_and_constraints(seed):
    rng = np.random.default_rng(seed)
    space, check = random_problem(rng)
    encoding, box = space.encoding, space.encoding.box
    points = rng.uniform(box.low - box.width, box.high + box.width, (60, len(box.low)))
    decoded, drawn = encoding.decode(points), space.random(rng, 60)
    children = space.mutate(rng, np.vstack(space.cross(rng, decoded, drawn)))
    candidates = np.vstack([space.starts, decoded, drawn, children, space.repair(drawn * 1.7 - 1)])

    check(candidates)
    assert encoding.decode(encoding.encode(candidates)).tobytes() == candidates.tobytes()


@pytest.mark.parametrize("size", [2, 10, 100])
def test_a_point_goes_to_the_nearest_of_the_simplex(size):
    points = np.random.default_rng(size).normal(size=(50, size))
    weights = space_of(bounds=(0, 1), genes=size, constraints="sum == 1").encoding.decode(points)

    # The nearest point is max(x − t, 0), for the t that makes it sum to 1.
    ordered = -np.sort(-points, axis=1)
    shifts = ((ordered.cumsum(axis=1) - 1) / np.arange(1, size + 1)).max(axis=1, keepdims=True)
    assert weights == pytest.approx(np.maximum(points - shifts, 0), abs=1e-9)


def test_draws_are_even_on_each_scale():
    parameters = {
        "rate": {"low": 1e-6, "high": 1, "log": True},
        "depth": {"low": 1, "high": 3, "integer": True},
        "kind": {"choices": list("abc")},
    }
    rate, depth, kind = space_of(parameters=parameters).random(np.random.default_rng(0), 3000).T
    for thirds in np.digitize(rate, [1e-4, 1e-2]), depth, kind:
        assert np.unique(thirds, return_counts=True)[1] == pytest.approx([1000] * 3, rel=0.12)


def test_draws_are_even_on_the_simplex():
    space = space_of(bounds=(0, 1), genes=4, constraints="sum == 1")
    shares = (space.random(np.random.default_rng(0), 2000) > 0.5).mean(axis=0)
    assert shares == pytest.approx([0.5**3] * 4, abs=0.03)
