"""The quadratic phase: while one quadratic explains every answer, fix it and step to its optimum.

Any answer off the others' lines fixes one more coefficient, so children teach as much as probes.
Coordinates join in one at a time, strongest first: each pair takes one query, so the optimum of
the first few comes long before that of all.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ga_vector.core.arrays import Floats, Mask
from ga_vector.core.batch import Batch, Findings, Origin
from ga_vector.core.stop import Stop
from ga_vector.search import checks, constants
from ga_vector.search.guide import children, closing, feasibility, stopping, subproblem
from ga_vector.search.guide.fitting import QuadraticFit
from ga_vector.search.guide.observations import HINT, Observations, described
from ga_vector.search.guide.state import GuideState
from ga_vector.search.surrogates.quadratic import coefficients
from ga_vector.spaces.vector.region import Region


@dataclass(frozen=True)
class Stage:
    """The quadratic's optimum in the coordinates that are active so far. Gains are in levels."""

    fit: QuadraticFit
    region: Region
    step: Floats
    gain: float
    regret: float
    is_fixed: bool
    """Whether more answers would tell nothing about that optimum."""
    is_last: bool

    @classmethod
    def of(cls, fit: QuadraticFit, region: Region, state: GuideState) -> Self:
        step, gain = fit.minimum(region)
        slope_root, is_last = fit.model.slope_root, state.active == len(state.axes)
        doubt = subproblem.uncertainty(fit.gradient, slope_root, fit.root, region, np.inf, gain)
        answers, size = fit.model.answers, region.basis().shape[1]
        if state.noise > 0 or answers.precisions.max() > constants.QUADRATIC_WITHIN:
            within = (~answers.steps[:, region.box.width == 0].any(axis=1)).sum()
            allowed = fit.least_gain / 10 if is_last else constants.PALTRY * fit.size
            is_fixed = within >= coefficients(size) + 2 and doubt.regret < allowed
        else:
            steps = fit.directions(region, fit.size) @ fit.frame.seen.rng.standard_normal((size, 5))
            is_fixed = np.sqrt(fit.model.variance(steps.T)).max() < constants.FIXED * fit.size
        return cls(fit, region, step, gain, doubt.regret, bool(is_fixed), is_last)

    @property
    def is_worth_a_step(self) -> bool:
        if self.is_fixed and self.is_last:
            return self.gain > self.fit.least_gain
        share = constants.PALTRY_WHEN_FIXED if self.is_fixed else constants.PALTRY
        return self.gain > share * self.fit.size


def propose(seen: Observations, state: GuideState) -> Batch | GuideState | Stop:
    fit = QuadraticFit.of(seen, state)
    if fit.model.is_contradicted:
        return _investigated(fit, state)
    state = replace(state, centre=fit.frame.id, whitener=fit.model.whitener / state.scales, idle=0)
    if test := _line_test(fit, state):
        return state.proposing(described(fit.foreseen(test)))
    answered, failed = fit.frame.answered_and_failed(wary=False)
    whole, is_walled = feasibility.walled(fit.frame.region, answered, failed, seen.rng)
    for active in range(state.active, len(state.axes) + 1):
        state = replace(state, active=active)
        if (region := whole.holding(_waiting(fit, state))).basis().size:
            stage = Stage.of(fit, region, state)
            if batch := _advanced(stage, whole, state):
                return batch
    if is_walled or stage.is_worth_a_step or fit.model.curvatures[0] < -constants.SAME_COST:
        # The quadratic fits but cannot finish, so it is not tried again soon.
        state = replace(state, due=2 * len(seen.trials.proposed))
        return state.descending(state.centre, constants.FIRST_RADIUS)
    return closing.propose(fit, state, _findings(stage, state))


