"""Which of some candidates to pay for: for gain, or for information.

Pending trials, and those chosen earlier for the same batch, count as answered with what the model
expects of them (the kriging believer of Ginsbourger et al., 2010).
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from ga_vector.core.arrays import Floats, Indices
from ga_vector.search import constants
from ga_vector.search.surrogates.base import Surrogate

Criterion = Callable[[Floats, Floats], Floats]
"""From the means and standard deviations of some steps' costs, their worth."""


def optimistic_gain(means: Floats, spreads: Floats) -> Floats:
    """The lower confidence bound, negated."""
    return constants.OPTIMISM * spreads - means


def expected_improvement(means: Floats, spreads: Floats) -> Floats:
    """Below zero (Jones, Schonlau and Welch, 1998)."""
    ratios = -means / spreads
    worth: Floats = spreads * (
        ratios * ndtr(ratios) + np.exp(-(ratios**2) / 2) / np.sqrt(2 * np.pi)
    )
    return worth


def for_gain(
    model: Surrogate,
    steps: Floats,
    pending: Floats,
    count: int,
    criterion: Criterion,
    bonus: Floats,
) -> Indices:
    """The rows to ask, best first. A row's worth is multiplied by its bonus."""
    posterior, means = _Conditioned(model, steps, pending), model.mean(steps)

    def worths() -> Floats:
        worths = np.nan_to_num(criterion(means, np.sqrt(posterior.variances)), nan=-np.inf)
        return np.asarray(worths * np.where(worths > 0, bonus, 1))

    return _greedy(posterior, steps, count, worths)


def for_information(
    model: Surrogate, steps: Floats, pending: Floats, count: int, targets: Floats, bonus: Floats
) -> Indices:
    """The rows whose answers would tell most about the cost at some targets (I-optimal design)."""
    everything = np.vstack([steps, targets, np.zeros(steps.shape[1])])
    posterior = _Conditioned(model, everything, pending)
    rows, noise = slice(len(steps)), model.noise(steps)
    prior = model.covariance(steps, everything[rows.stop :])

    def worths() -> Floats:
        shared = prior - posterior.lessons[rows] @ posterior.lessons[rows.stop :].T
        told = ((shared[:, :-1] - shared[:, -1:]) ** 2).sum(axis=1)
        return np.asarray(np.nan_to_num(bonus * told / (posterior.variances[rows] + noise)))

    return _greedy(posterior, steps, count, worths)


def farthest(steps: Floats, known: Floats, count: int) -> Indices:
    """The rows that are farthest from the known ones and from each other (a maximin design)."""
    chosen: list[int] = []
    for _ in range(min(count, len(steps))):
        chosen.append(int(cdist(steps, np.vstack([known, steps[chosen]])).min(axis=1).argmax()))
    return np.array(chosen, np.intp)


class _Conditioned:
    """The variances at some steps, as further steps are taken for answered."""

    def __init__(self, model: Surrogate, steps: Floats, pending: Floats) -> None:
        self._model, self._steps = model, np.vstack([steps, pending])
        self._variances, self._rows = model.variance(self._steps), len(steps)
        self._lessons = np.empty((len(self._steps), 0))
        for step in pending:
            self.believe(step)

    @property
    def lessons(self) -> Floats:
        """Times its transpose, the covariance that those answers remove."""
        return self._lessons[: self._rows]

    @property
    def variances(self) -> Floats:
        left = self._variances - (self._lessons**2).sum(axis=1)
        return np.asarray(np.maximum(left, constants.JITTER * self._variances)[: self._rows])

    def believe(self, step: Floats) -> None:
        row = np.abs(self._steps - step).max(axis=1).argmin()
        shared = (
            self._model.covariance(self._steps, step[None])[:, 0]
            - self._lessons @ self._lessons[row]
        )
        variance = (
            max(shared[row], constants.JITTER * self._variances[row])
            + self._model.noise(step[None])[0]
        )
        self._lessons = np.column_stack([self._lessons, shared / np.sqrt(variance)])


def _greedy(
    posterior: _Conditioned, steps: Floats, count: int, worths: Callable[[], Floats]
) -> Indices:
    """One row at a time, each worth the most once the earlier ones count as answered."""
    chosen: list[int] = []
    for _ in range(min(count, len(steps))):
        if chosen:
            posterior.believe(steps[chosen[-1]])
        left = np.setdiff1d(np.arange(len(steps)), chosen)
        chosen.append(int(left[worths()[left].argmax()]))
    return np.array(chosen, np.intp)
