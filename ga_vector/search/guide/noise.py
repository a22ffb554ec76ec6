"""Telling noise from roughness, by a twin: a vector that is all but equal to an answered one.

A stepped score gives the twin the same answer, and then the lowest answer is truly the best. Noise
does not, even where it depends on the vector alone.
"""

from dataclasses import replace

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.trials import State, Trials
from ga_vector.search import constants
from ga_vector.search.guide.local_fit import LocalFit
from ga_vector.search.guide.observations import Observations
from ga_vector.search.guide.state import TWIN, GuideState
from ga_vector.search.surrogates.kernels import Kernel
from ga_vector.search.surrogates.rounding import rounding


def twin(seen: Observations, state: GuideState, id: int, units: Floats) -> Batch | None:
    """None if the noise is known or being measured, or the genes cannot move so little."""
    if state.noise >= 0 or TWIN in state.probes.reshape(-1, 3)[:, 0]:
        return None
    trials, encoding = seen.trials, seen.space.encoding
    point = encoding.encode(trials.candidates[[id]]).copy()
    # A zero or a bound may be the very edge of a step.
    is_inside = (encoding.box.low < point) & (point < encoding.box.high)
    is_plain = (is_inside & (point != 0))[0, state.axes]
    moves = constants.TWIN * units * (is_plain | ~is_plain.any())
    is_high = point[0, state.axes] == encoding.box.high[state.axes]
    point[:, state.axes] += np.where(is_high, -moves, moves)
    candidate = encoding.decode(point)
    if not len(trials.fresh(candidate)):
        return None
    probes = np.vstack([state.probes.reshape(-1, 3), (TWIN, len(trials), id)])
    batch = Batch.of("measuring the noise", candidate, Origin.PROBE, id)
    return replace(state, probes=probes).proposing(batch)


def measured(trials: Trials, state: GuideState) -> GuideState:
    """With the noise that a twin has shown, once it is answered."""
    for place, id, base in state.probes.reshape(-1, 3).tolist() if state.noise < 0 else ():
        if place == TWIN and trials.states[id] != State.PENDING:
            one, other = (
                trials.objective.terms(trials.errors[trials.standing_for(each)])
                for each in (id, base)
            )
            apart, size = np.abs(one - other).sum(), np.abs([one, other]).sum(axis=1).max()
            # A slope moves the twin's answer a little, and a penalty or a glitch a great deal.
            least = constants.QUADRATIC_WITHIN * max(size, state.level)
            is_noise = least < apart < constants.ABSURD * max(np.abs(other).sum(), state.level)
            return replace(state, noise=float(apart / size) if is_noise else 0.0)
    return state


def is_suspected(fit: LocalFit, state: GuideState) -> bool:
    """Scores that come rounded are seldom noisy, so they wait for the descent's end."""
    scatter = np.sqrt(fit.model.noise(np.zeros((1, len(state.axes))))[0])
    is_hidden = scatter > np.abs(fit.model.fitted[1:3]).min() / 10
    if state.idle <= 2 + len(state.axes) / 2 or not is_hidden:
        return False
    return rounding(fit.frame.seen.errors[fit.rows]) < constants.QUADRATIC_WITHIN


def modelled(seen: Observations, state: GuideState) -> GuideState:
    """Once noise is found, the radius and the kernels that were fitting it begin again."""
    if state.noise <= 0 or state.amplitudes[Kernel.RELATIVE_NOISE]:
        return state
    amplitudes, size = constants.AMPLITUDES.copy(), seen.costs.min() / state.level
    amplitudes[Kernel.SCALED_RIPPLES] = 0
    amplitudes[[Kernel.NOISE, Kernel.RELATIVE_NOISE]] = (state.noise * size) ** 2, state.noise**2
    return replace(state.descending(state.centre, constants.RESTART_RADIUS), amplitudes=amplitudes)
