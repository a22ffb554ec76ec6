"""Waiting: for replies, for the quota, and between the tries of a request that failed."""

import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    wait_exponential,
    wait_random_exponential,
)

from ga_vector.core.account import HOUR
from ga_vector.core.progress import Wait
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Failure, Refused, Unsent, Unusable
from ga_vector.gate.cancellation import Cancellation, Halt, interruption

TICK_SECONDS = 0.05
# After Ctrl-C, a reply that is already paid for has this long to arrive.
GRACE_SECONDS = 2
FIRST_BACKOFF_SECONDS = 0.1
LONGEST_BACKOFF_SECONDS = 60
LONGEST_STREAK = 8
# Shorter waits would only make the view flicker.
SHOWN_SECONDS = 1

Result = TypeVar("Result")


class RetryPolicy:
    """`unattended` is `--wait`: sit out a spent quota, or a network that comes and goes."""

    def __init__(
        self, cancellation: Cancellation, unattended: bool, idle: Callable[[Wait | None], None]
    ) -> None:
        self._cancellation = cancellation
        self._unattended = unattended
        self._idle = idle

    def persist(self, attempt: Callable[[Sequence[Failure]], Result], known_good: bool) -> Result:
        """Repeat an attempt, which is given the failures so far, with longer and longer pauses.

        `known_good` says that this address has answered before, and so is no typing mistake.
        """
        streak: list[Failure] = []
        outlasting = self._unattended and known_good

        def record(state: RetryCallState) -> None:
            failure = state.outcome.exception() if state.outcome else None
            assert isinstance(failure, Failure)
            streak.append(failure)

        def is_hopeless(state: RetryCallState) -> bool:
            counted = [each for each in streak if not (outlasting and isinstance(each, Unsent))]
            return len(counted) >= LONGEST_STREAK

        def pause(backoff: float) -> None:
            self._back_off(streak[-1], backoff)

        half = FIRST_BACKOFF_SECONDS / 2, LONGEST_BACKOFF_SECONDS / 2
        retrying = Retrying(
            retry=retry_if_exception_type((Unsent, Unusable)),
            after=record,
            stop=is_hopeless,
            wait=wait_exponential(*half) + wait_random_exponential(*half),
            sleep=pause,
            reraise=True,
        )
        try:
            return retrying(attempt, streak)
        except Refused as refusal:
            raise Halt(Stop.REFUSED, f"The server will not answer: {refusal}.") from None
        except (Unsent, Unusable) as failure:
            reason = f"{len(streak)} tries in a row failed. The last: {failure}."
            raise Halt(Stop.FAILING, reason) from None

    def wait_out(self, obstacle: Wait | Halt) -> None:
        """Sleep through an obstacle, or raise it."""
        if isinstance(obstacle, Halt):
            if obstacle.until is None or not self._unattended:
                raise obstacle
            reason = str(obstacle).rstrip(".")
            obstacle = Wait(reason[0].lower() + reason[1:], obstacle.until)
        shown = obstacle.until - time.time() >= SHOWN_SECONDS
        # Short naps by the wall clock, which runs on while a laptop sleeps.
        while (left := obstacle.until - time.time()) > 0:
            if halt := self._cancellation.halt():
                raise halt
            self._idle(obstacle if shown else None)
            time.sleep(min(left, TICK_SECONDS))
        self._idle(None)

    def arrivals(
        self, futures: Collection[Future[Any]], obstacle: Wait | Halt | None = None
    ) -> set[Future[Any]]:
        """Those that finish within a tick, or before the obstacle lifts."""
        if done := {future for future in futures if future.done()}:
            return done
        if time.monotonic() - self._cancellation.interrupted_at > GRACE_SECONDS:
            raise interruption()
        left = obstacle.until - time.time() if isinstance(obstacle, Wait) else TICK_SECONDS
        done = wait(futures, min(left, TICK_SECONDS), FIRST_COMPLETED).done
        if not done:
            self._idle(None)
        return done

    def _back_off(self, failure: Failure, backoff: float) -> None:
        asked = failure.retry_after or 0
        until = time.time() + max(backoff, asked)
        if asked > HOUR:
            self.wait_out(Halt(Stop.QUOTA, f"The server asks for a long pause: {failure}.", until))
        else:
            self.wait_out(Wait(f"retrying after {failure}", until))
