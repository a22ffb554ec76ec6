"""One quadratic of each error, fitted to a run's answers, and the cost that they imply."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.optimize import brentq

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.batch import Batch
from ga_vector.search import constants
from ga_vector.search.guide import subproblem
from ga_vector.search.guide.observations import HINT, Frame, Observations
from ga_vector.search.guide.state import GuideState, Phase
from ga_vector.search.surrogates import metric
from ga_vector.search.surrogates.quadratic import Answers, Quadratic, coefficients
from ga_vector.search.surrogates.rounding import rounding
from ga_vector.spaces.vector.region import Region


@dataclass(frozen=True)
class QuadraticFit:
    """Its columns are the errors, and any shrinkage. With power 2 they are the errors' squares,
    over their slopes at the centre. Costs are in levels."""

    frame: Frame
    rows: Indices
    model: Quadratic
    level: float
    power: float

    @classmethod
    def of(cls, seen: Observations, state: GuideState, *, refined: bool = True) -> Self:
        """Around the lowest answer, or under noise around that which the fit holds lowest."""
        held = seen.row_of(state.centre) if state.noise > 0 else None
        fit = cls._at(
            Frame(seen, seen.best_since(0) if held is None else held, state.scales), state, refined
        )
        if state.noise > 0 and not fit.model.is_contradicted:
            changes = np.where(
                seen.ids[fit.rows] == HINT, np.inf, fit.cost_changes(fit.model.answers.steps)
            )
            if best := int(changes.argmin()):
                state = replace(state, whitener=fit.model.whitener / state.scales)
                return cls._at(Frame(seen, int(fit.rows[best]), state.scales), state, refined)
        return fit

    @classmethod
    def _at(cls, frame: Frame, state: GuideState, refined: bool) -> Self:
        seen, objective = frame.seen, frame.seen.trials.objective
        values, weights = seen.errors / state.level, objective.sign * np.array(objective.weights)
        weights = weights if weights.any() else np.ones(len(weights))  # with only a gap
        power = state.power if (values[frame.row] > 0).all() else 1
        if power == 2:
            values = values**2 / (2 * values[frame.row])
        if objective.shrinkage and len(curvatures := seen.trials.findings.curvatures):
            weights = np.append(weights, objective.shrinkage)
            values = np.column_stack([values, seen.candidates**2 @ curvatures / state.level])
        steps = frame.steps(seen.points)
        usable = np.flatnonzero(steps.any(axis=1) & (np.abs(values).max(axis=1) < 1e100))
        newest = usable[np.argsort(-seen.ids[usable], kind="stable")]
        newest = newest[: 3 * coefficients(len(state.axes)) + 10]
        nearest_first = np.argsort(np.abs(steps[newest]).max(axis=1), kind="stable")
        rows = np.append(frame.row, newest[nearest_first])
        own = max(state.noise, rounding(seen.errors[rows]))
        precisions = np.where(
            seen.ids[rows] == HINT, seen.history.noise if seen.history else 0, own
        )
        position = frame.centre[state.axes] / state.scales
        answers = Answers(steps[rows], values[rows], weights, power * precisions, position)
        fit, whitener = Quadratic.convex if refined else Quadratic, state.whitener * state.scales
        model = fit(answers, whitener)
        # The evaluator's own arithmetic may be coarser than its digits, and one twin tells little.
        coarsest = max(
            constants.QUADRATIC_WITHIN, (constants.MISFIT if state.noise > 0 else 1) * own
        )
        if model.misfit > 2 and own < coarsest:
            coarser = np.maximum(precisions, min(coarsest, 2 * own * model.misfit))
            model = fit(replace(answers, precisions=power * coarser), whitener)
        return cls(frame, rows, model, state.level, power)

    @cached_property
    def size(self) -> float:
        """The size of the cost at the centre."""
        terms = self.power * self.model.answers.weights * self.model.answers.values[0]
        return max(float(np.abs(terms).sum()), constants.PRECISION)

    @property
    def least_gain(self) -> float:
        """What is too small to be worth a query, or to be told from noise."""
        share = constants.QUADRATIC_WITHIN if self.frame.seen.only_children else constants.PRECISION
        return max(share * self.size, 2 * self.model.least_noise, constants.ROUND_OFF**1.5)

    @property
    def is_informative(self) -> bool:
        """Whether answers that check each other differ enough for a good fit to mean something."""
        answers, redundancies = self.model.answers, self.model.redundancies
        rises = (answers.values - answers.values[0])[
            redundancies > constants.NEAR
        ] @ answers.weights
        least = constants.TELLING_RISE * self.model.least_noise
        return bool(redundancies.sum() > 2 and np.abs(rises).max(initial=0) > least)

    @property
    def is_ambiguous(self) -> bool:
        """Whether any one of several answers could be at fault, until there are more."""
        return self._without_worst is not None

    @property
    def gradient(self) -> Floats:
        return np.asarray(self.model.answers.weights @ self.model.slopes @ self.model.whitener)

    @property
    def root(self) -> Floats:
        return self._root(self.model.answers.weights)

    @property
    def curvatures(self) -> Floats:
        """Of the errors' weighted sum along each axis, in the cost's and coordinates' own units."""
        errors, whitener = self.frame.seen.errors.shape[1], self.model.whitener / self.frame.scales
        hessian = np.tensordot(self.model.answers.weights[:errors], self.model.hessians[:errors], 1)
        curvatures: Floats = self.level * np.abs(((hessian @ whitener) * whitener).sum(axis=0)) / 2
        return curvatures

    def errors(self, steps: Floats) -> Floats:
        count = self.frame.seen.errors.shape[1]
        values = self.model.values(steps)[:, :count]
        if self.power == 2:
            values = np.sqrt(np.maximum(4 * self.model.answers.values[0, :count] * values, 0))
        return self.level * values

    def foreseen(self, batch: Batch) -> Batch:
        return replace(batch, predicted=self.errors(self.frame.steps_of(batch)))

    def directions(self, region: Region, rise: float) -> Floats:
        """Columns along each of which the cost rises by about so much, or a bound is near."""
        basis, walls = region.basis(), np.diag(2 / (region.box.width + (region.box.width == 0)))
        root = np.vstack([self.model.whitener / np.sqrt(rise), walls]) @ basis
        _, lengths, axes = np.linalg.svd(root, full_matrices=False)
        return np.asarray(basis @ axes.T / lengths)

    def cost_changes(self, steps: Floats) -> Floats:
        changes, gap = self.model.mean(steps), self.frame.seen.trials.objective.gap
        if not gap:
            return changes
        if not any(self.frame.seen.trials.objective.weights):
            changes = np.zeros(len(steps))
        return np.asarray(
            changes + gap * (np.abs(self._gaps(steps)) - np.abs(self._gaps(0 * steps[:1])))
        )

    def minimum(self, region: Region, weights: Floats | None = None) -> tuple[Floats, float]:
        """The step to the lowest cost, under other weights of the errors if given, and its gain."""
        own = self.model.answers.weights
        weights = own if weights is None else np.append(weights, own[len(weights) :])
        step = self._lowest(self._tilted(weights, region), region)
        return step, max(0.0, -float(self.cost_changes(step[None])[0]))

    def suspect(self) -> tuple[int, Floats] | None:
        """The one trial without which the others fit, and what they say its errors should be."""
        if (found := self._without_worst) is None or found[1].redundancies.sum() < 1.5:
            return None
        row, rest = found
        trials, id = self.frame.seen.trials, int(self.frame.seen.ids[self.rows[row]])
        is_alone = (self._blames > (1 - constants.SAME_COST) * self._blames.max()).sum() <= 2
        if id == HINT or trials.first_of(id) in trials.repeats or not is_alone:
            return None
        step = self.model.answers.steps[[row]] - (self.model.answers.steps[1] if row == 0 else 0)
        scaled = rest.values(step)[0] / self.model.answers.values[row]
        count = trials.errors.shape[1]
        return id, trials.errors[id] * np.abs(scaled[:count]) ** (1 / self.power)

    @cached_property
    def _blames(self) -> Floats:
        """The squared standardised residuals of leaving one out (Cook and Weisberg, 1982)."""
        return self.model.misses**2 / np.maximum(self.model.redundancies, constants.ROUND_OFF)

    @cached_property
    def _without_worst(self) -> tuple[int, Quadratic] | None:
        model, answers, trials = self.model, self.model.answers, self.frame.seen.trials
        if not 0.9 * (model.misses**2).sum() <= self._blames.max() < np.inf:
            return None
        # Round-off blurs the blame, so the best and the newest answer are tried first.
        ids = self.frame.seen.ids[self.rows].tolist()
        likely = [
            row
            for row in (0, int(np.argmax(ids)))
            if trials.first_of(ids[row]) not in trials.repeats
        ]
        for row in [*likely, int(self._blames.argmax())]:
            steps, values, precisions = (
                np.delete(each, row, 0)
                for each in (answers.steps, answers.values, answers.precisions)
            )
            others = Answers(
                steps - steps[0], values, answers.weights, precisions, answers.position
            )
            if not (rest := Quadratic(others, model.whitener)).is_contradicted:
                return row, rest
        return None

    def _tilted(self, weights: Floats, region: Region) -> Floats:
        """The weights of the smooth sum whose lowest point is also the cost's.

        `gap·|d|` is the greatest of `tilt·gap·d` for a tilt within ±1. At the lowest point the
        tilt is ±1, or else d is 0.
        """
        gap = self.frame.seen.trials.objective.gap
        if not gap:
            return weights
        across: Floats = gap * (np.eye(len(weights))[0] - np.eye(len(weights))[1])

        def difference(tilt: float) -> float:
            return float(self._gaps(self._lowest(weights + tilt * across, region)[None])[0])

        # Searching outward from 0 finds the root at which the tilted sum is still convex.
        side, inner = np.sign(difference(0)), 0.0
        for outer in side * np.geomspace(min(1, np.abs(weights).max() / gap / 4), 1, 6):
            if side * difference(outer) < 0:
                tilt: float = brentq(difference, inner, outer, xtol=constants.JITTER)
                return weights + tilt * across
            inner = outer
        return weights + float(side) * across

    def _lowest(self, weights: Floats, region: Region) -> Floats:
        count, reweighted = self.frame.seen.errors.shape[1], weights.copy()
        # Roots of quadratics are minimised by reweighting the quadratics until the two agree.
        for _ in range(10 if self.power == 2 else 1):
            gradient = reweighted @ self.model.slopes @ self.model.whitener
            step = subproblem.minimiser(gradient, self._root(reweighted), region)
            ratios = self.errors(np.array([step, 0 * step]))
            reweighted[:count] = weights[:count] / np.maximum(ratios[0] / ratios[1], constants.TWIN)
        return step

    def _root(self, weights: Floats) -> Floats:
        curvatures, axes = np.linalg.eigh(np.tensordot(weights, self.model.hessians, 1))
        flattest = constants.PRECISION * (np.abs(curvatures).max() or 1)
        return metric.root(self.model.whitener, axes, np.maximum(np.abs(curvatures), flattest))

    def _gaps(self, steps: Floats) -> Floats:
        errors = self.errors(steps) / self.level
        return errors[:, 0] - errors[:, 1]


