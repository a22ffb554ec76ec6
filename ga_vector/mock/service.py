"""The error server's protocol, keys and quota, apart from any socket."""

import json
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from random import Random

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from ga_vector.core.account import DAY
from ga_vector.core.errors import InputError
from ga_vector.mock.faults import REFUSAL, MockReply, blur, draw_fault, rejects, spoil
from ga_vector.mock.settings import MockSettings

PATHS = ("/geterrors", "/getoverfit", "/submit")
VECTOR = TypeAdapter(list[FiniteFloat])


@dataclass(frozen=True)
class MockRequest:
    """An entry of the server's log. It never holds the key."""

    time: float
    path: str | None
    """None if it is not one of the protocol's: an address may hold a key."""
    vector: list[float] | None
    outcome: str
    status: int
    body: str


class MockService:
    """`surface`, `quota` and `faults` may be replaced while it runs."""

    def __init__(
        self, settings: MockSettings, keys: Collection[str], log: Callable[[MockRequest], None]
    ) -> None:
        self.surface = settings.surface.build()
        self.quota = settings.quota
        self.faults = settings.faults
        self._keys = frozenset(keys)
        self._log = log
        self._charges: dict[str, deque[float]] = defaultdict(deque)
        self._luck = Random(self.faults.seed)
        self._lock = threading.Lock()
        if self.faults.reject and self.faults.reject.gene >= len(self.surface.start):
            last = len(self.surface.start) - 1
            raise InputError(f"The mock's faults.reject.gene should be from 0 to {last}.")

    def reply(self, path: str, key: str, vector_text: str) -> MockReply:
        """The reply to one request, which is in the log before any of it is sent."""
        try:
            vector = VECTOR.validate_json(vector_text, strict=True)
        except ValidationError:
            vector = None
        with self._lock:
            reply = self._decide(path, key, vector)
            known = path if path in PATHS else None
            self._log(
                MockRequest(time.time(), known, vector, reply.outcome, reply.status, reply.body)
            )
        return reply

    def _decide(self, path: str, key: str, vector: list[float] | None) -> MockReply:
        if path not in PATHS:
            return MockReply("invalid", f"POST id and vector to one of {', '.join(PATHS)}", 404)
        if (self._keys and key not in self._keys) or not self._charge(key):
            return MockReply("refuse", REFUSAL)
        fault = draw_fault(self.faults, self._luck)
        return spoil(self._answer(path, vector), fault, self.faults, self._luck)

    def _charge(self, key: str) -> bool:
        now, charges = time.time(), self._charges[key]
        while charges and charges[0] <= now - DAY:
            charges.popleft()
        if self.quota is not None and len(charges) >= self.quota:
            return False
        charges.append(now)
        return True

    def _answer(self, path: str, vector: list[float] | None) -> MockReply:
        genes = len(self.surface.start)
        if path == "/getoverfit":
            return MockReply("answer", json.dumps(self.surface.start.tolist()))
        if vector is None or len(vector) != genes:
            return MockReply("invalid", f"vector should be a JSON list of {genes} numbers", 400)
        if rejects(self.faults, vector):
            return MockReply("reject", "This vector cannot be evaluated", 422)
        if path == "/submit":
            return MockReply("answer", "successfully submitted")
        errors = blur(self.surface(vector), vector, self.faults)
        return MockReply("answer", json.dumps(errors), errors=errors)
