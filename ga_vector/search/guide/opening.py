"""The scaling phase: probe each coordinate, test for a parabola, and hand over to a descent."""

from collections import defaultdict
from dataclasses import replace
from math import isnan

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.batch import Batch, Findings, Origin
from ga_vector.core.trials import State, Trials
from ga_vector.search import constants
from ga_vector.search.guide import fitting, noise, parabola
from ga_vector.search.guide.observations import Observations
from ga_vector.search.guide.scaling import Probe, Scaling
from ga_vector.search.guide.state import TWIN, GuideState, Phase
from ga_vector.spaces.vector.box import Box

ACTIVITY = "measuring each gene's scale"


def propose(seen: Observations, state: GuideState) -> Batch | GuideState:
    trials = seen.trials
    state = replace(state, probes=_standing(trials, state))
    is_first = not state.first and not seen.history and trials.lowest is not None
    if is_first and (quadratic := fitting.found(seen, state)):
        return quadratic
    if state.centre < 0 or _cost(trials, state.centre) == np.inf:
        state = replace(state, centre=trials.pending[0] if trials.lowest is None else trials.lowest)
    scaling, made = _scaling(seen, state), _probes(seen, state)
    known = _measured_by_history(seen, state, scaling)
    wanted, units = list[tuple[int, float]](), dict[int, tuple[float, float]]()
    for axis in scaling.order():
        probes = known.get(axis) or [probe for probe, _ in made[axis]]
        if probes and isnan(probes[-1].change):
            continue
        if (step := scaling.next_step(axis, probes)) is None:
            units[axis] = scaling.unit(axis, probes)
        elif len(wanted) < seen.count:
            wanted.append((axis, step if probes else _outward(seen, state, axis) * step))
    sizes = np.full((2, len(state.axes)), np.nan)
    sizes[:, list(units)] = np.transpose(list(units.values())) if units else 0
    findings = seen.findings(sizes[1] / sizes[0] ** 2, scaling.level)
    if wanted:
        return _asked(seen, state, wanted, _base(seen, state), findings=findings)
    if len(units) < len(state.axes):
        return state.proposing(_meanwhile(seen, state, scaling))

    state, test = noise.measured(trials, state), parabola.Verdict(power=1)
    if seen.history and seen.history.fit:
        state = replace(state, noise=max(state.noise, 0))
    elif constants.QUADRATIC_SIZES[0] <= len(state.axes) <= constants.QUADRATIC_SIZES[1]:
        test = parabola.judge(trials, made, len(state.axes), state.noise)
    else:
        test = parabola.Verdict()
    if test.wanted:
        axis, step, base = test.wanted
        return _asked(seen, state, [(len(state.axes) + axis, step)], base, findings=findings)
    if test.needs_noise and (twin := noise.twin(seen, state, state.centre, sizes[0])):
        return replace(twin, findings=findings)
    return _begun(
        seen, replace(state, noise=max(state.noise, test.noise)), scaling, sizes, test.power, made
    )


def _begun(
    seen: Observations,
    state: GuideState,
    scaling: Scaling,
    sizes: Floats,
    power: int,
    made: parabola.Probes,
) -> GuideState:
    """The first state of a descent. A `power` of 0 is a cost that is no quadratic."""
    units, changes = sizes
    level = float(np.sqrt((changes**2).mean())) or scaling.level
    floor = constants.LEAST_CURVATURE * (np.median(changes) or level) if not power else 0
    curvatures = np.maximum(changes / level, floor / level + constants.PRECISION) / units**2
    state = replace(state, units=units, level=level, curvatures=curvatures)
    state = state.descending(_base(seen, state), constants.FIRST_RADIUS)
    if not power:
        return state
    for axis in range(len(units)):
        longest = max(
            (each for each, _ in made[axis] if np.isfinite(each.change)),
            key=lambda each: abs(each.step),
            default=None,
        )
        if longest and longest.step and abs(longest.step) > units[axis]:
            rise = abs(longest.change) / scaling.level
            curvatures[axis] = max(
                curvatures[axis] * 1e-2, rise**power * scaling.level / level / longest.step**2
            )
    scales = curvatures**-0.5
    # Coordinates that can do little, or that the start leaves unused, may be worth leaving alone.
    natural = scales * np.sqrt(scaling.level / level)
    is_used = np.abs(scaling.start) > constants.UNUSED * natural
    is_needed = (natural < scaling.box.width / 2) & (is_used | ~is_used.any())
    strongest_first = np.argsort(scales / scaling.box.width, kind="stable")
    active = 1 + int(np.flatnonzero(is_needed[strongest_first]).max(initial=0))
    state = replace(state, phase=Phase.QUADRATIC, power=power, active=active)
    return replace(state, scales=scales, whitener=np.diag(1 / scales))


def _scaling(seen: Observations, state: GuideState) -> Scaling:
    trials, encoding = seen.trials, seen.space.encoding
    box = Box(encoding.box.low[state.axes], encoding.box.high[state.axes])
    start = seen.encode(trials.candidates[[state.centre]])[0]
    is_bold = np.sqrt(np.mean((start / box.width) ** 2)) > constants.TELLING_BOUNDS
    ends = trials.errors[[trials.standing_for(id) for id in (state.centre, _base(seen, state))]]
    first, now = np.nan_to_num(np.abs(trials.objective.terms(ends)).sum(axis=1))
    costs = np.abs(trials.costs[state.first :])
    level = max(now, min(first, constants.WILD * now)) or first
    level = float(level or costs[costs < np.inf].max(initial=0) or 1)
    return Scaling(start, box, encoding.grains[state.axes], level, is_bold and not state.descents)


