"""The generalising ten, from exact quadratics of problems whose test rows they never see."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import gmean

from benchmarks.generalisation import FAMILIES, Problem, from_search
from ga_vector.mock.surfaces import Surface, course
from ga_vector.search.generalisation import SplitError, generalise
from ga_vector.spaces.vector.box import Box

POLYNOMIAL = FAMILIES["Degree-10 polynomial"]


def regression(seed, rows=15, edit=lambda features: features, offset=0, noise=1):
    """Of eleven features, only the last two matter."""
    rng = np.random.default_rng(seed)
    features = edit(rng.normal(size=(2 * rows + 500, 11)))
    target = offset + features[:, -2:].sum(axis=1) + noise * rng.normal(size=len(features))
    splits = np.split(np.column_stack([features, target]), [rows, 2 * rows])
    return Problem.within(1e4, Surface(np.zeros(11), *(s / np.sqrt(len(s)) for s in splits)))


def with_intercept(features):
    """Beside it is a binary feature, whose mean square is also the same in every split."""
    features[:, 0], features[:, 1] = np.sign(features[:, 0]), 1
    return features


def mean_ratio(problems, noise=0):
    picks = [(problem, generalise(problem.errors(noise))) for problem in problems]
    return gmean([problem.ratio(pick.vectors) if pick else 1 for problem, pick in picks])


@pytest.mark.parametrize("noise", [0, 1e-3])
@pytest.mark.parametrize(
    ("family", "rows", "most"),
    [
        ("Degree-10 polynomial", 15, 0.7),  # the true curve scores 0.45 on these seeds
        ("Sparse weights", 15, 0.92),
        ("Degree-10 polynomial", 60, 1.02),
        ("Dense weights", 60, 1.02),
        ("The mock's regression", 60, 1.02),
    ],
)
def test_few_rows_gain_and_many_lose_nothing(family, rows, most, noise):
    assert mean_ratio([FAMILIES[family](rows, seed) for seed in range(40)], noise) < most


def test_the_promise_is_near_the_truth():
    problems = [regression(seed) for seed in range(40)]
    promised = gmean([generalise(problem.errors()).ratio for problem in problems])
    assert promised < 0.9
    assert promised == pytest.approx(mean_ratio(problems), abs=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_ten_distinct_vectors_within_the_bounds_have_one_test_error(seed):
    problem = Problem.within(1, POLYNOMIAL(15, seed).surface)
    vectors = generalise(problem.errors()).vectors
    assert len(np.unique(vectors, axis=0)) == len(vectors) == 10
    assert problem.box.holds(vectors).all()
    assert problem.ratio(vectors) == pytest.approx(problem.ratio(vectors[:1]), rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", ["polynomial", "intercept"])
def test_units_signs_order_and_coordinates_change_nothing(kind, seed):
    problem = (
        POLYNOMIAL(15, seed) if kind == "polynomial" else regression(seed, 15, with_intercept, 5)
    )
    errors, rng = problem.errors(), np.random.default_rng(seed)
    order, units = rng.permutation(11), rng.choice([-1, 1], 11) * 10 ** rng.uniform(-9, 9, 11)
    turn, level = np.linalg.qr(rng.normal(size=(11, 11)))[0], 1e5
    train, validation = (
        SplitError(level**2 * q.value, level * turn @ q.slope, turn @ q.curvature @ turn.T)
        for q in (errors.train, errors.validation)
    )
    high = errors.box.high[order] * np.abs(units)
    disguised = replace(
        errors,
        centre=errors.centre[order] * units,
        whitener=level * turn @ errors.whitener[:, order] / units,
        train=train,
        validation=validation,
        box=Box(-high, high),
    )
    plain, other = generalise(errors), generalise(disguised)
    np.testing.assert_allclose(other.vectors / units, plain.vectors[:, order], rtol=1e-4)
    assert other.ratio == pytest.approx(plain.ratio)


@pytest.mark.parametrize("seed", range(5))
def test_a_constant_added_to_the_target_moves_only_the_intercept(seed):
    near, far = (generalise(regression(seed, 15, with_intercept, c).errors()) for c in (5, 505))
    np.testing.assert_allclose(far.vectors - near.vectors, [500 * np.eye(11)[1]] * 10, atol=1e-6)


@pytest.mark.parametrize("noise", [0, 1e-3])
def test_genes_that_do_nothing_or_are_fixed_stay_where_they_are(noise):
    problem = regression(0, edit=lambda features: features * (np.arange(11) > 1))
    errors = problem.errors(noise)
    centre, low, high = errors.centre.copy(), errors.box.low.copy(), errors.box.high.copy()
    centre[:2], low[2], high[2] = [3, -4], centre[2], centre[2]
    vectors = generalise(replace(errors, centre=centre, box=Box(low, high))).vectors
    assert (vectors[:, :3] == centre[:3]).all()
    assert (vectors[:, 3:] != centre[3:]).all()


@pytest.mark.parametrize(
    "problems",
    [
        pytest.param(
            lambda seed: regression(seed, edit=lambda x: x[:, [0, 0, *range(2, 11)]]), id="twins"
        ),
        pytest.param(lambda seed: regression(seed, rows=8), id="fewer rows than genes"),
        pytest.param(lambda seed: replace(regression(seed), weights=(1, 3)), id="unequal weights"),
        pytest.param(lambda seed: replace(regression(seed), weights=(0, 1)), id="one split"),
    ],
)
def test_awkward_problems_still_gain(problems):
    assert mean_ratio(map(problems, range(20))) < 0.92


@pytest.mark.parametrize("options", [{"rows": 3000}, {"noise": 0}, {"edit": np.zeros_like}])
def test_nothing_is_offered_where_nothing_overfits(options):
    assert all(generalise(regression(seed, **options).errors()) is None for seed in range(5))


def test_nothing_is_offered_for_what_is_not_two_samples_of_squared_errors():
    errors = regression(0).errors()
    train = errors.train
    assert generalise(errors)
    for changes in [
        {"weights": (2, -1)},
        {"train": replace(train, value=-9)},
        {"train": replace(train, curvature=train.curvature - np.eye(11) / 2)},
        {"train": replace(train, slope=train.slope * np.nan)},
        dict.fromkeys(["train", "validation"], SplitError(1, np.zeros(11), np.eye(11) / 2)),
    ]:
        assert generalise(replace(errors, **changes)) is None


@pytest.mark.parametrize("noise", [0, 1e-3])
def test_on_the_course_surface_the_offer_is_modest_and_near_the_best(noise):
    problem = Problem.within(10, course())
    pick = generalise(problem.errors(noise))
    assert 0.8 < pick.ratio < 1
    assert problem.box.holds(pick.vectors).all()
    assert all(1 < sum(problem.surface(vector)) / 1.3456e10 < 1.15 for vector in pick.vectors)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", ["course", "polynomial"])
def test_the_search_asks_what_the_exact_quadratics_offer(family, seed):
    """On the course's surface it never measures the genes that their bounds make useless."""
    problem = Problem.within(10, course()) if family == "course" else POLYNOMIAL(15, seed)
    exact, (vectors, promised) = generalise(problem.errors()), from_search(problem, seed)
    assert len(np.unique(vectors, axis=0)) == 10
    assert promised == pytest.approx(exact.ratio, abs=0.01)
    assert problem.surface(vectors[0]) == pytest.approx(problem.surface(exact.vectors[0]), rel=0.01)
