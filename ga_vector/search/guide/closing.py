"""The close of a descent: check the model, breed around the best, then stop or start again."""

from dataclasses import replace

import numpy as np

from ga_vector.core.batch import Batch, Origin
from ga_vector.search.guide.descent import Descent
from ga_vector.search.guide.model import Model
from ga_vector.search.guide.notes import Shape, Stage
from ga_vector.search.guide.turn import Turn

BLOCK_QUERIES = 150
# A later descent is dropped when it is behind by this many times what it hopes to gain.
HOPELESS = 1000
SPOT_CHECKS = 3
# A run has gathered when this many of its vectors are within this share of the best cost.
GATHERED, NEAR = 10, 0.01
# Of each litter, the model picks a few children for the server.
LITTER, CHILDREN = 200, 3
LEAST_GENERATIONS, MOST_GENERATIONS = 3, 12
# Descents that must end at the same cost, for it to count as the least.
AGREEING = 3
SAME_COST = 1e-6
# New descents start this many scales from the best, in turn. Infinity is anywhere in the bounds.
KICKS = (np.inf, 0.3, np.inf, 1.0)


def is_over(turn: Turn, descent: Descent) -> bool:
    trials, notes = turn.trials, turn.notes
    if descent.finished:
        return True
    if not turn.whole:
        return len(trials) >= notes.first + BLOCK_QUERIES
    behind = trials.costs[descent.model.sample.number] - trials.costs[turn.best]
    return notes.descents > 0 and bool(behind > HOPELESS * descent.hope * notes.level)


def breed(turn: Turn, model: Model) -> Batch | None:
    """Gather the population near the optimum, if this descent found it. None when that is done."""
    trials, notes = turn.trials, turn.notes
    best = trials.costs[turn.best]
    near = trials.costs <= best + NEAR * max(abs(best), 1e-9 * notes.level)
    generations = LEAST_GENERATIONS if near.sum() >= GATHERED else MOST_GENERATIONS
    if model.sample.number != turn.best or not turn.whole or notes.bred > generations:
        return None
    notes.bred += 1
    if notes.shape != Shape.EXACT:
        # An exact model stays in the descent, so that one surprising child resumes it.
        notes.stage = Stage.BREEDING
    elif notes.bred == 1:
        return _spot_checks(turn, model)
    return _screened(turn, model)


def descents_agree(turn: Turn) -> bool:
    """Count the descent that just ended. True once restarts keep ending at the best cost."""
    costs, notes = turn.trials.costs, turn.notes
    if notes.record >= 0:
        ended = costs[notes.first :].min(initial=np.inf)
        tolerance = max(SAME_COST, 3 * notes.noise) * max(abs(ended), 1e-9 * notes.level)
        agrees = abs(ended - costs[notes.record]) <= tolerance < np.inf
        notes.agreeing = notes.agreeing + 1 if agrees else 0
    return turn.whole and notes.agreeing >= max(AGREEING, notes.descents - 1)


def elsewhere(turn: Turn) -> Batch:
    """The origin of the next descent."""
    box, rng = turn.space.box, turn.breeder.rng
    kick = KICKS[turn.notes.descents % len(KICKS)]
    if np.isinf(kick):
        origin = turn.space.random(rng, 1)
    else:
        spreads = kick * np.minimum(turn.notes.scales, box.width / 5)
        origin = box.clamp(rng.normal(turn.trials.candidates[[turn.best]], spreads))
    turn.start_descent()
    return Batch.of("starting again elsewhere", origin[turn.trials.fresh(origin)], Origin.RANDOM)


def _spot_checks(turn: Turn, model: Model) -> Batch:
    """A quadratic's optimum is the only one only if the quadratic holds all over the bounds."""
    vectors = turn.space.random(turn.breeder.rng, SPOT_CHECKS)
    vectors = vectors[turn.trials.fresh(vectors)]
    batch_ = Batch.of("checking the model far from its optimum", vectors, Origin.RANDOM)
    return replace(batch_, predicted=model.errors(vectors))


def _screened(turn: Turn, model: Model) -> Batch:
    """The children of a large litter that the model predicts to be best."""
    space = turn.space.scaled(turn.notes.scales * np.sqrt(model.sample.size))
    litter = replace(turn.breeder, space=space).offspring(LITTER)
    predicted = model.errors(litter.candidates)
    costs = turn.trials.costs_of(predicted, litter.candidates)
    kept = np.sort(np.argsort(costs, kind="stable")[: max(CHILDREN, turn.batch)])
    activity = "breeding, with the model choosing among the children"
    return replace(litter, activity=activity, predicted=predicted).only(kept)
