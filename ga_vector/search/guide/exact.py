"""The quadratic phase: while one quadratic explains every answer, fix it and step to its optimum.

Any answer off the others' lines fixes one more coefficient, so children teach as much as probes.
Coordinates join in one at a time, strongest first: each pair takes one query, so the optimum of
the first few comes long before that of all.
"""

from dataclasses import replace

import numpy as np

from ga_vector.core.arrays import Floats, Mask
from ga_vector.core.batch import Batch, Findings, Origin
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.search import checks, constants
from ga_vector.search.generalisation import Generalising, SplitError, SplitErrors, generalise
from ga_vector.search.guide import acquisition, feasibility, stopping, subproblem
from ga_vector.search.guide.fitting import QuadraticFit
from ga_vector.search.guide.observations import HINT, Observations, described
from ga_vector.search.guide.state import GuideState
from ga_vector.search.recommend import LEADERS, generalising, may_generalise
from ga_vector.search.surrogates.quadratic import coefficients
from ga_vector.spaces.vector.region import Region


def propose(seen: Observations, state: GuideState) -> Batch | GuideState | Stop:
    fit = QuadraticFit.of(seen, state)
    if fit.model.is_contradicted:
        return _investigated(fit, state)
    state = replace(state, centre=fit.frame.id, whitener=fit.model.whitener / state.scales, idle=0)
    if test := _line_test(fit, state):
        return state.proposing(described(test, fit.errors(fit.frame.steps_of(test))))
    answered, failed = fit.frame.answered_and_failed(False)
    whole, is_walled = feasibility.walled(fit.frame.region, answered, failed, seen.rng)
    for active in range(state.active, len(state.axes) + 1):
        state = replace(state, active=active)
        is_last, region = active == len(state.axes), whole.holding(_waiting(fit, state))
        if not region.basis().size:
            continue
        step, gain = fit.minimum(region)
        doubt = subproblem.uncertainty(
            fit.gradient, fit.model.slope_root, fit.root, region, np.inf, gain
        )
        is_fixed = _is_fixed(fit, state, region, doubt.regret)
        findings = _findings(fit, state, gain + doubt.regret, is_last and is_fixed)
        least = (
            fit.least_gain
            if is_last and is_fixed
            else (constants.HARVEST if is_fixed else constants.PALTRY) * fit.size
        )
        may_step = is_fixed or (gain > doubt.regret and len(seen.trials.proposed) >= state.due)
        if (
            is_fixed
            and not is_last
            and gain > least
            and _is_tested(fit)
            and fit.model.is_settled
            and state.noise <= 0
            and not seen.only_children
        ):
            # The model knows this step's answer, so it also moves the next coordinate a little.
            state = replace(state, active=active + 1)
            wider = whole.holding(_waiting(fit, state))
            newcomer = (wider.box.width > 0) & ~(region.box.width > 0)
            nudge = constants.NEWCOMER * np.minimum(
                wider.box.width,
                np.sqrt(fit.size - gain) / np.linalg.norm(fit.model.whitener, axis=0),
            )
            step = step + np.nan_to_num(nudge) * newcomer * np.where(
                wider.box.high > -wider.box.low, 1, -1
            )
        if (
            is_last
            and len(seen.ids) >= coefficients(active)
            and gain > max(fit.least_gain, constants.ODDS * doubt.regret)
        ):
            least = fit.least_gain
        batches = [_step(fit, step, gain, region)] if may_step and gain > least else []
        if batches and batches[0]:
            # Children come between steps, since a step that the model foresees teaches little.
            state = replace(state, due=len(seen.trials.proposed) + 1 + constants.BETWEEN_STEPS)
        if (not is_fixed or seen.trials.pending) and (
            wanted := seen.count - sum(map(len, batches))
        ):
            batches.append(_informative(fit, region, wanted))
        if any(batches):
            batch = Batch.joined(batches)
            batch = batch.only(seen.trials.fresh(batch.candidates))
            predicted = fit.errors(fit.frame.steps_of(batch))
            return state.proposing(described(batch, predicted), findings=findings)
    if is_walled or gain > least or fit.model.curvatures[0] < -constants.SAME_COST:
        return _abandoned(seen, state, True)
    if pick := _generalising(fit):
        batch = Batch.of(
            "asking vectors that should generalise",
            pick.vectors + 0.0,
            Origin.GENERALISING,
            fit.frame.id,
        )
        batch = batch.only(seen.trials.fresh(batch.candidates))
        batch = replace(batch, predicted=fit.errors(fit.frame.steps_of(batch)))
        weights = np.array(seen.trials.objective.weights)
        findings = replace(findings, promised_ratio=pick.ratio, promised_weights=weights)
        return state.proposing(batch, findings)
    if closing := _closing(fit, state):
        predicted = fit.errors(fit.frame.steps_of(closing))
        return state.proposing(replace(closing, predicted=predicted), findings=findings)
    return Stop.CONVERGED


