"""The settings that every evaluator behind HTTP shares."""

from typing import Annotated
from urllib.parse import unquote, urlsplit

from pydantic import Field

from ga_vector.core.account import DAY, Account, Quota
from ga_vector.core.agreement import Scrutiny
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import holds_key, remember
from ga_vector.evaluators.base import EvaluatorSection
from ga_vector.section import Count, NonNegative, Positive

# A shorter key could be a part of the path by chance.
SHORTEST_IN_PATH = 4

Seconds = Annotated[Positive, Field(le=DAY)]


class RemoteSection(EvaluatorSection):
    adjustable = frozenset(
        {"daily_quota", "reset_hour", "requests_per_second", "connect_timeout", "timeout", "noise"}
    )
    scrutiny = Scrutiny.FULL

    daily_quota: Count | None = None
    """Requests a day for one key, over all your runs. `null` is no limit."""
    reset_hour: Annotated[NonNegative, Field(lt=24)] | None = None
    """When the quota resets, in UTC: 18.5 is 18:30. Default: count over any 24 hours."""
    requests_per_second: Annotated[Positive, Field(ge=1 / DAY)] | None = None
    """The highest rate for one key, over all your runs. Default: no limit."""
    connect_timeout: Seconds = 10
    """Seconds to wait for a connection. An attempt that makes none is free."""
    timeout: Seconds = 60
    """Seconds to wait for a whole reply."""
    noise: NonNegative = Account.noise
    """The most that noise may change an answer, as a share. More means that the data changed."""

    def account(self, server: str, key: str) -> Account:
        quota = Quota(self.daily_quota, self.reset_hour)
        return Account(server, key, quota, self.requests_per_second, self.noise)


def protect(key: str, url: str, advice: str) -> None:
    """Mask the key from now on, and refuse an address that holds it."""
    remember(key)
    path = map(unquote, urlsplit(url).path.split("/"))
    if holds_key(url) or holds_key(unquote(url)) or (len(key) >= SHORTEST_IN_PATH and key in path):
        raise InputError(f"evaluator.url: holds the key, and would be saved with the run. {advice}")
