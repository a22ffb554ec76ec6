"""The local phase: fit the answers near the centre, and choose the next within the trust region."""

from dataclasses import replace

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.search import constants
from ga_vector.search.guide import (
    acquisition,
    feasibility,
    fitting,
    noise,
    radius,
    steps,
    stopping,
    subproblem,
)
from ga_vector.search.guide.local_fit import LocalFit
from ga_vector.search.guide.observations import Observations, described
from ga_vector.search.guide.state import GuideState
from ga_vector.search.surrogates.quadratic import coefficients
from ga_vector.spaces.vector.region import Region


def propose(seen: Observations, state: GuideState) -> Batch | GuideState | Stop:
    state, spare = noise.measured(seen.trials, state), len(seen.ids) - coefficients(len(state.axes))
    if len(seen.trials.proposed) >= state.due and spare > 2 and state.noise <= 0:
        state = replace(state, due=len(seen.trials.proposed) + 1 + spare // 4)
        if quadratic := fitting.found(seen, state):
            return quadratic
    state = noise.modelled(seen, state)
    fit = LocalFit.of(seen, state)
    state, model = _reviewed(state, fit), fit.model
    answered, failed = fit.frame.answered_and_failed(wary=True)
    region, is_walled = feasibility.walled(fit.frame.region, answered, failed, seen.rng)
    downhill, gain = steps.downhill(model, region, state.radius)
    slope_root, root = model.spread * model.process.slope_root, model.root(constants.STRETCHES[0])
    doubt = subproblem.uncertainty(model.gradient, slope_root, root, region, state.radius, gain)
    hope = gain + doubt.regret
    findings = replace(seen.findings_of(state), expected_gain=hope * state.level)
    findings = stopping.favoured(seen, state, findings, model, fit.errors)
    state = fit.taught(state)

    is_over = stopping.is_over(seen, state, findings.expected_gain)
    is_doubtful = (is_over or noise.is_suspected(fit, state)) and not seen.only_children
    if is_doubtful and (twin := noise.twin(seen, state, fit.frame.id, state.units)):
        return replace(twin, findings=findings)
    if is_over:
        return stopping.ended(seen, state, findings, is_walled)
    shape, scatter = doubt.shape * np.sqrt(2 * hope), np.sqrt(model.noise(downhill[:1])[0])
    doubted = None
    if gain < constants.ROUGH * scatter and seen.rng.random() < 0.5:
        # Roughness would hide a step's gain, so half of the queries seek information farther out.
        doubted, shape = shape, constants.INFORMATIVE_LENGTH * shape
    elif state.is_in_valley and gain < constants.VALLEY_ODDS * doubt.regret:
        doubted = shape
    candidates = _candidates(fit, downhill, shape, region, state.radius)
    if candidates := _allowed(fit, candidates, state.radius):
        return state.proposing(_chosen(fit, candidates, doubted), findings)
    return stopping.ended(seen, state, findings, is_walled)


def _reviewed(state: GuideState, fit: LocalFit) -> GuideState:
    """The radius and the patience, after the answers that came since the last proposal."""
    frame, seen, trials = fit.frame, fit.frame.seen, fit.frame.seen.trials
    before, size, idle = seen.encode(trials.candidates[[state.centre]]), state.radius, state.idle
    recent = [
        id
        for id in trials.recent.tolist()
        if trials[id].predicted is not None and trials.first_of(id) == id
    ]
    wild = set(seen.ids[frame.is_wild].tolist())
    for id in sorted(recent, key=lambda id: id == frame.id):
        length = np.linalg.norm((seen.encode(trials.candidates[[id]]) - before) / state.scales)
        has_failed = trials.states[id] == State.FAILED or id in wild
        was_step = has_failed or trials[id].origin is Origin.MODEL
        new = radius.updated(size, float(length), id == frame.id, was_step)
        if id == frame.id:
            size, idle = new, 0
        else:  # Answers that were asked together say no more about the radius than one does.
            size, idle = size * (new / size) ** (1 / (len(recent) + len(trials.pending))), idle + 1
    return replace(state, centre=frame.id, radius=size, idle=idle)


def _candidates(
    fit: LocalFit, downhill: Floats, shape: Floats, region: Region, reach: float
) -> Batch:
    """The model's steps and the GA's children. Both spread along the columns of `shape`."""
    frame, seen = fit.frame, fit.frame.seen
    if seen.only_children:
        return frame.litter(constants.SCREENED_LITTER // 5, 2 * shape)
    moved = steps.aside(fit.model, downhill, shape, seen.count, seen.rng)
    own = frame.batch(np.vstack([downhill, steps.within(moved, region, reach)]), Origin.MODEL)
    return Batch.joined([own, frame.litter(constants.LITTER, 2 * shape)])


def _allowed(fit: LocalFit, batch: Batch, reach: float) -> Batch:
    """Those that are new, safe and near. An integer's next value is always near."""
    frame, offered = fit.frame, fit.frame.steps_of(batch)
    is_near = np.linalg.norm(offered, axis=1) <= constants.OVERSHOOT * reach
    is_near |= (np.abs(offered) * frame.scales <= 1.01 * frame.seen.grains).all(axis=1)
    is_safe = feasibility.is_safe(offered, *frame.answered_and_failed(wary=True))
    batch = batch.only(np.flatnonzero(is_near & is_safe))
    return batch.only(frame.seen.trials.fresh(batch.candidates))


def _chosen(fit: LocalFit, candidates: Batch, doubted: Floats | None) -> Batch:
    """For gain, or else for information about the cost along the columns of `doubted`."""
    seen, model, offered = fit.frame.seen, fit.model, fit.frame.steps_of(candidates)
    pending = fit.frame.steps(seen.points_in(State.PENDING))
    bonus = np.where(np.array(candidates.origins) == Origin.OFFSPRING, constants.CHILD_BONUS, 1)
    if doubted is None:
        criterion = acquisition.optimistic_gain
        rows = acquisition.for_gain(model, offered, pending, seen.count, criterion, bonus)
    else:
        size = doubted.shape[1]
        targets = seen.rng.standard_normal((20, size)) @ doubted.T / np.sqrt(size)
        rows = acquisition.for_information(model, offered, pending, seen.count, targets, bonus)
    batch, gains = candidates.only(rows), model.mean(offered[rows]) < 0
    origins = [
        Origin.PROBE if origin is Origin.MODEL and not gain else origin
        for origin, gain in zip(batch.origins, gains, strict=True)
    ]
    return described(replace(batch, origins=origins, predicted=fit.errors(offered[rows])))