def _advanced(stage: Stage, whole: Region, state: GuideState) -> Batch | None:
    """A step if one is due, and children while the stage is not fixed or workers would be idle."""
    fit, seen, findings = stage.fit, stage.fit.frame.seen, _findings(stage, state)
    made, step, batches = len(seen.trials.proposed), stage.step, list[Batch]()
    is_due = stage.is_fixed or (stage.gain > stage.regret and made >= state.due)
    if is_due and stage.is_worth_a_step:
        is_sure = stage.is_fixed and fit.model.is_settled and state.noise <= 0 and _is_tested(fit)
        if is_sure and not stage.is_last and not seen.only_children:
            state = replace(state, active=state.active + 1)
            step = step + _newcomer(stage, whole.holding(_waiting(fit, state)))
        if best := _toward(stage, step):
            # Children come between steps, since a step that the model foresees teaches little.
            state, batches = replace(state, due=made + 1 + constants.BETWEEN_STEPS), [best]
    if (not stage.is_fixed or seen.trials.pending) and seen.count > len(batches):
        batches.append(children.informative(fit, stage.region, seen.count - len(batches)))
    if not any(batches):
        return None
    batch = Batch.joined(batches)
    batch = fit.foreseen(batch.only(seen.trials.fresh(batch.candidates)))
    return state.proposing(described(batch), findings)


def _newcomer(stage: Stage, wider: Region) -> Floats:
    """A slight move of the next coordinate, which makes a step with a known answer teach."""
    fit, room = stage.fit, wider.box
    natural = np.sqrt(fit.size - stage.gain) / np.linalg.norm(fit.model.whitener, axis=0)
    lengths = np.nan_to_num(constants.NEWCOMER * np.minimum(room.width, natural))
    is_new = (room.width > 0) & ~(stage.region.box.width > 0)
    return np.asarray(lengths * is_new * np.where(room.high > -room.low, 1, -1))


def _toward(stage: Stage, step: Floats) -> Batch:
    """The whole step, or as much of it as is safe; or else the child that comes nearest."""
    fit, region = stage.fit, stage.region
    if fit.frame.seen.only_children:
        shape = constants.SCREENED_REACH * fit.directions(region, stage.gain)
        batch, steps = children.litter(fit, region, constants.SCREENED_LITTER, shape)
    else:
        steps = np.outer([share for share in constants.STEP_SHARES if share <= 1], step)
        batch, steps = children.usable(fit, fit.frame.batch(steps, Origin.MODEL))
    changes = fit.cost_changes(steps)
    best = np.argsort(changes, kind="stable")[:1]
    return batch.only(best[changes[best] < 0])


def _investigated(fit: QuadraticFit, state: GuideState) -> Batch | GuideState:
    """No quadratic fits. Suspect the log, then one answer, and only then the shape."""
    seen = fit.frame.seen
    if HINT in seen.ids[fit.rows]:
        own = QuadraticFit.of(replace(seen, history=None), state)
        if not own.model.is_contradicted:
            return replace(state, doubts_history=True)
    if suspect := fit.suspect():
        id, expected = suspect
        activity = "checking an answer that the others contradict"
        check = checks.repeat(seen.trials, id, activity, Origin.SUSPECT)
        whitener = np.diag(1 / state.scales)  # The fits that it spoilt have bent the metric.
        return replace(state, whitener=whitener).proposing(replace(check, predicted=expected[None]))
    if state.idle < constants.INQUIRIES and fit.is_ambiguous:
        region = fit.frame.region.holding(_waiting(fit, state))
        if batch := children.informative(fit, region, seen.count):
            return replace(state, idle=state.idle + 1).proposing(batch)
    return replace(state, due=0).descending(state.centre, constants.FIRST_RADIUS)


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


def _findings(stage: Stage, state: GuideState) -> Findings:
    fit, is_known = stage.fit, stage.is_last and stage.is_fixed
    seen, hope = fit.frame.seen, (stage.gain + stage.regret) * state.level
    findings = seen.findings_of(state, fit.curvatures if is_known else None)
    findings = replace(findings, expected_gain=hope if is_known else np.nan)
    return stopping.favoured(seen, state, findings, fit.model, fit.errors)
