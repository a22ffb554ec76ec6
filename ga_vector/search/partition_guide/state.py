"""The last fit, and how the model has fared beside the plain GA, which decides its share."""

from dataclasses import dataclass, replace

import numpy as np

from ga_vector.core.arrays import Floats, Stored, empty
from ga_vector.search.genetic.breeding import Breeder

# The weight of the newest generation in each running mean.
RECENCY = 0.15
# Neither side is ever dropped, since only use can show that it has become the better.
SHARES = (0.2, 0.9)
# A rate of survival that is too small to tell the two sides apart.
RARE = 0.02
ACCURATE_MISS = 0.1


@dataclass(frozen=True)
class PartitionState(Stored):
    pairs: Floats = empty()
    """The weights of the last fit, which shape the next one's prior."""
    ridge: float = 0.1
    expected: Floats = empty()
    """The costs that the model predicted for the newest generation; none if the GA bred it."""
    is_judged: bool = False
    """Whether the newest generation counts for either side. The first does not."""
    model_survival: float = 0.5
    """The share of the model's candidates that won a place in the population."""
    plain_survival: float = 0.25
    miss: float = 1.0
    """The model's error in predicting a batch, over its costs' excess on the best; at most 1."""

    @property
    def model_share(self) -> float:
        """The chance that the model gets a generation."""
        return float(np.clip((self.model_survival + RARE) / (self.plain_survival + RARE), *SHARES))

    @property
    def accurate(self) -> bool:
        return self.miss < ACCURATE_MISS

    def after(self, breeder: Breeder) -> "PartitionState":
        """With the newest generation's answers taken into account."""
        trials, state = breeder.trials, replace(self, is_judged=True, expected=np.empty(0))
        first = trials.firsts[trials.generations[-1]]
        ids = np.arange(first, first + len(trials.previous or ()))
        if not self.is_judged or not (settled := trials.states[ids] > 0).any():
            return state
        survival = float(np.isin(ids[settled], breeder.population).mean())
        if len(self.expected) != len(ids):
            return replace(state, plain_survival=_blend(self.plain_survival, survival))
        costs, least = trials.costs[ids[settled]], trials.costs[breeder.population[0]]
        with np.errstate(all="ignore"):  # an unanswered candidate counts as a complete miss
            miss = np.fmin(np.abs(costs - self.expected[settled]).sum() / (costs - least).sum(), 1)
        survival = _blend(self.model_survival, survival)
        return replace(state, model_survival=survival, miss=_blend(self.miss, miss))


def _blend(mean: float, newest: float) -> float:
    return mean + RECENCY * (newest - mean)
