"""The local process, fitted to the answers near a descent's best."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.search import constants
from ga_vector.search.guide import radius
from ga_vector.search.guide.observations import HINT, Frame, Observations
from ga_vector.search.guide.state import GuideState
from ga_vector.search.surrogates.costs import GaussNewton, LocalSurrogate, WarpedCost
from ga_vector.search.surrogates.kernels import Kernel
from ga_vector.search.surrogates.quadratic import coefficients
from ga_vector.search.surrogates.rounding import rounding


@dataclass(frozen=True)
class LocalFit:
    frame: Frame
    rows: Indices
    """Those that were fitted, the centre first."""
    model: LocalSurrogate
    level: float

    @classmethod
    def of(cls, seen: Observations, state: GuideState) -> Self:
        """Around the lowest new answer, unless the fit holds another of this descent lower."""
        held = seen.row_of(state.centre)
        recent = np.intersect1d(seen.trials.recent, seen.trials.proposed)
        rows = np.flatnonzero(np.isin(seen.ids, recent) & (seen.ids >= state.first))
        rows = np.append(seen.best_since(state.first) if held is None else held, rows)
        fit = cls._at(Frame(seen, int(rows[seen.costs[rows].argmin()]), state.scales), state)
        is_own = (seen.ids[fit.rows] >= state.first) | (fit.rows == rows[0])
        best = int(fit.rows[np.where(is_own, fit.model.fitted, np.inf).argmin()])
        return fit if best == fit.frame.row else cls._at(Frame(seen, best, state.scales), state)

    @classmethod
    def _at(cls, frame: Frame, state: GuideState) -> Self:
        seen, objective = frame.seen, frame.seen.trials.objective
        steps, whitener = frame.steps(seen.points), state.whitener * state.scales
        rows = _nearest(frame, np.linalg.norm(steps @ whitener.T, axis=1), state.noise > 0)
        steps, hinted, amplitudes = steps[rows], seen.ids[rows] == HINT, state.amplitudes.copy()
        if seen.history and not amplitudes[Kernel.HINT_NOISE]:
            amplitudes[Kernel.HINT_NOISE] = seen.history.noise**2
        if objective.residuals and not objective.shrinkage:
            residuals = seen.errors[rows] * np.sqrt(np.array(objective.weights) / state.level)
            return cls(frame, rows, GaussNewton(steps, residuals, hinted, amplitudes), state.level)
        doubt = constants.VALLEY_DOUBT if state.is_in_valley else constants.CURVATURE_DOUBT
        amplitudes[Kernel.CURVATURE] = max(amplitudes[Kernel.CURVATURE], doubt)
        costs = seen.costs[rows] / state.level
        size = float(np.median(np.abs(costs[: constants.NEIGHBOURS if state.noise > 0 else 1])))
        model = WarpedCost(steps, costs, hinted, whitener, amplitudes, state.power, size)
        return cls(frame, rows, model, state.level)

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

    def taught(self, state: GuideState) -> GuideState:
        """The state, with what this fit has learned for the next."""
        model, widths = self.model, self.frame.seen.space.encoding.box.width[state.axes]
        shape = model.whitener if isinstance(model, WarpedCost) else model.root(0)
        scales = radius.reshaped(state.scales, shape, model.process.relevances())
        scales = np.minimum(scales, widths)
        learned = replace(state, scales=scales, amplitudes=model.process.amplitudes)
        if not isinstance(model, WarpedCost):
            return replace(learned, whitener=model.whitener / scales)
        learned = replace(learned, whitener=shape / state.scales, power=model.likeliest_power())
        if state.is_in_valley or not self._shows_valley(state):
            return learned
        # Ripples that are as short along the valley as across it would forbid every long step.
        amplitudes = learned.amplitudes.copy()
        amplitudes[[Kernel.RIPPLES, Kernel.SCALED_RIPPLES]] = constants.VALLEY_RIPPLES, 0
        return replace(learned, amplitudes=amplitudes)

    def _shows_valley(self, state: GuideState) -> bool:
        """Once there are rows enough, a narrow metric more often means a kink or a ripple."""
        trials, size = self.frame.seen.count_since(0), len(state.axes)
        is_early = constants.VALLEY_AFTER * (size + 3) < trials < 1.5 * coefficients(size)
        if not is_early or not self.frame.seen.is_whole:
            return False
        is_narrow = np.linalg.cond(self.model.whitener) > constants.VALLEY_CONDITION
        is_fine = rounding(self.frame.seen.errors[self.rows]) < constants.QUADRATIC_WITHIN
        return bool(is_narrow) and is_fine and state.noise <= 0


def _nearest(frame: Frame, distances: Floats, is_noisy: bool) -> Indices:
    seen, size = frame.seen, len(frame.scales)
    usable = np.flatnonzero((distances > 0) & (distances < constants.BOUNDLESS**2) & ~frame.is_wild)
    if not len(usable):
        raise np.linalg.LinAlgError("no answer is near enough to fit")
    rows = usable[np.argsort(distances[usable], kind="stable")]
    most = int(np.clip(2 * coefficients(size), *constants.ROWS))
    most = max(most, constants.NOISY_ROWS * is_noisy)
    # The newest always have a place, or a cluster of near rows would shut out every long step.
    is_old = seen.ids[rows] < np.sort(seen.ids)[-(most // 2) :][0]
    rows = rows[np.sort(np.argsort(is_old, kind="stable")[:most])]
    span = constants.LOCAL_SPAN * distances[rows[: size + 1]].max()
    return np.append(frame.row, rows[distances[rows] < span])
