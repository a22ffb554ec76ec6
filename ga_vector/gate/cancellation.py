"""What stops a run from outside its search: a limit, the clock, or a signal."""

import os
import signal
import stat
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
SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
# A launcher such as make may pass one Ctrl-C on a second time.
ECHO_SECONDS = 0.2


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
        self.abandoned = False
        """Whether a second Ctrl-C has given up the replies that are on their way."""
        self.requested: Halt | None = None
        """Set it to have nothing more sent. What is on its way is still awaited."""
        self._seconds = seconds
        self._began = time.monotonic() if began is None else began
        self._durations = deque([0.0, 0.0], maxlen=2)
        self._breakable = False

    @property
    def interrupted(self) -> bool:
        return self.interrupted_at < inf

    @property
    def seconds_left(self) -> float:
        return inf if self._seconds is None else self._began + self._seconds - time.monotonic()

    @property
    def proposal_seconds(self) -> float:
        """Enough for one more batch. The shorter of the last two, as a first includes compiling."""
        return 2 * min(self._durations)

    def halt(self, ahead: float = 0) -> Halt | None:
        """The reason to start nothing that takes `ahead` seconds."""
        if self.interrupted:
            return interruption()
        if self.requested or self._seconds is None:
            return self.requested
        if ahead + min(CLOSING_SECONDS, CLOSING_SHARE * self._seconds) >= self.seconds_left:
            return Halt(Stop.TIME, f"The limit of {self._seconds:g} seconds is reached.")
        return None

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        """Put off Ctrl-C, SIGTERM and SIGHUP to a safe moment, so that none can split a record."""
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in SIGNALS:
                    if signal.Signals(number).name == "SIGHUP" and signal.getsignal(number):
                        continue  # under nohup, or the caller's own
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
    def proposing(self) -> Iterator[None]:
        """Around the choice of a batch, which is breakable and timed."""
        began = time.monotonic()
        with self.breakable():
            yield
        self._durations.append(time.monotonic() - began)

    def _interrupt(self, number: int, frame: object) -> None:
        if number == signal.SIGINT:
            self.abandoned = time.monotonic() > self.interrupted_at + ECHO_SECONDS
        elif number != signal.SIGTERM:
            _leave_terminal()
        self.interrupted_at = min(self.interrupted_at, time.monotonic())
        if self._breakable:
            self._breakable = False
            raise KeyboardInterrupt


def interruption() -> Halt:
    return Halt(Stop.INTERRUPTED, "Every answer that arrived is saved.")


def _leave_terminal() -> None:
    """After a hang-up, writing to the terminal would fail before the last answer was saved."""
    for stream in 1, 2:
        if stat.S_ISCHR(os.fstat(stream).st_mode):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
