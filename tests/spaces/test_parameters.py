import numpy as np
import pytest

from ga_vector.assembly.spaces import outline_of
from ga_vector.core.errors import InputError
from ga_vector.settings.vector import VectorSettings

MIXED = {
    "rate": {"low": 1e-5, "high": 1, "log": True},
    "depth": {"low": 1, "high": 8, "integer": True},
    "kernel": {"choices": ["rbf", 1, True, None]},
}


@pytest.mark.parametrize(("index", "choice"), list(enumerate(MIXED["kernel"]["choices"])))
def test_values_keep_their_types_and_lead_back(index, choice):
    space, genes = VectorSettings(parameters=MIXED), [0.25, 3.0, index]
    for named in space, outline_of(space):
        values = named.values(np.array(genes))
        assert repr(values) == repr({"rate": 0.25, "depth": 3, "kernel": choice})
        assert named.candidate(dict(reversed(values.items()))).tolist() == genes
        assert (named.is_named, named.names) == (True, tuple(MIXED))


def test_unnamed_genes_are_numbered():
    space = VectorSettings(bounds=(0, 1), start=[0.5, 1])
    assert (space.is_named, space.names) == (False, ("gene_0", "gene_1"))
    assert space.values(space.candidate({"gene_1": 1, "gene_0": 0})) == {"gene_0": 0, "gene_1": 1}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"depth": 2.5}, "depth is 2.5, not a whole number"),
        ({"rate": "fast"}, "rate is 'fast', not a finite number"),
        ({"rate": float("nan")}, "not a finite number"),
        ({"kernel": 0}, "kernel is 0, not one of 'rbf', 1, True, None"),
        ({"Rate": 1}, "'Rate' is not one of the parameters"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        VectorSettings(parameters=MIXED).candidate({"rate": 1, "depth": 1, "kernel": 1} | change)
