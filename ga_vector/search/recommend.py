"""The one place that says which trial is best, and what it is worth."""

import numpy as np

from ga_vector.core.arrays import Genes, Indices, users_copy
from ga_vector.core.batch import Origin
from ga_vector.core.objective import Objective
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


def may_generalise(objective: Objective) -> bool:
    """Whether the cost may be a weighted sum of two splits' mean squared errors."""
    is_plain = not (objective.maximise or objective.gap or objective.shrinkage)
    return is_plain and len(objective.names) == 2 and not objective.residuals


def generalising(trials: Trials) -> Indices:
    """The answered trials that were chosen to generalise under the present objective, in order."""
    objective = trials.objective
    if may_generalise(objective) and tuple(trials.findings.promised_weights) == objective.weights:
        for first, batch in zip(trials.firsts[::-1], trials.batches[::-1], strict=True):
            if batch.origins[0] is Origin.GENERALISING:
                ids = (trials.standing_for(first + row) for row in range(len(batch)))
                return np.array([id for id in ids if trials.costs[id] < np.inf], np.intp)
    return np.empty(0, np.intp)


def best_among(trials: Trials, candidates: Genes) -> int | None:
    """The lowest trial of these candidates, if any has an answer."""
    if not len(candidates) or not len(trials):
        return None
    wanted = {row.tobytes() for row in candidates.astype(trials.candidates.dtype)}
    alike = trials.ranked(np.flatnonzero(np.isin(trials.candidates[:, -1], candidates[:, -1])))
    return next((id for id in alike.tolist() if trials.candidates[id].tobytes() in wanted), None)


def scored(trials: Trials, id: int) -> Scored:
    """A trial's worth. Under noise the best's own answer was lucky, so the model's is given."""
    findings, objective, candidate = trials.findings, trials.objective, trials.candidates[id]
    is_estimate = id == findings.favourite
    errors = findings.estimate if is_estimate else trials.errors[id]
    return Scored(
        users_copy(candidate),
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
    costs = _lowest_costs(trials, RUNNERS_UP + 1)
    is_alone = len(costs) > RUNNERS_UP and (costs[1] - costs[0]) / LEAD > costs[-1] - costs[1]
    return (is_alone or _is_gross(costs)) and not _was_foreseen(trials, costs)


def too_good(trials: Trials) -> int | None:
    """The lowest trial, if nothing bears it out and it is an order of magnitude ahead."""
    lowest = trials.lowest
    if lowest is None or not _is_gross(costs := _lowest_costs(trials, 2)):
        return None
    return None if _was_foreseen(trials, costs) or is_borne_out(trials, lowest) else lowest


def _is_gross(costs: list[float]) -> bool:
    return len(costs) > 1 and costs[1] - costs[0] > (1 - 1 / LEAD) * abs(costs[1])


def _was_foreseen(trials: Trials, costs: list[float]) -> bool:
    assert trials.lowest is not None
    leader = trials[trials.lowest]
    if leader.predicted is None:
        return False
    expected = float(trials.costs_of(leader.predicted[None], leader.candidate[None])[0]) / 4
    return costs[1] - expected > FORESEEN * (costs[1] - costs[0])


def _lowest_costs(trials: Trials, count: int) -> list[float]:
    """Distinct, and quartered so that no difference overflows. None if the lowest is a tie."""
    assert trials.lowest is not None
    nearby = np.sort(trials.costs[max(0, trials.lowest - NEARBY) : trials.lowest + NEARBY])
    if len(nearby) < 2 or nearby[0] == nearby[1]:
        return []
    distinct = nearby[1:][nearby[1:] != nearby[:-1]][: count - 1]
    return [cost / 4 for cost in (float(nearby[0]), *distinct.tolist()) if cost < np.inf]
