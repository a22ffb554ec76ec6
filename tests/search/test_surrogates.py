"""Each surrogate, on answers whose truth is known."""

import numpy as np
import pytest

from ga_vector.search import constants
from ga_vector.search.surrogates.base import inverse_root
from ga_vector.search.surrogates.box import BoxProcess
from ga_vector.search.surrogates.costs import GaussNewton, WarpedCost
from ga_vector.search.surrogates.kernels import kernels
from ga_vector.search.surrogates.quadratic import Answers, Quadratic, coefficients
from ga_vector.search.surrogates.robust import RobustQuadratics
from ga_vector.search.surrogates.rounding import rounding

GRADIENT, HESSIAN = np.array([1.0, -2, 0.5]), np.array([[2.0, 1, 0], [1, 3, -1], [0, -1, 4]])


def paraboloid(steps):
    return 5 + steps @ GRADIENT + ((steps @ HESSIAN) * steps).sum(axis=1) / 2


def scattered(count, seed=0):
    """The centre, and then steps from it, nearest first."""
    steps = np.random.default_rng(seed).uniform(-1, 1, (count - 1, 3))
    return np.vstack([np.zeros(3), steps[np.argsort(np.linalg.norm(steps, axis=1))]])


def quadratic(steps, costs):
    precisions = np.full(len(steps), 1e-15)
    return Quadratic(Answers(steps, costs[:, None], np.ones(1), precisions, np.zeros(3)), np.eye(3))


def local(steps, costs, fits=25):
    """After so many fits, each from the last one's amplitudes."""
    amplitudes, hinted = constants.AMPLITUDES, np.zeros(len(steps), bool)
    for _ in range(fits):
        model = WarpedCost(steps, costs, hinted, np.eye(3), amplitudes, 1, abs(costs[0]))
        amplitudes = model.process.amplitudes
    return model


def test_as_many_answers_as_coefficients_fix_a_quadratic_and_one_fewer_do_not():
    steps, others = scattered(coefficients(3)), scattered(5, seed=1)[1:]
    fit = quadratic(steps, paraboloid(steps))
    assert fit.slopes[0] == pytest.approx(GRADIENT)
    assert fit.hessians[0] == pytest.approx(HESSIAN, abs=1e-9)
    assert fit.variance(others).max() < 1e-20
    assert quadratic(steps[:-1], paraboloid(steps[:-1])).variance(others).max() > 1e-8


def test_a_faint_cubic_term_contradicts_a_quadratic():
    steps = scattered(15)
    assert not quadratic(steps, paraboloid(steps)).is_contradicted
    assert quadratic(steps, paraboloid(steps) + 1e-9 * steps[:, 0] ** 3).is_contradicted


def test_the_local_process_learns_a_paraboloids_slope_and_curvature():
    steps = scattered(30)
    model = local(steps, paraboloid(steps))
    root = model.root(0)
    assert model.gradient == pytest.approx(GRADIENT, abs=1e-3)
    assert root.T @ root == pytest.approx(HESSIAN, abs=0.02)


def test_the_same_process_smooths_a_staircase_and_knows_its_height():
    steps = scattered(80)
    model = local(steps, np.round(paraboloid(steps)))
    assert np.std(model.fitted - paraboloid(steps)) < 0.6 * 12**-0.5
    assert np.sqrt(model.noise(steps[:1])) == pytest.approx([12**-0.5], rel=0.3)


def test_one_answer_far_too_high_does_not_bend_the_slope():
    steps = scattered(60)
    costs = paraboloid(steps) + 30 * (np.arange(60) == 20)
    assert local(steps, costs).gradient == pytest.approx(GRADIENT, abs=0.05)


@pytest.mark.parametrize(
    ("shape", "power"),
    [(np.exp, 0), (lambda rise: (1 + rise) ** 2, 0.5), (lambda rise: np.sqrt(1 + 5 * rise), 2)],
    ids=["exponential", "quartic", "cone"],
)
def test_the_likeliest_power_is_that_which_makes_the_cost_quadratic(shape, power):
    steps = scattered(40)
    costs = shape(((steps @ HESSIAN) * steps).sum(axis=1) / 5)
    assert local(steps, costs, fits=3).likeliest_power() == power


@pytest.mark.parametrize("seed", range(5))
def test_every_kernel_is_a_covariance_that_vanishes_at_the_centre(seed):
    steps, whitener = scattered(12, seed), np.linalg.cholesky(HESSIAN)
    each = kernels(steps, steps, whitener)
    assert np.abs(each[:, 0]).max() < 1e-6
    assert np.linalg.eigvalsh(each).min() > -1e-6
    assert kernels(steps, None, whitener) == pytest.approx(np.einsum("kii->ki", each), abs=1e-6)


def test_gauss_newton_on_linear_residuals_is_least_squares():
    rng, steps = np.random.default_rng(0), scattered(20)
    jacobian, residuals = rng.standard_normal((6, 3)), rng.standard_normal(6)
    answers = residuals + steps @ jacobian.T
    model = GaussNewton(steps, answers, np.zeros(20, bool), constants.AMPLITUDES)
    root = model.root(0)
    assert model.gradient == pytest.approx(2 * residuals @ jacobian, abs=1e-3)
    assert root.T @ root == pytest.approx(2 * jacobian.T @ jacobian, abs=1e-2)


def test_the_box_process_finds_the_valley_and_doubts_what_it_has_not_seen():
    points, line = np.linspace(-1, 0.2, 13)[:, None], np.linspace(-1, 1, 41)[:, None]
    model = BoxProcess(points, np.abs(points[:, 0] + 0.4))
    assert line[model.mean(line).argmin()] == pytest.approx([-0.4], abs=0.06)
    assert line[model.variance(line).argmax()] > 0.7


def test_a_robust_fit_finds_exactly_the_wrong_rows():
    steps, is_wrong = scattered(100), np.arange(100) % 10 == 3
    errors = np.where(is_wrong, paraboloid(steps)[::-1], paraboloid(steps))[:, None]
    fit = RobustQuadratics(steps, errors)
    assert (fit.agrees(steps, errors) == ~is_wrong).all()
    assert fit.curvatures(np.ones(1)) == pytest.approx(np.diag(HESSIAN) / 2)


def test_the_inverse_root_whitens_and_survives_a_singular_covariance():
    whiten = inverse_root(HESSIAN)
    assert whiten @ HESSIAN @ whiten.T == pytest.approx(np.eye(3), abs=1e-9)
    assert np.isfinite(inverse_root(np.ones((3, 3)))).all()


def test_rounding_is_read_from_the_finest_answer():
    assert rounding(np.array([[0.5], [0.125]])) == pytest.approx(0.001 / 0.125 / 12**0.5)
    assert rounding(np.array([[1 / 3]])) == constants.ROUND_OFF
