"""One coordinate's probes, on costs whose scale is known."""

import numpy as np
import pytest

from ga_vector.search import constants
from ga_vector.search.guide import parabola
from ga_vector.search.guide.scaling import Probe, Scaling
from ga_vector.spaces.vector.box import Box


def measured(change, start=0.0, limit=10.0):
    """The probes that are made, and the unit, where the cost is 1 at the start."""
    box = Box(np.array([-limit]), np.array([limit]))
    scaling, probes = Scaling(np.array([start]), box, np.zeros(1), 1.0, is_bold=False), []
    while (step := scaling.next_step(0, probes)) is not None:
        probes.append(Probe(step, change(step)))
    return probes, scaling.unit(0, probes)[0]


@pytest.mark.parametrize("scale", [1e-12, 1e-6, 1e-1])
def test_two_probes_measure_a_parabola_of_any_scale(scale):
    probes, unit = measured(lambda step: (step / scale) ** 2)
    assert len(probes) == 2
    assert (unit / scale) ** 2 == pytest.approx(constants.USEFUL)


@pytest.mark.parametrize("change", [-0.5, 0.01, 3.0])
def test_a_probe_with_a_sane_answer_is_not_made_again(change):
    assert len(measured(lambda step: change)[0]) == 1


def test_a_probe_that_does_nothing_is_lengthened():
    probes, _ = measured(lambda step: 1e-7 * step, start=1, limit=1e9)
    assert probes[-1].change == pytest.approx(constants.USEFUL)


def test_a_probe_that_fails_is_made_shorter_and_the_other_way():
    (first, second), _ = measured(lambda step: np.inf if step > 0 else 0.1)
    assert -first.step < second.step < 0


@pytest.mark.parametrize("start", [0, 3e-7])
def test_a_tiny_scale_is_found_where_long_probes_fail(start):
    _, unit = measured(lambda step: (step / 1e-7) ** 2 if abs(step) < 1e-6 else np.inf, start)
    assert 1e-9 < unit < 1e-6


def test_probes_end_even_if_all_fail():
    probes, unit = measured(lambda step: np.inf)
    assert len(probes) == constants.MOST_PROBES
    assert 0 < unit < abs(probes[0].step)


def test_the_miss_of_a_parabola_is_the_cubic_term():
    steps = np.array([0.0, 2, 1, -1])
    values = (5 + steps + 3 * steps**2)[:, None]
    assert parabola.miss(steps, values) == pytest.approx(0)
    # x³ is off its parabola through 0, 1 and 2 by x(x − 1)(x − 2), and the cost at −1 is then 6.
    assert parabola.miss(steps, values + steps[:, None] ** 3) == pytest.approx(6 / 6)
