"""The trust region's pure parts, against answers that can be worked out by hand."""

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from ga_vector.search.guide import feasibility, radius, stopping, subproblem
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.region import Region


def cube(size, limit=1e6):
    return Region.of(Box(np.full(size, -limit), np.full(size, limit)))


def test_with_room_the_step_is_newtons_and_gains_the_whole_bowl():
    gradient, root = np.array([2.0, -8.0]), np.diag([1.0, 2.0])
    step = subproblem.minimiser(gradient, root, cube(2))
    assert step == pytest.approx([-2, 2])
    assert subproblem.decrease(gradient, root, step) == pytest.approx(10)


def test_in_a_round_bowl_the_radius_cuts_the_steepest_line():
    step = subproblem.minimiser(np.array([3.0, 4.0]), np.eye(2), cube(2), radius=1)
    assert step / np.linalg.norm(step) == pytest.approx([-0.6, -0.8])
    assert 0.75 < np.linalg.norm(step) <= 1


@pytest.mark.parametrize("seed", range(20))
def test_within_a_box_the_step_is_that_of_bounded_least_squares(seed):
    rng = np.random.default_rng(seed)
    root, target = rng.standard_normal((4, 4)), 3 * rng.standard_normal(4)
    expected = lsq_linear(root, target, (-1, 1), "bvls", tol=1e-14).x
    step = subproblem.minimiser(-root.T @ target, root, cube(4, 1.0))
    assert step == pytest.approx(expected, abs=1e-8)


def test_a_cut_projects_the_step_onto_its_plane():
    region = cube(2).cut(np.array([1.0, 1.0]), 1)
    assert subproblem.minimiser(np.array([-3.0, -1]), np.eye(2), region) == pytest.approx(
        [1.5, -0.5]
    )


def test_a_slope_in_doubt_wastes_half_its_variance_over_the_curvature():
    spreads, root = np.diag([0.3, 0.8]), np.diag([1.0, 2.0])
    doubt = subproblem.uncertainty(np.ones(2), spreads, root, cube(2), np.inf, 1)
    assert doubt.regret == pytest.approx((0.3**2 / 1 + 0.8**2 / 4) / 2)
    assert np.abs(doubt.shape[:, 0]) == pytest.approx([0, 0.5])


def test_a_coordinate_held_against_its_bound_is_not_in_doubt():
    region = Region.of(Box(np.array([0, -1e6]), np.full(2, 1e6)))
    doubt = subproblem.uncertainty(np.array([9.0, 0]), np.eye(2), np.eye(2), region, np.inf, 1)
    assert doubt.regret == pytest.approx(0.5)


def test_the_radius_grows_only_with_a_long_gain_and_shrinks_most_after_a_failed_step():
    long_gain, short_gain = (radius.updated(1, length, True, True) for length in (1, 0.01))
    probe, step = (radius.updated(1, 1, False, was_step) for was_step in (False, True))
    assert long_gain > 1 > short_gain > 0.5
    assert 1 > probe > step > radius.updated(1, 0.01, False, True) > 0.25


def test_reshaping_keeps_the_volume_and_shortens_the_relevant_axis():
    scales = radius.reshaped(np.array([1.0, 2, 4]), np.eye(3), np.array([5.0, 0, 0]))
    assert scales.prod() == pytest.approx(8)
    assert scales[0] < 1
    assert scales[2] / scales[1] == pytest.approx(2)


@pytest.mark.parametrize(
    ("hope", "idle", "stalled"),
    [(0.1, 0, False), (1e-12, 0, True), (0.1, 2, False), (1e-5, 2, True), (0.1, 10, True)],
)
def test_a_descent_ends_when_spent_or_idle_and_sooner_with_little_hope(hope, idle, stalled):
    assert stopping.has_stalled(hope, 1, idle) == stalled


def test_a_wall_is_the_plane_of_widest_margin():
    across = np.array([-1.0, 0, 1])
    answered, failed = (np.column_stack([np.full(3, x), across]) for x in (1.0, 3.0))
    normal, last, first = feasibility.wall(answered, failed)
    assert [*normal, last, first] == pytest.approx([1, 0, 1, 3], abs=1e-3)


def test_failures_among_the_answers_make_no_wall_but_are_avoided():
    answered = np.array([[-2.0, -2], [2, -2], [2, 2], [-2, 2]])
    failed = np.array([[0.5, 0], [-0.5, 0], [0, 0.5]])
    assert feasibility.wall(answered, failed) is None
    steps = np.array([[0, 0], [1.9, 1.9]])
    assert feasibility.is_safe(steps, answered, failed).tolist() == [False, True]