def _standing(trials: Trials, state: GuideState) -> Indices:
    """The probes, less those made from a wrong answer, and with right answers for wrong ones."""
    probes = state.probes.reshape(-1, 3)
    probes = probes[trials.states[probes[:, 2]] != State.WRONG]
    probes[:, 1] = [trials.standing_for(id) for id in probes[:, 1].tolist()]
    return np.asarray(probes)


def _probes(seen: Observations, state: GuideState) -> parabola.Probes:
    """With their trials, by their places. One from a vector that then failed tells nothing."""
    trials, made = seen.trials, defaultdict(list)
    for place, id, base in state.probes.reshape(-1, 3).tolist():
        before, after = _cost(trials, base), _cost(trials, id)
        if place != TWIN and before != np.inf and trials.states[id] != State.WITHDRAWN:
            ends = seen.encode(trials.candidates[[base, id]])[:, place % len(state.axes)]
            made[place].append((Probe(float(ends[1] - ends[0]), after - before), (base, id)))
    return made


def _measured_by_history(
    seen: Observations, state: GuideState, scaling: Scaling
) -> dict[int, list[Probe]]:
    if not (seen.history and seen.history.fit):
        return {}
    objective, useful = seen.trials.objective, constants.USEFUL * scaling.level
    curvatures = seen.history.fit.curvatures(objective.sign * np.array(objective.weights))[
        state.axes
    ]
    steps = np.minimum(np.sqrt(useful / curvatures), scaling.box.width)
    return {axis: [Probe(steps[axis], useful)] for axis in np.flatnonzero(curvatures > 0).tolist()}


def _asked(
    seen: Observations,
    state: GuideState,
    wanted: list[tuple[int, float]],
    base: int,
    findings: Findings,
) -> Batch | GuideState:
    """Probes from one trial. One that the run has already made is only noted."""
    trials, encoding = seen.trials, seen.space.encoding
    points = np.repeat(encoding.encode(trials.candidates[[base]]), len(wanted), axis=0)
    for point, (place, step) in zip(points, wanted, strict=True):
        axis = state.axes[place % len(state.axes)]
        step = np.copysign(max(abs(step), encoding.grains[axis]), step)
        is_blocked = not encoding.box.low[axis] <= point[axis] + step <= encoding.box.high[axis]
        point[axis] += (
            -0.8 * step if is_blocked and not encoding.grains[axis] else step * (1 - 2 * is_blocked)
        )
    candidates = encoding.decode(points)
    fresh = candidates[trials.fresh(candidates)]
    new = {key.tobytes(): id for id, key in enumerate(encoding.keys(fresh), len(trials))}
    pairs = zip(encoding.keys(candidates), candidates, strict=True)
    ids = [new.get(key.tobytes()) or trials.id_of(each) or 0 for key, each in pairs]
    rows = [(place, id, base) for (place, _), id in zip(wanted, ids, strict=True)]
    state = replace(state, probes=np.vstack([state.probes.reshape(-1, 3), rows]))
    if not len(fresh):
        return state
    return state.proposing(Batch.of(ACTIVITY, fresh, Origin.PROBE, base), findings)


def _meanwhile(seen: Observations, state: GuideState, scaling: Scaling) -> Batch:
    """Mutants of the best, for workers that would otherwise wait for the last probes."""
    base, scales = _base(seen, state), np.zeros(len(seen.space.encoding.grains))
    scales[state.axes] = [scaling.next_step(axis, []) for axis in range(len(state.axes))]
    copies = np.repeat(seen.trials.candidates[[base]], constants.LITTER + seen.count, axis=0)
    mutants = seen.space.scaled(3 * scales).mutate(seen.rng, copies)
    mutants = mutants[seen.trials.fresh(mutants)]
    lengths = np.linalg.norm(
        (seen.encode(mutants) - seen.encode(copies[:1])) / scales[state.axes], axis=1
    )
    return Batch.of(
        ACTIVITY, mutants[np.argsort(np.abs(lengths - 1))[: seen.count]], Origin.SEED, base
    )


def _outward(seen: Observations, state: GuideState, axis: int) -> int:
    """Toward the farther bound."""
    box, place = seen.space.encoding.box, state.axes[axis]
    value = seen.encode(seen.trials.candidates[[_base(seen, state)]])[0, axis]
    return 1 if box.high[place] - value >= value - box.low[place] else -1


def _base(seen: Observations, state: GuideState) -> int:
    """The best of this descent so far."""
    trials = seen.trials
    ranked = trials.ranked(np.arange(state.first, len(trials)))
    is_lower = len(ranked) and not trials.costs[ranked[0]] >= _cost(trials, state.centre)
    return int(ranked[0]) if is_lower else trials.standing_for(state.centre)


def _cost(trials: Trials, id: int) -> float:
    """Of this trial's candidate: NaN while it is pending, and infinite if it has no answer."""
    if trials.states[id] == State.PENDING:
        return np.nan
    return float(trials.costs[trials.standing_for(id)])