def found(seen: Observations, state: GuideState) -> GuideState | None:
    """The quadratic phase's state, if there are answers to spare and all, or all but one, fit."""
    size = len(state.axes)
    if len(seen.ids) <= coefficients(size) + 2 or size > constants.QUADRATIC_SIZES[1]:
        return None
    if not state.level:  # No probes are on record, so the answers' own spread gives the scales.
        spreads = np.abs(seen.points - seen.points[seen.best_since(0)])
        units = np.array([np.median(each[each > 0]) if each.any() else 1.0 for each in spreads.T])
        level = float(np.abs(seen.trials.objective.terms(seen.errors[0])).sum()) or 1
        state = replace(state, units=units, curvatures=units**-2, level=level).descending(-1, 1)
    for power in (1, 2) if not seen.trials.objective.residuals else ():
        exact = replace(state, phase=Phase.QUADRATIC, power=power, active=size, idle=0)
        fit = QuadraticFit.of(seen, exact, refined=False)
        if fit.is_informative and (not fit.model.is_contradicted or fit.suspect()):
            return exact
    return None


def trusted(seen: Observations, state: GuideState) -> QuadraticFit | None:
    """The fit, if it is of every coordinate and no answer contradicts it."""
    exact = state if state.phase == Phase.QUADRATIC else found(seen, state)
    if not exact or not seen.is_whole or len(seen.ids) <= coefficients(len(state.axes)):
        return None
    fit = QuadraticFit.of(seen, exact)
    return None if fit.model.is_contradicted else fit
