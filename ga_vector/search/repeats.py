"""What the replies for one candidate say about each other, and about the evaluator's noise."""

from itertools import combinations

import numpy as np

from ga_vector.core.agreement import EXACT, SCATTER_MARGIN
from ga_vector.core.arrays import Floats
from ga_vector.core.trials import Trials

# Only a model that is exact predicts an answer this closely.
FORETOLD = 1e-6
# Of three normal draws, a given one is this much farther from the others than they are from each
# other once in fifty.
ODD_MARGIN = 30


def replies(trials: Trials, id: int) -> list[int]:
    """The answered trials of this one's candidate that are not set aside, oldest first."""
    group = trials.repeats.get(trials.first_of(id), [id])
    return [each for each in group if trials.answered(each)]


def is_borne_out(trials: Trials, id: int) -> bool:
    """Whether the newest reply for this candidate was foretold, or agrees with an earlier one."""
    *earlier, newest = replies(trials, id) or [id]
    return _is_foretold(trials, newest) or any(agree(trials, newest, each) for each in earlier)


def contradicted(trials: Trials, id: int) -> list[int]:
    """The answers that are far from the newest reply, where that has a second voice with it."""
    *earlier, newest = replies(trials, id) or [id]
    distances = {each: _apart(trials, newest, each) for each in earlier}
    nearest = 0 if _is_foretold(trials, newest) else min(distances.values(), default=0)
    far = (each for each in earlier if distances[each] > ODD_MARGIN * nearest)
    return [each for each in far if not agree(trials, newest, each)]


def agree(trials: Trials, one: int, other: int) -> bool:
    """Whether two replies are the same but for the noise seen so far, be it relative or not."""
    size, (absolute, relative) = min(_size(trials, one), _size(trials, other)), scatter(trials)
    noise = SCATTER_MARGIN * max(absolute, relative * size)
    return _apart(trials, one, other) <= max(EXACT * size, noise)


def scatter(trials: Trials) -> tuple[float, float]:
    """The most that three unlike answers in a row have differed: plainly, and as a share."""
    absolute = relative = 0.0
    for first in trials.repeats:
        group = replies(trials, first)
        for three in zip(group, group[1:], group[2:], strict=False):
            least, _, most = sorted(_apart(trials, *pair) for pair in combinations(three, 2))
            if most < ODD_MARGIN * least:
                size = max(_size(trials, each) for each in three)
                absolute, relative = max(absolute, most), max(relative, most / size)
                break
    return absolute, relative


def _is_foretold(trials: Trials, id: int) -> bool:
    trial = trials[id]
    if trial.predicted is None:
        return False
    return _distance(trials, trial.errors, trial.predicted) <= FORETOLD * _size(trials, id)


def _apart(trials: Trials, one: int, other: int) -> float:
    return _distance(trials, trials.errors[one], trials.errors[other])


def _size(trials: Trials, id: int) -> float:
    return _distance(trials, trials.errors[id], np.zeros(1))


def _distance(trials: Trials, one: Floats, other: Floats) -> float:
    """An error that the objective ignores, such as a time taken, may differ as it likes."""
    weights = np.abs(trials.objective.weights) + trials.objective.gap
    with np.errstate(over="ignore", invalid="ignore"):
        distance = float((weights * np.abs(one - other)).max())
    return np.inf if np.isnan(distance) else distance
