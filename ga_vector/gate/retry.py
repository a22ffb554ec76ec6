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
from ga_vector.evaluators.base import Failure, Misdirected, Refused, Unsent, Unusable
from ga_vector.gate.cancellation import Cancellation, Halt, interruption

TICK_SECONDS = 0.05
# After Ctrl-C, an unpaid evaluation has this long to end.
GRACE_SECONDS = 2
FIRST_BACKOFF_SECONDS = 0.1
LONGEST_BACKOFF_SECONDS = 60
LONGEST_STREAK = 8
# Replies of the wrong kind, from a server that has never answered, that show a wrong address.
MISDIRECTED_STREAK = 2
# Shorter waits would only make the view flicker.
SHOWN_SECONDS = 1

Result = TypeVar("Result")


class RetryPolicy:
    """`unattended` is `--wait`: sit out a spent quota, or a network that comes and goes."""

    def __init__(
        self,
        cancellation: Cancellation,
        unattended: bool,
        is_paid: bool,
        idle: Callable[[Wait | None], None],
        notice: Callable[[str], None],
    ) -> None:
        self._cancellation = cancellation
        self._unattended = unattended
        self._is_paid = is_paid
        self._idle = idle
        self._notice = notice
        self._has_explained = False
        self.has_rested = False
        """Whether it has sat out a quota for so long that the server may have changed."""

    def persist(self, attempt: Callable[[Sequence[Failure]], Result], known_good: bool) -> Result:
        """Repeat an attempt, which is given the failures so far, with longer and longer pauses.

        `known_good` says that this address has answered before, and so is no typing mistake.
        """
        streak: list[Failure] = []
        try:
            return attempt(streak)  # outside the retrier, whose set-up would slow cheap functions
        except (Refused, Unsent, Unusable) as failure:
            first = failure
        outlasting = self._unattended and known_good

        def again() -> Result:
            if not streak:
                raise first
            return attempt(streak)

        def record(state: RetryCallState) -> None:
            failure = state.outcome.exception() if state.outcome else None
            assert isinstance(failure, Failure)
            streak.append(failure)

        def is_hopeless(state: RetryCallState) -> bool:
            counted = [each for each in streak if not (outlasting and isinstance(each, Unsent))]
            return len(counted) >= LONGEST_STREAK or (not known_good and _is_a_mistake(streak))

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
            return retrying(again)
        except Refused as refusal:
            raise Halt(Stop.REFUSED, f"The server will not answer: {refusal}.") from None
        except (Unsent, Unusable) as failure:
            tries = f"{len(streak)} tries in a row failed. The last" if streak[1:] else "No answer"
            cause = failure.cause if isinstance(failure, Misdirected) and not known_good else ""
            reason = f"{tries}: {failure}. {cause}".strip()
            raise Halt(Stop.FAILING, reason) from None

    def wait_out(self, obstacle: Wait | Halt) -> None:
        """Sleep through an obstacle, or raise it."""
        if isinstance(obstacle, Halt):
            if obstacle.until is None or not self._unattended:
                raise obstacle
            self.has_rested |= obstacle.until - time.time() > HOUR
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
        waited = time.monotonic() - self._cancellation.interrupted_at
        if self._cancellation.abandoned or (waited > GRACE_SECONDS and not self._is_paid):
            raise interruption()
        if waited > SHOWN_SECONDS and self._is_paid and not self._has_explained:
            self._has_explained = True
            self._notice("Waiting for a reply that is paid for. Ctrl-C again gives it up.")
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


def _is_a_mistake(streak: Sequence[Failure]) -> bool:
    misdirected = sum(isinstance(failure, Misdirected) for failure in streak)
    is_lasting = isinstance(streak[-1], Unsent) and streak[-1].lasting
    return is_lasting or misdirected >= MISDIRECTED_STREAK
