from types import SimpleNamespace

import pytest

from ga_vector.core.stop import Stop
from ga_vector.gate.cancellation import Cancellation


@pytest.mark.parametrize("batch_seconds", [0.01, 0.3, 1, 2.5])
def test_a_time_limit_is_mostly_used_and_leaves_room_to_close(monkeypatch, batch_seconds):
    now = 1  # imports
    monkeypatch.setattr("ga_vector.gate.cancellation.time", SimpleNamespace(monotonic=lambda: now))
    cancellation, compiling = Cancellation(30, began=0), [10]
    while not (halt := cancellation.halt(ahead=cancellation.proposal_seconds)):
        with cancellation.proposing():
            now += compiling.pop() if compiling else batch_seconds
    assert halt.stop is Stop.TIME
    assert 28.99 - 2 * batch_seconds <= now <= 29
