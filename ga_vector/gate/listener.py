"""What the gate tells its run."""

from ga_vector.core.progress import Wait
from ga_vector.evaluators.base import Failure
from ga_vector.store.records import Generation


class Listener:
    """By default, no one listens."""

    def answered(self, generation: Generation, rows: list[int]) -> None:
        """These rows now have errors."""

    def failed(self, failure: Failure) -> None:
        """A request brought no answer."""

    def quota(self, left: int | None) -> None:
        """So many requests are left of the daily quota."""

    def idle(self, wait: Wait | None) -> None:
        """Called many times a second while nothing happens."""

    def notice(self, text: str) -> None:
        """Something that the user should know."""
