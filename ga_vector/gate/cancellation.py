"""What stops a run from outside its search: a limit, the clock, or a signal."""

import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf

from ga_vector.core.stop import Stop

# Of a time limit, the lesser of these is kept for writing the results and for Python's own exit.
CLOSING_SECONDS = 1
CLOSING_SHARE = 0.05


class Halt(Exception):
    """The run can go no further for now. What is unanswered stays pending."""

    def __init__(self, stop: Stop, reason: str, until: float | None = None) -> None:
        super().__init__(reason)
        self.stop = stop
        self.until = until
        """When a request may go again, if that is known, in seconds since the epoch."""


class Cancellation:
    def __init__(self, seconds: float | None = None, began: float | None = None) -> None:
        self.interrupted_at = inf
        """On the monotonic clock."""
        self._seconds = seconds
        self._began = time.monotonic() if began is None else began
        self._thoughts = deque([0.0, 0.0], maxlen=2)
        self._breakable = False

    @property
    def interrupted(self) -> bool:
        return self.interrupted_at < inf

    @property
    def thinking_time(self) -> float:
        """Enough for one more brood. The shorter of the last two, as a first includes compiling."""
        return 2 * min(self._thoughts)

    def halt(self, ahead: float = 0) -> Halt | None:
        """The reason to start nothing that takes `ahead` seconds."""
        if self.interrupted:
            return interruption()
        if self._seconds is None:
            return None
        closing = min(CLOSING_SECONDS, CLOSING_SHARE * self._seconds)
        if time.monotonic() + ahead + closing - self._began >= self._seconds:
            return Halt(Stop.TIME, f"The limit of {self._seconds:g} seconds is reached.")
        return None

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        """Put off Ctrl-C and SIGTERM to a safe moment, so that neither can split a record."""
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in signal.SIGINT, signal.SIGTERM:
                    stack.callback(signal.signal, number, signal.signal(number, self._interrupt))
            yield

    @contextmanager
    def breakable(self) -> Iterator[None]:
        """Work that loses nothing if a signal ends it at once, with `KeyboardInterrupt`."""
        self._breakable = True
        try:
            if self.interrupted:
                raise KeyboardInterrupt
            yield
        finally:
            self._breakable = False

    @contextmanager
    def thinking(self) -> Iterator[None]:
        """Around the choice of a brood, which is breakable and timed."""
        began = time.monotonic()
        with self.breakable():
            yield
        self._thoughts.append(time.monotonic() - began)

    def _interrupt(self, *signal_and_frame: object) -> None:
        self.interrupted_at = min(self.interrupted_at, time.monotonic())
        if self._breakable:
            self._breakable = False
            raise KeyboardInterrupt


def interruption() -> Halt:
    return Halt(Stop.INTERRUPTED, "Every answer that arrived is saved.")
