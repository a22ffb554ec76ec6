"""The quadratic phase's choice among the GA's children."""

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Batch
from ga_vector.core.trials import State
from ga_vector.search import constants
from ga_vector.search.guide import acquisition, feasibility
from ga_vector.search.guide.fitting import QuadraticFit
from ga_vector.spaces.vector.region import Region


def litter(fit: QuadraticFit, region: Region, count: int, shape: Floats) -> tuple[Batch, Floats]:
    """Children that are new and safe, and move nothing that the region holds; and their steps."""
    return usable(fit, fit.frame.litter(count, shape, ~(region.box.width > 0)))


def usable(fit: QuadraticFit, batch: Batch) -> tuple[Batch, Floats]:
    frame, steps = fit.frame, fit.frame.steps_of(batch)
    rows = np.flatnonzero(feasibility.is_safe(steps, *frame.answered_and_failed(wary=False)))
    rows = rows[frame.seen.trials.fresh(batch.candidates[rows])]
    return batch.only(rows), steps[rows]


def informative(fit: QuadraticFit, region: Region, count: int) -> Batch:
    """Those whose answers would best fix the quadratic within this region."""
    seen, shape = fit.frame.seen, fit.directions(region, fit.size)
    is_noisy = fit.model.answers.precisions[0] > constants.QUADRATIC_WITHIN
    reach = constants.NOISY_REACH if is_noisy else constants.REACH
    batch, steps = litter(fit, region, constants.INFORMATIVE_LITTER + 2 * count, reach * shape)
    targets = region.shortened(seen.rng.standard_normal((30, shape.shape[1])) @ shape.T / 2)
    bonus = np.where(batch.parents[:, 0] != batch.parents[:, 1], constants.CROSSING_BONUS, 1)
    pending = fit.frame.steps(seen.points_in(State.PENDING))
    return batch.only(acquisition.for_information(fit.model, steps, pending, count, targets, bonus))
