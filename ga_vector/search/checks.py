"""Which candidate to ask again, and which answers to set aside once it is answered.

A check is an ordinary trial. So both are functions of the trials alone, and survive any crash.
"""

from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import numpy as np

from ga_vector.core.arrays import Indices
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.trials import State, Trials
from ga_vector.search.recommend import LEADERS, stands_out
from ga_vector.search.repeats import agree, contradicted, is_borne_out, replies

# Trials built on a true best come near it. A best that is still alone after this many is suspect.
SUSPECT_AFTER = 3
# Each suspect that proves true makes the next wait this many times as long.
BACKOFF = 4
# Two more replies tell a glitch from noise, and a third covers a failure among them.
MOST_IN_A_ROW = 3


class Scrutiny(IntEnum):
    """How readily a candidate is asked again."""

    NONE = 0
    """Never: the answers are our own arithmetic, or a person fetches them."""
    SUSPECTS = 1
    """On resume, and if its answer is at odds with the others. For the user's own code."""
    FULL = 2
    """Also the best at the end, unless a model foretold it. For servers."""


@dataclass(frozen=True)
class Verdict:
    ids: Indices
    state: State
    """`WRONG` or `STALE`."""


def repeat(trials: Trials, id: int, activity: str, origin: Origin = Origin.CHECK) -> Batch:
    return Batch.of(activity, trials.candidates[[id]], origin, trials.first_of(id))


def opening_check(trials: Trials, scrutiny: Scrutiny) -> Batch | None:
    """What a resumed run asks first, to see that its answers still hold."""
    if trials.lowest is None or not scrutiny or is_checking(trials):
        return None
    return _follow_up(trials) or repeat(trials, trials.lowest, "checking that old answers hold")


def next_check(trials: Trials, scrutiny: Scrutiny) -> Batch | None:
    if trials.lowest is None or not scrutiny or is_checking(trials):
        return None
    cleared = sum(
        trials.states[first] < State.WRONG and trials[group[1]].origin is Origin.SUSPECT
        for first, group in trials.repeats.items()
    )
    is_due = len(trials.order) > trials.lowest + SUSPECT_AFTER * BACKOFF**cleared
    return _follow_up(trials) or (_suspect(trials) if is_due else None)


def closing_check(trials: Trials, scrutiny: Scrutiny) -> Batch | None:
    """What to ask before a search ends by itself."""
    return _confirmation(trials, scrutiny, 1)


def last_check(trials: Trials, scrutiny: Scrutiny) -> Batch | None:
    """The use of a budget's last query, with which a new best could never be borne out."""
    return _confirmation(trials, scrutiny, LEADERS)


def is_checking(trials: Trials) -> bool:
    return bool(trials.repeats) and trials.states[_newest_group(trials)[-1]] == State.PENDING


def review(trials: Trials) -> Verdict | None:
    """Answers that the newest check shows to be wrong or stale."""
    if not trials.repeats or is_checking(trials):
        return None
    group = _newest_group(trials)
    if not (wrong := contradicted(trials, group[0])):
        return None
    controls = [id for id in group if trials[id].origin is Origin.CONTROL]
    if not controls or not wrong[-1] < controls[-1] == group[-2]:
        return Verdict(np.array(wrong), State.WRONG)
    # Two old answers in a row have not held. Only the checks that showed it are of today.
    today = controls[-1]
    while (first := trials.first_of(today - 1)) != today - 1 and trials.answered(today - 1):
        if agree(trials, today - 1, first):
            break
        today -= 1
    states = trials.states[:today]
    return Verdict(np.flatnonzero((states > State.PENDING) & (states < State.WRONG)), State.STALE)


def _confirmation(trials: Trials, scrutiny: Scrutiny, leaders: int) -> Batch | None:
    if len(trials.order) < 2 or trials.lowest is None or not scrutiny or is_checking(trials):
        return None
    if check := _follow_up(trials) or _suspect(trials):
        return check
    # Under noise no answer comes twice, and the figure to report is the model's.
    if scrutiny < Scrutiny.FULL or trials.findings.favourite >= 0:
        return None
    for id in trials.ranked()[:leaders].tolist():
        if len(replies(trials, id)) == 1 and not is_borne_out(trials, id):
            return repeat(trials, id, "confirming an answer")
    return None


def _follow_up(trials: Trials) -> Batch | None:
    """What the newest check calls for: one more reply, or a look at another old answer."""
    if not trials.repeats:
        return None
    group = _newest_group(trials)
    standing = replies(trials, group[0])
    if not standing or group[-1] < trials.epoch:
        return None
    if not is_borne_out(trials, group[0]):
        row = standing[-MOST_IN_A_ROW - 1 :]
        spent = len(row) > MOST_IN_A_ROW and not any(agree(trials, *two) for two in pairwise(row))
        again = len(standing) > 1 and not spent
        return repeat(trials, group[0], "asking again, as two answers differ") if again else None
    # What a model found wrong is one among many that fit. A wrong best may be the first of many.
    if len(standing) == 2 and trials.states[group[0]] == State.WRONG:
        older = [id for id in trials.ranked().tolist() if id < standing[0] and id not in group]
        if older and trials[standing[0]].predicted is None:
            activity = "checking whether the evaluator has changed"
            return repeat(trials, older[len(older) // 2], activity, Origin.CONTROL)
    return None


def _suspect(trials: Trials) -> Batch | None:
    best = trials.lowest
    if best is None or trials.first_of(best) in trials.repeats or not stands_out(trials):
        return None
    return repeat(trials, best, "checking an answer that stands out", Origin.SUSPECT)


def _newest_group(trials: Trials) -> list[int]:
    return max(trials.repeats.values(), key=lambda group: group[-1])