def _investigated(fit: QuadraticFit, state: GuideState) -> Batch | GuideState:
    """No quadratic fits. Suspect the log, then one answer, and only then the shape."""
    seen = fit.frame.seen
    if (
        HINT in seen.ids[fit.rows]
        and not QuadraticFit.of(replace(seen, history=None), state).model.is_contradicted
    ):
        return replace(state, doubts_history=True)
    if suspect := fit.suspect():
        id, expected = suspect
        check = checks.repeat(
            seen.trials, id, "checking an answer that the others contradict", Origin.SUSPECT
        )
        whitener = np.diag(1 / state.scales)  # The fits that it spoilt have bent the metric.
        return replace(state, whitener=whitener).proposing(replace(check, predicted=expected[None]))
    if state.idle < constants.INQUIRIES and fit.is_ambiguous:
        children = _informative(fit, fit.frame.region.holding(_waiting(fit, state)), seen.count)
        if children:
            return replace(state, idle=state.idle + 1).proposing(children)
    return _abandoned(seen, state, False)


def _abandoned(seen: Observations, state: GuideState, is_fitting: bool) -> GuideState:
    state = replace(state, due=2 * len(seen.trials.proposed) if is_fitting else 0)
    return state.descending(state.centre, constants.FIRST_RADIUS)


def _is_tested(fit: QuadraticFit) -> bool:
    """Whether other answers bear out one in which more than a single coordinate moved."""
    seen = fit.frame.seen
    ids = seen.ids[fit.rows[fit.model.redundancies > constants.SAME_COST]].tolist()
    return any(
        id == HINT or seen.trials[id].origin in (Origin.MODEL, Origin.OFFSPRING) for id in ids
    )


def _line_test(fit: QuadraticFit, state: GuideState) -> Batch | None:
    """Half of the last step, where the fit would otherwise go untested until all of it is fixed."""
    seen, trial = fit.frame.seen, fit.frame.seen.trials[fit.frame.seen.trials.proposed[-1]]
    is_far = len(seen.ids) + 2 * state.active < coefficients(state.active)
    if not is_far or trial.origin is not Origin.MODEL or state.noise > 0 or _is_tested(fit):
        return None
    ends = fit.frame.steps(seen.encode(seen.trials.candidates[[trial.id, *trial.parents]]))
    batch = fit.frame.batch(ends.mean(axis=0)[None], Origin.PROBE)
    return batch.only(seen.trials.fresh(batch.candidates))


def _waiting(fit: QuadraticFit, state: GuideState) -> Mask:
    strongest_first = np.argsort(-fit.frame.region.box.width, kind="stable")
    return np.isin(np.arange(len(state.axes)), strongest_first[state.active :])


def _is_fixed(fit: QuadraticFit, state: GuideState, region: Region, regret: float) -> bool:
    """Whether more answers would tell nothing about the optimum in this region."""
    if state.noise > 0 or fit.model.answers.precisions.max() > constants.QUADRATIC_WITHIN:
        is_within = ~fit.model.answers.steps[:, region.box.width == 0].any(axis=1)
        enough = is_within.sum() >= coefficients(region.basis().shape[1]) + 2
        is_last = state.active == len(state.axes)
        return bool(enough) and regret < (
            fit.least_gain / 10 if is_last else constants.PALTRY * fit.size
        )
    steps = _directions(fit, region, fit.size) @ fit.frame.seen.rng.standard_normal(
        (region.basis().shape[1], 5)
    )
    return bool(np.sqrt(fit.model.variance(steps.T)).max() < constants.FIXED * fit.size)


def _directions(fit: QuadraticFit, region: Region, rise: float) -> Floats:
    """Columns along each of which the cost rises by about so much, or a bound is near."""
    basis, walls = region.basis(), np.diag(2 / (region.box.width + (region.box.width == 0)))
    root = np.vstack([fit.model.whitener / np.sqrt(rise), walls]) @ basis
    _, lengths, axes = np.linalg.svd(root, full_matrices=False)
    return np.asarray(basis @ axes.T / lengths)


def _children(fit: QuadraticFit, region: Region, count: int, shape: Floats) -> tuple[Batch, Floats]:
    """Those of a litter that are new and safe, and in which no waiting coordinate has moved."""
    frame = fit.frame
    litter = frame.litter(count, shape, ~(region.box.width > 0))
    steps = frame.steps_of(litter)
    rows = np.flatnonzero(feasibility.is_safe(steps, *frame.answered_and_failed(False)))
    rows = rows[frame.seen.trials.fresh(litter.candidates[rows])]
    return litter.only(rows), steps[rows]


def _informative(fit: QuadraticFit, region: Region, count: int) -> Batch:
    seen, shape = fit.frame.seen, _directions(fit, region, fit.size)
    reach = (
        constants.NOISY_REACH
        if fit.model.answers.precisions[0] > constants.QUADRATIC_WITHIN
        else constants.REACH
    )
    litter, steps = _children(fit, region, constants.INFORMATIVE_LITTER + 2 * count, reach * shape)
    targets = region.shortened(seen.rng.standard_normal((30, shape.shape[1])) @ shape.T / 2)
    bonus = np.where(litter.parents[:, 0] != litter.parents[:, 1], constants.CROSSING_BONUS, 1)
    pending = fit.frame.steps(seen.points_in(State.PENDING))
    return litter.only(
        acquisition.for_information(fit.model, steps, pending, count, targets, bonus)
    )


