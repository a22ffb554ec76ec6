"""The parser of linear constraints."""

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.settings.vector import VectorSettings
from ga_vector.spaces.vector.projection import keeps

UNIT = {"low": -1, "high": 1}
NAMES = ["a", "ab", "lambda", "model.rate", "e", "max depth"]


def region(*constraints):
    parameters = dict.fromkeys(NAMES, UNIT) | {"kernel": {"choices": ["rbf", "poly"]}}
    return VectorSettings(parameters=parameters, constraints=constraints).domain().region


def expression(rng, points, depth):
    """A random linear text, and its value at each point."""
    number, gene = round(rng.uniform(0.1, 3), 2), rng.integers(len(NAMES))
    if not depth:
        return NAMES[gene], points[:, gene]
    (a, x), (b, y) = expression(rng, points, depth - 1), expression(rng, points, depth - 1)
    forms = [
        (f"{a} + {b}", x + y),
        (f"{a}-({b})", x - y),
        (f"{number} * ({a})", number * x),
        (f"({a})*{number:e}", x * number),
        (f"({a}) / {number}", x / number),
        (f"-({a}) + {number}", number - x),
    ]
    return forms[rng.integers(len(forms))]


@pytest.mark.parametrize("seed", range(30))
def test_a_constraint_means_what_its_arithmetic_says(seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(-1, 1, (200, len(NAMES) + 1))
    (left, x), (right, y) = expression(rng, points, 3), expression(rng, points, 2)
    assert (keeps(region(f"{left} <= {right}"), points) == (x <= y)).all()
    assert (keeps(region(f"{left}>={right}"), points) == (x >= y)).all()


def test_a_chain_is_each_of_its_comparisons():
    points = np.random.default_rng(0).uniform(-1, 1, (200, len(NAMES) + 1))
    a, ab = points[:, :2].T
    assert (keeps(region("0 <= a <= ab"), points) == ((a >= 0) & (a <= ab))).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a * ab <= 1", "is not linear"),
        ("a ** 2 <= 1", "is not linear"),
        ("1 / a <= 1", "is not linear"),
        ("abs(a) <= 1", "is not linear"),
        ("a < 1", "is strict"),
        ("a != 1", "unknown comparison"),
        ("a = 1", "cannot be read"),
        ("a <= 1 # + ab", "cannot be read"),
        ("", "cannot be read"),
        ("a + ab", "not one comparison"),
        ("a <= 1 and ab <= 1", "not one comparison"),
        ("lamda <= 1", "Did you mean lambda"),
        ("a / 0 <= 1", "divides by 0"),
        ("a - a <= 1", "depends on no gene"),
        ("sum == 1", "kernel, which is a choice"),
        ("a+" * 4000 + "a <= 1", "too many terms"),
        ("a" * 20_000, "over 10,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_linear_constraint_is_refused(text, message):
    with pytest.raises(InputError, match=f"space.constraints: .*{message}"):
        region(text)


def test_a_constraint_is_never_run(tmp_path):
    with pytest.raises(InputError, match="is not linear"):
        region(f"open('{tmp_path / 'made'}', 'w') <= 1")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"constraints": "sum == 4"}, "no candidate keeps 'sum == 4' with the bounds. "),
        ({"constraints": "sum == 4", "start": [1, 1, 1]}, "no candidate keeps"),
        (
            {"constraints": ["sum == 1", "gene_0 + gene_1 >= 1.5", "gene_2 <= 1"]},
            r"'gene_0 \+ gene_1 >= 1.5' with the bounds and the constraints before it",
        ),
        (
            {"constraints": "sum == 1", "start": [[1, 0, 0], [0.5, 0.4, 0]]},
            "space.start: vector 2: it breaks the constraint 'sum == 1'",
        ),
    ],
)
def test_an_empty_region_or_a_start_outside_is_named(values, message):
    with pytest.raises(InputError, match=message):
        VectorSettings(bounds=(0, 1), genes=3, **values).loaded()


def test_a_region_without_a_whole_point_is_empty():
    parameters = {name: {"low": 0, "high": 9, "integer": True} for name in "ab"}
    with pytest.raises(InputError, match="whole integers"):
        VectorSettings(parameters=parameters, constraints="2 * a + 4 * b == 7").loaded()
