"""The exploring phase: a model of the whole box chooses where the next descent begins."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.trials import State
from ga_vector.search import constants
from ga_vector.search.guide import acquisition
from ga_vector.search.guide.observations import Frame, Observations
from ga_vector.search.guide.state import GuideState
from ga_vector.search.surrogates.box import BoxProcess

ACTIVITY = "exploring on a model of the whole box"


def propose(seen: Observations, state: GuideState) -> Batch | GuideState:
    trials, best = seen.trials, seen.best_since(0)
    room = Frame(seen, best, state.units).region.box
    low, high = np.clip([room.low, room.high], -constants.EXPLORED_UNITS, constants.EXPLORED_UNITS)
    frame, middle = Frame(seen, best, state.units * (high - low) / 2), (low + high) / (high - low)
    points = frame.steps(seen.points) - middle
    is_new = seen.ids >= state.first
    if seen.count_since(state.first) >= len(state.axes) + 3 and is_new.any():
        # Every other descent begins far from the best, unless the best is new.
        is_far = _distances(points, points[[best]]) > constants.ELSEWHERE
        is_apart = is_new & is_far & (state.descents % 2 == 0) & ~is_new[best]
        rows = np.flatnonzero(is_apart if is_apart.any() else is_new)
        start = int(seen.ids[rows[seen.costs[rows].argmin()]])
        first = start if is_apart.any() else state.first
        return replace(state.descending(start, constants.RESTART_RADIUS), first=first)

    failed, pending = (
        frame.steps(seen.points_in(each)) - middle for each in (State.FAILED, State.PENDING)
    )
    known = np.vstack([points, failed])
    costs = np.append(seen.costs, np.full(len(failed), np.quantile(seen.costs, 0.9)))
    rows = spread_out(known, costs)
    model = BoxProcess(known[rows], costs[rows])
    if seen.only_children:
        candidates = frame.litter(4 * constants.LITTER, 2 * np.eye(len(middle)))
    else:
        candidates = frame.batch(_promising(model, known[rows], seen) + middle, Origin.MODEL)
    candidates = candidates.only(trials.fresh(candidates.candidates))
    if not len(candidates.candidates):
        return state.proposing(seen.breeder.immigrants())
    offered = frame.steps_of(candidates) - middle
    bonus = np.where(_distances(offered, known) > constants.APART, 1, 1e-3)
    chosen = acquisition.for_gain(
        model, offered, pending, seen.count, acquisition.expected_improvement, bonus
    )
    return state.proposing(replace(candidates.only(chosen), activity=ACTIVITY))


def spread_out(points: Floats, costs: Floats) -> Indices:
    """The lowest rows that are not all but equal to a lower one, lowest first."""
    rows, kept = np.argsort(costs, kind="stable"), list[int]()
    rows = rows[np.abs(points[rows]).max(axis=1) < 1.5]
    while len(rows) and len(kept) < constants.BOX_ROWS:
        kept.append(rows[0])
        rows = rows[_distances(points[rows], points[rows[:1]]) > constants.APART]
    return np.array(kept, np.intp)


def _promising(model: BoxProcess, points: Floats, seen: Observations) -> Floats:
    """A random search of the expected improvement, moving some axes at a time as DYCORS does."""
    rng, size, count = seen.rng, points.shape[1], 2 * constants.LITTER + seen.count
    bases = points[np.minimum(rng.geometric(0.5, count), len(points)) - 1]
    lengths = 0.8 * 10 ** rng.uniform(-0.7, 0, (count, 1))
    tried, shares = np.empty((0, size)), rng.random((count, 1)) ** 2 + 0.5 / size
    worths = np.empty(0)
    for length in lengths, 0.3, 0.14, 0.06:
        moves = length * rng.standard_normal(bases.shape) * (rng.random(bases.shape) < shares)
        new = np.clip(bases + moves, -1, 1)
        gains = acquisition.expected_improvement(model.mean(new), np.sqrt(model.variance(new)))
        tried, worths = np.vstack([tried, new]), np.append(worths, gains)
        bases, shares = tried[np.argsort(-worths)[:5]].repeat(14, axis=0), np.array([[0.5]])
    # The best, and for a batch some that are unlike them.
    return np.vstack([tried[np.argsort(-worths)[:30]], tried[: 8 * seen.count]])


def _distances(points: Floats, others: Floats) -> Floats:
    """From each point to the nearest other, as a root mean square over the axes."""
    distances: Floats = cdist(points, others).min(axis=1) / np.sqrt(points.shape[1])
    return distances
