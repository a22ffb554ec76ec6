"""The one place that says which trial is best, and what it is worth."""

from collections.abc import Iterable

import numpy as np

from ga_vector.core.arrays import Floats, Genes, Indices
from ga_vector.core.progress import Scored
from ga_vector.core.trials import State, Trials
from ga_vector.search.repeats import is_borne_out

LEADERS = 10
"""How many candidates users hand in."""
# A lead stands out at this many times the spread of the next few costs. With an exponential tail,
# chance gives that to one best in 250.
LEAD, RUNNERS_UP = 10, 5
# A model foresaw a lead if it predicted this share of it.
FORESEEN = 0.3
# A lead is judged among so many trials on each side, so that the time for it stays level.
NEARBY = 1000


def best(trials: Trials, *, wary: bool = False) -> int | None:
    """The id to report. `wary` passes over an answer too good to believe until it is checked."""
    favourite = trials.findings.favourite
    if favourite >= 0 and trials.answered(favourite):
        return favourite
    if wary and (doubted := too_good(trials)) is not None:
        return int(next(id for id in trials.ranked() if id != doubted))
    return trials.lowest


def leaders(trials: Trials, *, wary: bool = False) -> Indices:
    """The best trial, then the next best by their answers. Their candidates all differ."""
    first = best(trials, wary=wary)
    if first is None:
        return np.empty(0, np.intp)
    doubted = too_good(trials) if wary else None
    passed = {trials.first_of(id) for id in (first, doubted) if id is not None}
    others = [id for id in trials.ranked()[: LEADERS + 2] if trials.first_of(id) not in passed]
    return np.array([first, *others][:LEADERS], np.intp)


def best_among(trials: Trials, candidates: Iterable[Genes]) -> int | None:
    """The lowest trial of these candidates, if any has an answer."""
    ids = [id for id in map(trials.id_of, candidates) if id is not None]
    groups = [each for id in ids for each in trials.repeats.get(trials.first_of(id), [id])]
    return next(iter(trials.ranked(np.array(groups, np.intp)).tolist()), None)


def scored(trials: Trials, id: int) -> Scored:
    """A trial's worth. Under noise the best's own answer was lucky, so the model's is given."""
    findings, objective, candidate = trials.findings, trials.objective, trials.candidates[id]
    is_estimate = id == findings.favourite
    errors = findings.estimate if is_estimate else trials.errors[id]
    return Scored(
        candidate.astype(float if candidate.dtype.kind == "f" else int),
        dict(zip(objective.names, errors.tolist(), strict=True)),
        objective.sign * float(trials.costs_of(errors[None], candidate[None])[0]),
        findings.standard_error if is_estimate else None,
    )


def is_confirmed(trials: Trials, id: int, *, wary: bool) -> bool:
    """False if its newest check went against it. With `wary`, also if nothing bears it out."""
    group = trials.repeats.get(trials.first_of(id))
    if id == trials.findings.favourite or not (wary or group):
        return True
    has_failed = group is not None and trials.states[group[-1]] == State.FAILED
    return not has_failed and is_borne_out(trials, id)


def stands_out(trials: Trials) -> bool:
    """Whether the lowest cost is far below the others, and no model saw that coming."""
    costs = _unforeseen_lead(trials)
    is_alone = len(costs) > RUNNERS_UP and (costs[1] - costs[0]) / LEAD > costs[-1] - costs[1]
    return bool(is_alone) or _is_gross(costs)


def too_good(trials: Trials) -> int | None:
    """The lowest trial, if nothing bears it out and it is an order of magnitude ahead."""
    lowest = trials.lowest
    if lowest is None or is_borne_out(trials, lowest):
        return None
    return lowest if _is_gross(_unforeseen_lead(trials)) else None


def _is_gross(costs: Floats) -> bool:
    return len(costs) > 1 and costs[1] - costs[0] > (1 - 1 / LEAD) * abs(costs[1])


def _unforeseen_lead(trials: Trials) -> Floats:
    """The lowest few distinct costs, quartered so that no difference overflows; else none."""
    assert trials.lowest is not None
    costs = np.sort(trials.costs[max(0, trials.lowest - NEARBY) : trials.lowest + NEARBY]) / 4
    costs, leader = costs[np.isfinite(costs)], trials[trials.lowest]
    if len(costs) < 2 or costs[0] == costs[1]:
        return np.empty(0)
    if leader.predicted is not None:
        expected = trials.costs_of(leader.predicted[None], leader.candidate[None])[0] / 4
        if costs[1] - expected > FORESEEN * (costs[1] - costs[0]):
            return np.empty(0)
    return np.unique(costs)[: RUNNERS_UP + 1]
