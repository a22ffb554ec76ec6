"""How the model has fared lately beside the plain GA, which decides how much it is used."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from ga_vector.core.facts import Memory
from ga_vector.search.breeding import Nursery

# The weight of the newest generation in each running mean.
RECENCY = 0.15
# Neither side is ever dropped, since only use can show that it has become the better.
SHARES = (0.2, 0.9)
# A rate of survival that is too small to tell the two sides apart.
RARE = 0.02
ACCURATE_MISS = 0.1


@dataclass(frozen=True)
class Record:
    model_survival: float = 0.5
    """The share of the model's candidates that won a place in the population."""
    plain_survival: float = 0.25
    miss: float = 1.0
    """The model's error in predicting a brood, over its costs' excess on the best; at most 1."""

    @classmethod
    def of(cls, memory: Memory) -> "Record":
        return cls(*memory.get("record", ()))

    def memory(self) -> Memory:
        return {"record": np.array(astuple(self))}

    @property
    def model_share(self) -> float:
        """The chance that the model gets a generation."""
        return float(np.clip((self.model_survival + RARE) / (self.plain_survival + RARE), *SHARES))

    @property
    def accurate(self) -> bool:
        return self.miss < ACCURATE_MISS

    def after(self, nursery: Nursery) -> "Record":
        """With the newest generation's answers taken into account."""
        archive = nursery.archive
        numbers, expected = archive.newest_numbers, archive.memory.get("expected")
        if expected is None:
            return self
        survival = float(np.isin(numbers, nursery.population).mean())
        if len(expected) != len(numbers):
            return replace(self, plain_survival=_blend(self.plain_survival, survival))
        costs, least = archive.costs[numbers], archive.costs[nursery.population[0]]
        with np.errstate(all="ignore"):  # an unanswered candidate counts as a complete miss
            miss = np.fmin(np.abs(costs - expected).sum() / (costs - least).sum(), 1)
        return Record(
            _blend(self.model_survival, survival), self.plain_survival, _blend(self.miss, miss)
        )


def _blend(mean: float, newest: float) -> float:
    return mean + RECENCY * (newest - mean)
