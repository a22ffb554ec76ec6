"""New trials for those who evaluate them themselves, while earlier ones are still pending."""

from collections.abc import Callable, Collection
from dataclasses import replace

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.batch import Batch
from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.loop.target import at_target
from ga_vector.search.search import Search
from ga_vector.settings.run import Settings

MOST_ASKED = 10_000
# The guide's time for one batch grows with the square of its size.
LARGEST_BATCH = 100


def hand_out(
    search: Search,
    settings: Settings,
    count: int,
    *,
    told: int,
    out: Collection[int],
    add: Callable[[Batch], object],
) -> tuple[list[int], Stop | None]:
    """Up to `count` pending trials, none of which is a check, and the reason if they are fewer.

    `told` trials and those that are `out` have used the budget. A strategy may propose more than
    it was asked for, and `add` takes them all: the rest are handed out first next time.
    """
    if not 0 <= count <= MOST_ASKED:
        raise InputError(f"Ask for 0 to {MOST_ASKED:,} candidates at once, not {count:,}.")
    trials, search = search.trials, replace(search, scrutiny=Scrutiny.NONE)
    if at_target(trials, search.scrutiny, settings.target):
        return [], Stop.TARGET
    room = count if settings.budget is None else max(0, settings.budget - told - len(out))
    wanted = min(count, room)
    while len(spare := [id for id in trials.pending if id not in out]) < wanted:
        batch = search.ask(min(wanted - len(spare), LARGEST_BATCH))
        if isinstance(batch, Stop):
            return spare, batch
        add(batch)
    return spare[:wanted], Stop.BUDGET if room < count else None
