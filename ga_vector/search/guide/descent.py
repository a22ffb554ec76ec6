"""The local phase: fit the answers near the centre, and choose the next within the trust region."""

from dataclasses import dataclass, replace

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.batch import Batch, Findings, Origin
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.search import constants
from ga_vector.search.guide import (
    acquisition,
    feasibility,
    fitting,
    noise,
    radius,
    stopping,
    subproblem,
)
from ga_vector.search.guide.observations import HINT, Frame, Observations, described
from ga_vector.search.guide.state import GuideState
from ga_vector.search.surrogates.costs import GaussNewton, LocalSurrogate, WarpedCost
from ga_vector.search.surrogates.kernels import Kernel
from ga_vector.search.surrogates.quadratic import coefficients
from ga_vector.search.surrogates.rounding import rounding
from ga_vector.spaces.vector.region import Region


@dataclass(frozen=True)
class Fit:
    frame: Frame
    rows: Indices
    """Those that were fitted, the centre first."""
    model: LocalSurrogate
    level: float

    def errors(self, steps: Floats) -> Floats:
        """What the model expects of each error: its share of the cost's change, and the rest."""
        seen, model, rows = self.frame.seen, self.model, self.rows
        errors, objective = seen.errors[rows], seen.trials.objective
        if not isinstance(model, WarpedCost):
            return np.asarray(errors[0] + model.process.predict(steps, errors - errors[0]))
        weights = objective.sign * np.array(objective.weights)
        shares = np.sign(weights) * (np.abs(errors[0]) + 1e-300)
        shares /= shares @ weights or np.inf
        rests = errors - errors[0] - np.outer(seen.costs[rows] - seen.costs[rows[0]], shares)
        changes = np.outer(self.level * model.rises(steps), shares)
        return np.asarray(errors[0] + changes + model.process.predict(steps, rests))


