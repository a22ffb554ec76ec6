"""When a descent is over, what comes after it, and when a run has converged."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.batch import Findings
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State, Trials
from ga_vector.search import constants
from ga_vector.search.guide.observations import Observations
from ga_vector.search.guide.state import GuideState, Phase
from ga_vector.search.surrogates.base import Surrogate
from ga_vector.spaces.vector.space import VectorSpace


def has_stalled(hope: float, stake: float, idle: float) -> bool:
    """`stake` is what the run has gained, or less if the cost is nearer to 0.

    `idle` counts the answers since the descent's last gain, for each coordinate.
    """
    patience = 1 if hope < constants.STALLED * stake else constants.PATIENCE
    return hope < constants.PRECISION * stake or idle > patience


def is_over(seen: Observations, state: GuideState, hope: float) -> bool:
    trials, size = seen.trials, len(state.axes)
    if not seen.is_whole and seen.count_since(state.first) >= constants.BLOCK_TRIALS:
        return True
    cost = trials.costs[state.centre]
    stake = min(abs(cost), seen.costs[0] - cost) or abs(cost)
    is_cramped = not state.radius > constants.PRECISION or not np.isfinite(hope)
    idle = state.idle / (size + 3) / (constants.PATIENCE if state.noise > 0 else 1)
    return is_cramped or has_stalled(hope, stake, idle)


def ended(
    seen: Observations, state: GuideState, findings: Findings, is_walled: bool
) -> GuideState | Stop:
    """Count a descent. The run has converged once descents from afar keep ending at its best."""
    trials, agreeing = seen.trials, 0
    cost, least = _cost(trials, state.centre), _cost(trials, state.incumbent)
    tolerance = max(constants.SAME_COST, 3 * state.noise) * max(
        abs(cost), constants.SAME_COST * state.level
    )
    if abs(cost - least) <= tolerance and not is_walled:
        agreeing = state.agreeing + 1
    is_best = findings.favourite == state.centre if state.noise > 0 else cost < least
    state = replace(
        state,
        agreeing=agreeing,
        incumbent=state.centre if is_best or state.incumbent < 0 else state.incumbent,
    )
    is_agreed = seen.is_whole and agreeing >= max(constants.AGREEING, state.descents - 1)
    if is_agreed and len(seen.ids) >= constants.LEAST_EVIDENCE:
        return Stop.CONVERGED
    return restarted(seen, state)


def restarted(seen: Observations, state: GuideState) -> GuideState:
    state = replace(
        state, descents=state.descents + 1, first=len(seen.trials), probes=state.probes[:0]
    )
    if seen.is_whole and state.units.size:
        return replace(state, phase=Phase.EXPLORING)
    return replace(state, phase=Phase.SCALING, axes=block(seen.space, state.descents), centre=-1)


def resumed(state: GuideState, trials: Trials, space: VectorSpace) -> GuideState:
    """A first state; or one that owes nothing to an earlier seed or objective."""
    if not state.axes.size:
        axes = block(space, 0)
        first = len(trials) if len(axes) < np.count_nonzero(space.encoding.box.width) else 0
        return replace(state, axes=axes, first=first, epoch=trials.epoch)
    if (
        state.phase != Phase.SCALING
        and State.WRONG in trials.states[state.probes.reshape(-1, 3)[:, 1:]]
    ):
        state = replace(state, phase=Phase.SCALING, centre=-1)  # The scales rest on a wrong answer.
    if state.phase in (Phase.LOCAL, Phase.QUADRATIC) and _was_blind(trials, state):
        return replace(
            state, phase=Phase.SCALING, centre=-1, first=len(trials), probes=state.probes[:0]
        )
    if state.epoch == trials.epoch or trials.lowest is None:
        return state
    state = replace(
        state, epoch=trials.epoch, descents=0, agreeing=0, incumbent=-1, due=len(trials.proposed)
    )
    if state.phase in (Phase.LOCAL, Phase.EXPLORING):
        return replace(state.descending(trials.lowest, constants.RESTART_RADIUS), first=0)
    return state


def _was_blind(trials: Trials, state: GuideState) -> bool:
    """Whether a probe began at so high a cost that it hid what could matter now."""
    probes = state.probes.reshape(-1, 3)
    after, before = trials.costs[probes[probes[:, 0] >= 0, 1:]].T
    visible = constants.BLINDING * np.abs(before)
    is_hidden = (np.abs(after - before) < visible) & (abs(trials.costs[trials.lowest]) < visible)
    return bool(is_hidden.any())


def favoured(
    seen: Observations,
    state: GuideState,
    findings: Findings,
    model: Surrogate,
    errors: Callable[[Floats], Floats],
) -> Findings:
    """Under noise, the centre is the run's best unless an earlier descent's estimate is lower."""
    if state.noise <= 0:
        return findings
    trials, centre = seen.trials, np.zeros((1, len(state.axes)))
    estimate, error = errors(centre)[0], state.level * float(np.sqrt(model.variance(centre)[0]))
    if state.incumbent >= 0 and findings.favourite >= 0 and findings.favourite < state.first:
        ids = [state.centre, findings.favourite]
        new, old = trials.costs_of(np.array([estimate, findings.estimate]), trials.candidates[ids])
        if new + error >= old + findings.standard_error:
            return findings
    return replace(findings, favourite=state.centre, estimate=estimate, standard_error=error)


def block(space: VectorSpace, descents: int) -> Indices:
    """The coordinates that a descent moves."""
    movable = np.flatnonzero(space.encoding.box.width)
    if len(movable) <= constants.MOST_AXES:
        return movable
    blocks = np.array_split(movable, len(movable) // constants.BLOCK_AXES)
    return blocks[descents % len(blocks)]


def _cost(trials: Trials, id: int) -> float:
    return float(trials.costs[trials.standing_for(id)]) if id >= 0 else np.inf
