"""Which candidate to ask again, and which answers to set aside once it is answered.

A check is an ordinary trial. So both are functions of the trials alone, and survive any crash.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Indices
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.trials import State, Trials
from ga_vector.search.recommend import LEADERS, stands_out
from ga_vector.search.repeats import agree, contradicted, is_borne_out, replies

# Trials built on a true best come near it. A best that is still alone after this many is suspect.
SUSPECT_AFTER = 3
# Each suspect that proves true makes the next wait this many times as long.
BACKOFF = 4
# Two more answers tell a glitch from noise, and a third covers a glitch among those.
MOST_IN_A_ROW = 3
# After so many bests in a row have not held on resume, the next one serves as a control.
MOST_WRONG_BESTS = 2


@dataclass(frozen=True)
class Verdict:
    ids: Indices
    state: State
    """`WRONG` or `STALE`."""


def repeat(trials: Trials, id: int, activity: str, origin: Origin = Origin.CHECK) -> Batch:
    return Batch.of(activity, trials.candidates[[id]], origin, trials.first_of(id))


def opening_check(trials: Trials, scrutiny: Scrutiny, since: int) -> Batch | None:
    """What a run asks after a rest, until one of its bests holds. Trial `since` is its first."""
    if trials.lowest is None or not scrutiny or is_checking(trials) or trials.epoch > since:
        return None
    asked = [group for group in trials.repeats.values() if group[-1] >= since]
    # A check that failed before the rest says nothing of the evaluator as it is now.
    check = _follow_up(trials)
    if check and (asked or trials.states[_newest_group(trials)[-1]] != State.FAILED):
        return check
    bests = [group[0] for group in asked if trials[group[-1]].origin is not Origin.CONTROL]
    if any(min(replies(trials, first), default=since) < since for first in bests):
        return None
    if any(trials.lowest in group for group in asked):
        return None
    origin = Origin.CHECK if len(bests) < MOST_WRONG_BESTS else Origin.CONTROL
    return repeat(trials, trials.lowest, "checking that old answers hold", origin)


def next_check(trials: Trials, scrutiny: Scrutiny) -> Batch | None:
    if trials.lowest is None or not scrutiny or is_checking(trials):
        return None
    if trials.batches[-1].is_check and (check := _follow_up(trials)):
        return check
    if not (check := _suspect(trials)):
        return None
    cleared = sum(
        trials.states[first] < State.WRONG and trials[group[1]].origin is Origin.SUSPECT
        for first, group in trials.repeats.items()
    )
    return check if len(trials.order) > trials.lowest + SUSPECT_AFTER * BACKOFF**cleared else None


def closing_check(trials: Trials, scrutiny: Scrutiny) -> Batch | None:
    """What to ask before a search ends by itself."""
    return _confirmation(trials, scrutiny, 1)


def last_check(trials: Trials, scrutiny: Scrutiny) -> Batch | None:
    """The use of a budget's last query, with which a new best could never be borne out."""
    return _confirmation(trials, scrutiny, LEADERS)


def is_checking(trials: Trials) -> bool:
    return bool(trials.repeats) and int(trials.states[_newest_group(trials)[-1]]) == State.PENDING


def review(trials: Trials) -> Verdict | None:
    """Answers that the newest check shows to be wrong or stale."""
    if not trials.repeats or is_checking(trials):
        return None
    group = _newest_group(trials)
    if not trials.answered(group[-1]):
        return None  # it may be the evaluator that is failing, and not the candidate
    is_control = trials[group[-1]].origin is Origin.CONTROL
    if is_control and _failed_twice(trials, group[-1] - 1):
        wrong = replies(trials, group[-1] - 1)
        return Verdict(np.array(wrong), State.WRONG) if wrong else None
    if not (wrong := contradicted(trials, group[0])):
        return None
    today = replies(trials, group[0])[-2]
    if trials[today].origin is not Origin.CONTROL or today <= wrong[-1]:
        return Verdict(np.array(wrong), State.WRONG)
    # Two old answers in a row have not held. Only the checks that showed it are of today.
    while today > trials.epoch and _has_disproved(trials, today - 1):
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
        if _is_unchecked(trials, id) and not is_borne_out(trials, id):
            return repeat(trials, id, "confirming an answer")
    return None


def _follow_up(trials: Trials) -> Batch | None:
    """What the newest check calls for: one more reply, or a look at another old answer."""
    if not trials.repeats:
        return None
    group = _newest_group(trials)
    standing, newest = replies(trials, group[0]), trials[group[-1]]
    if not standing:
        return None
    if newest.state is State.FAILED:
        if _failed_twice(trials, newest.id):
            return _control(trials, newest.id)
        is_first_failure = newest.origin is not Origin.CONTROL
        return repeat(trials, newest.id, "asking again") if is_first_failure else None
    if not is_borne_out(trials, group[0]):
        row = standing[-MOST_IN_A_ROW - 1 :]
        spent = len(row) > MOST_IN_A_ROW and not any(agree(trials, *two) for two in pairwise(row))
        again = len(standing) > 1 and not spent
        return repeat(trials, group[0], "asking again, as two answers differ") if again else None
    # What a model found wrong is one among many that fit. A wrong best may be the first of many.
    if len(standing) == 2 and _has_disproved(trials, standing[0]):
        return _control(trials, standing[0]) if trials[standing[0]].predicted is None else None
    return None


def _control(trials: Trials, check: int) -> Batch | None:
    """A middling answer from before this check. One at either end may well be a glitch too."""
    ranked = trials.ranked()
    older = ranked[(ranked < check) & ~np.isin(ranked, trials.repeats[trials.first_of(check)])]
    if not len(older):
        return None
    activity = "checking whether the evaluator has changed"
    return repeat(trials, int(older[len(older) // 2]), activity, Origin.CONTROL)


def _has_disproved(trials: Trials, id: int) -> bool:
    """Whether this is one of the two answers that took the place of a candidate's wrong ones."""
    group, standing = trials.repeats.get(trials.first_of(id), []), replies(trials, id)
    wrong = [each for each in group if trials.states[each] == State.WRONG]
    return bool(wrong) and id in standing[:2] and wrong[-1] < standing[0]


def _failed_twice(trials: Trials, id: int) -> bool:
    """Whether this trial and the one before it are failed checks of one candidate."""
    group = trials.repeats.get(trials.first_of(id), [])
    return id - 1 in group[1:] and bool((trials.states[id - 1 : id + 1] == State.FAILED).all())


def _is_unchecked(trials: Trials, id: int) -> bool:
    """Whether its candidate has one answer, and no check of that has failed."""
    group = trials.repeats.get(trials.first_of(id), [id])
    return len(replies(trials, id)) == 1 and trials.states[group[-1]] != State.FAILED


def _suspect(trials: Trials) -> Batch | None:
    best = trials.lowest
    if best is None or trials.first_of(best) in trials.repeats or not stands_out(trials):
        return None
    return repeat(trials, best, "checking an answer that stands out", Origin.SUSPECT)


def _newest_group(trials: Trials) -> list[int]:
    return max(trials.repeats.values(), key=lambda group: group[-1])
