"""What is left to ask once a quadratic's optimum is answered: a hand-in, and spot checks."""

from dataclasses import replace

import numpy as np

from ga_vector.core.batch import Batch, Findings, Origin
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.search import constants
from ga_vector.search.generalisation import Generalising, SplitError, SplitErrors, generalise
from ga_vector.search.guide import acquisition, children
from ga_vector.search.guide.fitting import QuadraticFit
from ga_vector.search.guide.observations import HINT
from ga_vector.search.guide.state import GuideState
from ga_vector.search.recommend import LEADERS, generalising, may_generalise


def propose(fit: QuadraticFit, state: GuideState, findings: Findings) -> Batch | Stop:
    trials = fit.frame.seen.trials
    if pick := _generalising(fit):
        activity = "asking vectors that should generalise"
        batch = Batch.of(activity, pick.vectors + 0.0, Origin.GENERALISING, fit.frame.id)
        weights = np.array(trials.objective.weights)
        findings = replace(findings, promised_ratio=pick.ratio, promised_weights=weights)
        return state.proposing(fit.foreseen(batch.only(trials.fresh(batch.candidates))), findings)
    if closing := _neighbours(fit, state) or _spot_checks(fit, state):
        return state.proposing(fit.foreseen(closing), findings)
    return Stop.CONVERGED


def _generalising(fit: QuadraticFit) -> Generalising | None:
    """Once for each objective, where the two errors may be means of squares of a linear model."""
    seen, model, trials = fit.frame.seen, fit.model, fit.frame.seen.trials
    objective, encoding = trials.objective, seen.space.encoding
    is_done = len(generalising(trials)) == LEADERS or any(
        first >= trials.epoch and batch.origins[0] is Origin.GENERALISING
        for first, batch in zip(trials.firsts, trials.batches, strict=True)
    )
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


def _neighbours(fit: QuadraticFit, state: GuideState) -> Batch | None:
    """Children near the optimum, until there are enough to hand in."""
    seen, region = fit.frame.seen, fit.frame.region
    near = constants.NEAR * max(fit.size, constants.SAME_COST) + 3 * fit.model.least_noise
    is_leader = seen.costs[seen.ids != HINT] <= seen.costs[fit.frame.row] + near * state.level
    if is_leader.sum() >= LEADERS:
        return None
    shape = fit.directions(region, near)
    batch, steps = children.litter(fit, region, constants.INFORMATIVE_LITTER, shape)
    changes = fit.cost_changes(steps)
    is_near = changes < near / 10
    if not is_near.any() or len(seen.trials.proposed) >= state.due + 3 * LEADERS:
        return None
    order = np.lexsort((changes, batch.parents[:, 0] == batch.parents[:, 1], ~is_near))
    return batch.only(order[: seen.count])


def _spot_checks(fit: QuadraticFit, state: GuideState) -> Batch | None:
    """Far children: to call its optimum the least, the quadratic must hold everywhere."""
    frame, seen, trials = fit.frame, fit.frame.seen, fit.frame.seen.trials
    boundless = constants.BOUNDLESS * (1 + np.abs(fit.model.answers.position))
    reaches = np.minimum(frame.region.box.width, boundless)
    known, since = frame.steps(seen.points) / reaches, max(state.centre, trials.epoch)
    is_far = (np.abs(known) > constants.NEAR).mean(axis=1) > 0.5
    checked = (is_far & (seen.ids >= since)).sum() + (trials.states[since:] == State.FAILED).sum()
    evidence = len(trials.proposed) + (seen.history.agreeing if seen.history else 0)
    if checked >= constants.SPOT_CHECKS and evidence >= constants.LEAST_EVIDENCE:
        return None
    shape = reaches[:, None] * seen.rng.standard_normal((len(reaches), len(reaches))) / 2
    batch = frame.litter(constants.INFORMATIVE_LITTER, shape)
    batch = batch.only(trials.fresh(batch.candidates))
    apart = acquisition.farthest(frame.steps_of(batch) / reaches, known, seen.count)
    return replace(batch.only(apart), activity="checking the model far from its optimum")