def propose(seen: Observations, state: GuideState) -> Batch | GuideState | Stop:
    state, spare = noise.measured(seen.trials, state), len(seen.ids) - coefficients(len(state.axes))
    if len(seen.trials.proposed) >= state.due and spare > 2 and state.noise <= 0:
        state = replace(state, due=len(seen.trials.proposed) + 1 + spare // 4)
        if quadratic := fitting.found(seen, state):
            return quadratic
    if state.noise > 0 and not state.amplitudes[Kernel.RELATIVE_NOISE]:
        # The other kernels have been fitting the noise, so they and the radius begin again.
        state, size = (
            state.descending(state.centre, constants.RESTART_RADIUS),
            seen.costs.min() / state.level,
        )
        amplitudes = state.amplitudes.copy()
        amplitudes[[Kernel.RIPPLES, Kernel.NOISE, Kernel.RELATIVE_NOISE]] = (
            0,
            (state.noise * size) ** 2,
            state.noise**2,
        )
        state = replace(state, amplitudes=amplitudes)
    fit = _centred_fit(seen, state)
    frame, model = fit.frame, fit.model
    state = _reviewed(state, fit)
    answered, failed = frame.answered_and_failed(True)
    region, is_walled = feasibility.walled(frame.region, answered, failed, seen.rng)
    steps, gain = _steps(model, region, state.radius)
    doubt = subproblem.uncertainty(
        model.gradient,
        model.spread * model.process.slope_root,
        model.root(constants.STRETCHES[0]),
        region,
        state.radius,
        gain,
    )
    hope = (gain + doubt.regret) * state.level
    findings = _findings(fit, state, hope)
    state = _adapted(state, fit)
    is_over = stopping.is_over(seen, state, hope)
    is_doubtful = (is_over or _may_be_noise(fit, state)) and not seen.only_children
    if is_doubtful and (twin := noise.twin(seen, state, frame.id, state.units)):
        return replace(twin, findings=findings)
    if not is_over:
        shape = doubt.shape * np.sqrt(2 * (gain + doubt.regret))
        is_rough = np.sqrt(model.noise(steps[:1])[0]) * constants.ROUGH > gain
        informs = is_rough and seen.rng.random() * constants.ROUGH_EVERY < 1
        if informs:
            shape = shape * constants.ROUGH_LEN
        candidates = _candidates(frame, model, steps, shape, region, state.radius)
        offered = frame.steps_of(candidates)
        is_near = np.linalg.norm(offered, axis=1) <= constants.OVERSHOOT * state.radius
        is_rough = np.sqrt(model.noise(steps[:1])[0]) * constants.ROUGH > gain
        if constants.MIN_LEN and is_rough:
            is_long = np.linalg.norm(offered, axis=1) >= constants.MIN_LEN * state.radius
            is_near &= is_long if (is_long & is_near).any() else True
        is_near |= (np.abs(offered) * frame.scales <= 1.01 * seen.grains).all(axis=1)
        rows = np.flatnonzero(is_near & feasibility.is_safe(offered, answered, failed))
        rows = rows[seen.trials.fresh(candidates.candidates[rows])]
        if len(rows):
            batch = _chosen(
                fit,
                candidates.only(rows),
                offered[rows],
                shape / constants.ROUGH_LEN if informs else None,
            )
            return state.proposing(batch, findings=findings)
    return stopping.ended(seen, state, findings, is_walled)


def _centred_fit(seen: Observations, state: GuideState) -> Fit:
    """Around the lowest new answer, unless the fit holds another of this descent lower."""
    held = seen.row_of(state.centre)
    recent = np.intersect1d(seen.trials.recent, seen.trials.proposed)
    rows = np.flatnonzero(np.isin(seen.ids, recent) & (seen.ids >= state.first))
    rows = np.append(seen.best_since(state.first) if held is None else held, rows)
    fit = _fit(Frame(seen, int(rows[seen.costs[rows].argmin()]), state.scales), state)
    is_own = (seen.ids[fit.rows] >= state.first) | (fit.rows == rows[0])
    best = int(fit.rows[np.where(is_own, fit.model.fitted, np.inf).argmin()])
    return fit if best == fit.frame.row else _fit(Frame(seen, best, state.scales), state)


def _fit(frame: Frame, state: GuideState) -> Fit:
    seen, whitener = frame.seen, state.whitener * state.scales
    steps = frame.steps(seen.points)
    rows = _nearest(frame, np.linalg.norm(steps @ whitener.T, axis=1), state.noise > 0)
    objective, hinted, amplitudes = (
        seen.trials.objective,
        seen.ids[rows] == HINT,
        state.amplitudes.copy(),
    )
    if seen.history and not amplitudes[Kernel.HINT_NOISE]:
        amplitudes[Kernel.HINT_NOISE] = seen.history.noise**2
    model: LocalSurrogate
    if objective.residuals and not objective.shrinkage:
        residuals = seen.errors[rows] * np.sqrt(np.array(objective.weights) / state.level)
        model = GaussNewton(steps[rows], residuals, hinted, amplitudes)
    else:
        costs = seen.costs[rows] / state.level
        model = WarpedCost(
            steps[rows],
            costs,
            hinted,
            whitener,
            amplitudes,
            state.power,
            float(np.median(np.abs(costs[: 9 if state.noise > 0 else 1]))),
        )
    return Fit(frame, rows, model, state.level)


def _nearest(frame: Frame, distances: Floats, is_noisy: bool) -> Indices:
    seen, size = frame.seen, len(frame.scales)
    usable = np.flatnonzero((distances > 0) & (distances < constants.BOUNDLESS**2) & ~frame.is_wild)
    if not len(usable):
        raise np.linalg.LinAlgError("no answer is near enough to fit")
    rows = usable[np.argsort(distances[usable], kind="stable")]
    most = int(np.clip(constants.ROW_FACTOR * coefficients(size), *constants.ROWS))
    most = max(most, constants.NOISY_ROWS * is_noisy)
    # The newest always have a place, or a cluster of near rows would shut out every long step.
    is_old = seen.ids[rows] < np.sort(seen.ids)[-(most // 2) :][0]
    rows = rows[np.sort(np.argsort(is_old, kind="stable")[:most])]
    span = constants.LOCAL_SPAN * distances[rows[: size + 1]].max()
    return np.append(frame.row, rows[distances[rows] < span])


def _reviewed(state: GuideState, fit: Fit) -> GuideState:
    """The radius and the patience, after the answers that came since the last proposal."""
    frame, seen, trials = fit.frame, fit.frame.seen, fit.frame.seen.trials
    before, size, idle = seen.encode(trials.candidates[[state.centre]]), state.radius, state.idle
    recent = [
        id
        for id in trials.recent.tolist()
        if trials[id].predicted is not None and trials.first_of(id) == id
    ]
    is_lost = set(seen.ids[frame.is_wild].tolist())
    for id in sorted(recent, key=lambda id: id == frame.id):
        length = np.linalg.norm((seen.encode(trials.candidates[[id]]) - before) / state.scales)
        has_failed = trials.states[id] == State.FAILED or id in is_lost
        was_step = has_failed or trials[id].origin is Origin.MODEL
        new = radius.updated(size, float(length), id == frame.id, was_step)
        # Answers that were asked together say no more about the radius than one does.
        size = (
            new
            if id == frame.id
            else size * (new / size) ** (1 / max(1, len(recent) + len(trials.pending)))
        )
        idle = 0 if id == frame.id else idle + 1
    return replace(state, centre=frame.id, radius=size, idle=idle)


def _adapted(state: GuideState, fit: Fit) -> GuideState:
    """With what this fit has learned for the next."""
    model, encoding = fit.model, fit.frame.seen.space.encoding
    is_whole = isinstance(model, WarpedCost)
    scales = radius.reshaped(
        state.scales, model.root(0) if not is_whole else model.whitener, model.process.relevances()
    )
    scales = np.minimum(scales, encoding.box.width[state.axes])
    return replace(
        state,
        scales=scales,
        whitener=model.whitener / (state.scales if is_whole else scales),
        amplitudes=model.process.amplitudes,
        power=model.likeliest_power() if isinstance(model, WarpedCost) else 1,
    )


def _steps(model: LocalSurrogate, region: Region, reach: float) -> tuple[Floats, float]:
    """Steps along Levenberg and Marquardt's path and Newton's line, and the gain of the first."""
    root = model.root(constants.FLATTEST)
    step = subproblem.minimiser(model.gradient, root, region, reach)
    length = float(np.linalg.norm(step))
    steps = [step, *np.outer(constants.STEP_SHARES, step)]
    for limit in (reach, length / 2, length / 5) if length else ():
        damped = (
            step if limit == reach else subproblem.minimiser(model.gradient, root, region, limit)
        )
        steps.append(damped)
        if (gradient := model.corrected(damped)) is not None:
            steps.append(subproblem.minimiser(gradient, root, region, limit))
    newton = -np.linalg.solve(root, np.linalg.solve(root.T, model.gradient))
    steps += list(np.outer([1, 0.5, 0.2], newton / max(1, np.linalg.norm(newton) / reach)))
    return _within(np.array(steps), region, reach), subproblem.decrease(model.gradient, root, step)


def _candidates(
    frame: Frame, model: LocalSurrogate, steps: Floats, shape: Floats, region: Region, reach: float
) -> Batch:
    """The GA's children; and the steps, the safest also moved aside where there is doubt."""
    seen = frame.seen
    if seen.only_children:
        return frame.litter(constants.SCREENED_LITTER // 5, 2 * shape)
    safest = steps[
        np.nanargmin(np.append(model.mean(steps) + np.sqrt(model.variance(steps)) / 2, np.inf))
        % len(steps)
    ]
    mixes = np.vstack(
        [np.eye(shape.shape[1])[:3], seen.rng.standard_normal((12 + seen.count, shape.shape[1]))]
    )
    sizes = np.linalg.norm(
        mixes * np.linalg.norm(model.root(constants.STRETCHES[0]) @ shape, axis=0), axis=1
    )
    asides = mixes @ shape.T * (sizes[0] / sizes)[:, None]
    asides = np.vstack([asides, -asides])
    moved = [safest + share * asides for share in constants.ASIDE_SHARES]
    if constants.SURVEYING:
        moved.append(asides)
    steps = np.vstack([steps, _within(np.vstack(moved), region, reach)])
    return Batch.joined(
        [frame.batch(steps, Origin.MODEL), frame.litter(constants.LITTER, 2 * shape)]
    )


def _chosen(fit: Fit, candidates: Batch, steps: Floats, shape: Floats | None) -> Batch:
    seen, model = fit.frame.seen, fit.model
    pending = fit.frame.steps(seen.points_in(State.PENDING))
    bonus = np.where(np.array(candidates.origins) == Origin.OFFSPRING, constants.CHILD_BONUS, 1)
    rows = acquisition.for_gain(
        model, steps, pending, seen.count, acquisition.optimistic_gain, bonus
    )
    if shape is not None:
        targets = seen.rng.standard_normal((20, shape.shape[1])) @ shape.T / np.sqrt(shape.shape[1])
        rows = acquisition.for_information(model, steps, pending, seen.count, targets, bonus)
    batch, gains = candidates.only(rows), model.mean(steps[rows]) < 0
    origins = [
        Origin.PROBE if each is Origin.MODEL and not gain else each
        for each, gain in zip(batch.origins, gains, strict=True)
    ]
    return described(replace(batch, origins=origins), fit.errors(steps[rows]))


def _within(steps: Floats, region: Region, reach: float) -> Floats:
    return region.shortened(steps / np.maximum(1, np.linalg.norm(steps, axis=1) / reach)[:, None])


def _may_be_noise(fit: Fit, state: GuideState) -> bool:
    """Scores that come rounded are seldom noisy, so they wait for the descent's end."""
    errors = fit.frame.seen.errors[fit.rows[:8]]
    scatter = np.sqrt(fit.model.noise(np.zeros((1, len(state.axes))))[0])
    is_lost = (
        state.idle > 2 + len(state.axes) / 2 and scatter > np.abs(fit.model.fitted[1:3]).min() / 10
    )
    return bool(is_lost) and rounding(errors) < constants.QUADRATIC_WITHIN


def _findings(fit: Fit, state: GuideState, hope: float) -> Findings:
    seen, centre = fit.frame.seen, np.zeros((1, len(state.axes)))
    findings = replace(seen.findings_of(state), expected_gain=hope)
    if state.noise <= 0:
        return findings
    error = state.level * float(np.sqrt(fit.model.variance(centre)[0]))
    return stopping.favoured(seen, state, findings, fit.errors(centre)[0], error)
