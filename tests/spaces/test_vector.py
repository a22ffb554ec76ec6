import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.crossover import Blend, Sbx, SinglePoint
from ga_vector.spaces.vector.encoding import Encoding
from ga_vector.spaces.vector.mutation import Gaussian, Multiplicative, Proportional
from ga_vector.spaces.vector.space import VectorSpace

CROSSOVERS = [Sbx(eta=0), Sbx(eta=1000), Sbx(spread="gene"), Blend(), SinglePoint()]
WIDE = Box(np.full(3, -10.0), np.full(3, 10.0))


@st.composite
def awkward_genes(draw):
    """Bounds that may meet, and two parents on them, equal, or one ulp apart."""
    low, first, high = sorted(draw(st.lists(st.floats(-1e100, 1e100), min_size=3, max_size=3)))
    low, high = draw(st.sampled_from([(low, high), (first, high), (first, first)]))
    return low, high, first, draw(st.sampled_from([low, high, first, np.nextafter(first, high)]))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(awkward_genes(), min_size=1, max_size=4),
    st.sampled_from(CROSSOVERS),
    st.sampled_from([Gaussian(), Multiplicative(), Proportional()]),
)
def test_children_are_finite_canonical_and_within_bounds(genes, crossover, mutation):
    low, high, first, second = np.array(genes).T
    space, rng = (
        VectorSpace(Encoding(Box(low, high)), first[None], crossover, mutation),
        np.random.default_rng(0),
    )
    crossed = np.vstack(space.cross(rng, np.tile(first, (20, 1)), np.tile(second, (20, 1))))
    for made in crossed, space.mutate(rng, crossed), space.seed(rng, 5), space.random(rng, 5):
        assert space.encoding.box.holds(made).all()
        assert not np.signbit(made[made == 0]).any()


@pytest.mark.parametrize("crossover", CROSSOVERS)
def test_crossover_keeps_the_parents_sum_and_leaves_equal_parents_alone(crossover):
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(2, 100, 4))
    np.testing.assert_allclose(sum(crossover.cross(rng, first, second)), first + second, atol=1e-9)
    np.testing.assert_array_equal(crossover.cross(rng, first, first), [first, first])


def test_sbx_spreads_by_its_published_distribution():
    one, other = Sbx(eta=3).cross(
        np.random.default_rng(0), np.ones((20_000, 2)), np.zeros((20_000, 2))
    )
    spreads = one - other
    np.testing.assert_array_equal(spreads[:, 0], spreads[:, 1])
    assert np.mean(spreads < 0.8) == pytest.approx(0.8**4 / 2, abs=0.01)
    assert np.mean(spreads > 1.5) == pytest.approx(1.5**-4 / 2, abs=0.01)


def test_a_single_point_leaves_a_head_and_a_tail():
    child, _ = SinglePoint().cross(np.random.default_rng(0), np.zeros((50, 3)), np.ones((50, 3)))
    assert np.unique(child, axis=0).tolist() == [[0, 0, 1], [0, 1, 1]]


def mutated(mutation, vector, scales=(1, 1, 1)):
    return mutation.mutate(
        np.random.default_rng(0), np.tile(vector, (9000, 1)), WIDE, np.array(scales)
    )


def test_gaussian_noise_is_in_each_genes_own_units():
    scales = np.array([1e-15, 1e-5, 1])
    spreads = mutated(Gaussian(rate=1), np.zeros(3), scales).std(axis=0) / scales
    np.testing.assert_allclose(spreads, spreads.mean(), rtol=0.1)


def test_multiplicative_mutation_follows_the_classic_rules():
    tiny, zero, edge = mutated(Multiplicative(), [1e-12, 0, 10]).T
    assert np.mean(tiny != 1e-12) == pytest.approx(4 / 11, abs=0.02)
    assert 0.049 < np.abs(tiny / 1e-12 - 1).max() <= 0.05
    assert 0.049 < np.abs(zero).max() <= 0.05
    assert np.mean(np.abs(edge) <= 1) == pytest.approx(2 / 11, abs=0.02)


def test_proportional_mutation_follows_the_classic_rules():
    changes = np.abs(mutated(Proportional(), [1.0, 0, 8]) - [1, 0, 8]) / [1, 3, 8]
    assert np.mean(changes > 0) == pytest.approx(0.6, abs=0.02)
    assert 0.001 <= changes[changes > 0].min() < 0.002
    np.testing.assert_allclose(changes.max(axis=0), 0.1, rtol=0.01)