def _step(fit: QuadraticFit, step: Floats, gain: float, region: Region) -> Batch:
    """To the optimum, or as far toward it as is safe; or else the child that comes nearest."""
    frame = fit.frame
    if frame.seen.only_children:
        shape = _directions(fit, region, gain)
        batch, steps = _children(
            fit, region, constants.SCREENED_LITTER, constants.SCREENED_REACH * shape
        )
    else:
        steps = np.outer([share for share in constants.STEP_SHARES if share <= 1], step)
        batch = frame.batch(steps, Origin.MODEL)
        rows = np.flatnonzero(feasibility.is_safe(steps, *frame.answered_and_failed(False)))
        rows = rows[frame.seen.trials.fresh(batch.candidates[rows])]
        batch, steps = batch.only(rows), frame.steps_of(batch)[rows]
    changes = fit.cost_changes(steps)
    best = np.argsort(changes, kind="stable")[:1]
    return batch.only(best[changes[best] < 0])


def _generalising(fit: QuadraticFit) -> Generalising | None:
    """Once for each objective, where the two errors may be means of squares of a linear model."""
    seen, model, trials = fit.frame.seen, fit.model, fit.frame.seen.trials
    objective, encoding = trials.objective, seen.space.encoding
    since = (
        batch
        for first, batch in zip(trials.firsts, trials.batches, strict=True)
        if first >= trials.epoch
    )
    is_done = any(batch.origins[0] is Origin.GENERALISING for batch in since)
    is_done = is_done or len(generalising(trials)) == LEADERS
    is_plain = encoding.is_plain and not fit.frame.region.rows.size
    if is_done or seen.only_children or not is_plain or not may_generalise(objective):
        return None
    whitener = np.zeros((len(seen.axes), len(fit.frame.centre)))
    whitener[:, seen.axes] = model.whitener / fit.frame.scales
    values = model.values(np.zeros((1, len(seen.axes))))[0]
    train, validation = map(SplitError, values, model.slopes, model.hessians)
    first, second = objective.weights
    return generalise(
        SplitErrors(fit.frame.centre, whitener, train, validation, (first, second), encoding.box)
    )


def _closing(fit: QuadraticFit, state: GuideState) -> Batch | None:
    """Children near the optimum to hand in, then far ones: the quadratic must hold everywhere."""
    seen, trials, region = fit.frame.seen, fit.frame.seen.trials, fit.frame.region
    near = constants.NEAR * max(fit.size, constants.SAME_COST) + 3 * fit.model.least_noise
    costs = seen.costs[seen.ids != HINT]
    if (costs <= seen.costs[fit.frame.row] + near * state.level).sum() < LEADERS:
        shape = _directions(fit, region, near)
        litter, steps = _children(fit, region, constants.INFORMATIVE_LITTER, shape)
        is_near = fit.cost_changes(steps) < near / 10
        order = np.lexsort(
            (fit.cost_changes(steps), litter.parents[:, 0] == litter.parents[:, 1], ~is_near)
        )
        if is_near.any() and len(trials.proposed) < state.due + 3 * LEADERS:
            return litter.only(order[: seen.count])
    reaches = np.minimum(
        region.box.width, constants.BOUNDLESS * (1 + np.abs(fit.model.answers.position))
    )
    is_far = (np.abs(fit.frame.steps(seen.points) / reaches) > constants.NEAR).mean(axis=1) > 0.5
    since = max(state.centre, trials.epoch)
    checked = (is_far & (seen.ids >= since)).sum() + (trials.states[since:] == State.FAILED).sum()
    if (
        checked >= constants.SPOT_CHECKS
        and len(trials.proposed) + (seen.ids == HINT).sum() >= constants.LEAST_EVIDENCE
    ):
        return None
    litter = fit.frame.litter(
        constants.INFORMATIVE_LITTER,
        reaches[:, None] * seen.rng.standard_normal((len(reaches),) * 2) / 2,
    )
    litter = litter.only(trials.fresh(litter.candidates))
    apart = acquisition.farthest(
        fit.frame.steps_of(litter) / reaches, fit.frame.steps(seen.points) / reaches, seen.count
    )
    return replace(litter.only(apart), activity="checking the model far from its optimum")


def _findings(fit: QuadraticFit, state: GuideState, hope: float, is_fixed: bool) -> Findings:
    seen = fit.frame.seen
    findings = seen.findings_of(state, fit.curvatures if is_fixed else None)
    findings = replace(findings, expected_gain=hope * state.level if is_fixed else np.nan)
    if state.noise <= 0:
        return findings
    centre = np.zeros((1, len(state.axes)))
    error = state.level * float(np.sqrt(fit.model.variance(centre)[0]))
    return stopping.favoured(seen, state, findings, fit.errors(centre)[0], error)
