"""What the gate tells its run."""

from ga_vector.core.progress import Wait
from ga_vector.evaluators.base import Failure


class Listener:
    """By default, no one listens."""

    def named(self, names: tuple[str, ...]) -> None:
        """A function's first answer has named its errors, for which the trials must make room."""

    def recorded(self) -> None:
        """Trials have answers. What this changes in the journal is committed along with them."""

    def answered(self, count: int) -> None:
        """So many answers are safe, and may be shown."""

    def failed(self, failure: Failure) -> None:
        """A request brought no answer."""

    def quota(self, left: int | None) -> None:
        """So many requests are left of the daily quota."""

    def idle(self, wait: Wait | None) -> None:
        """Called many times a second while nothing happens."""

    def notice(self, text: str) -> None:
        """Something that the user should know."""
