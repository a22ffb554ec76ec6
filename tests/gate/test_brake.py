from types import SimpleNamespace

import pytest

from ga_vector.gate.brake import Brake
from ga_vector.stop import Stop


@pytest.mark.parametrize("brood_seconds", [0.01, 0.3, 1, 2.5])
def test_a_time_limit_is_mostly_used_and_leaves_room_to_close(monkeypatch, brood_seconds):
    now = 1  # imports
    monkeypatch.setattr("ga_vector.gate.brake.time", SimpleNamespace(monotonic=lambda: now))
    brake, compiling = Brake(30, began=0), [10]
    while not (halt := brake.halt(ahead=brake.thinking_time)):
        with brake.thinking():
            now += compiling.pop() if compiling else brood_seconds
    assert halt.stop is Stop.TIME
    assert 28.99 - 2 * brood_seconds <= now <= 29
