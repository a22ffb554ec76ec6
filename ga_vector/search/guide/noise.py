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
from ga_vector.search.guide.observations import Observations
from ga_vector.search.guide.state import TWIN, GuideState


def twin(seen: Observations, state: GuideState, id: int, units: Floats) -> Batch | None:
    """None if the noise is known or being measured, or the genes cannot move so little."""
    if state.noise >= 0 or TWIN in state.probes.reshape(-1, 3)[:, 0]:
        return None
    trials, encoding = seen.trials, seen.space.encoding
    point = encoding.encode(trials.candidates[[id]]).copy()
    # A zero or a bound may be the very edge of a step.
    is_plain = ((point != 0) & (encoding.box.low < point) & (point < encoding.box.high))[
        0, state.axes
    ]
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
            usual = max(size, state.level)
            is_noise = (
                constants.QUADRATIC_WITHIN * usual
                < apart
                < constants.ABSURD * max(np.abs(other).sum(), state.level)
            )
            return replace(state, noise=float(apart / size) if is_noise else 0.0)
    return state
