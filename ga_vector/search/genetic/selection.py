"""Choosing parents. Each operator gets the population's costs, best first, and returns places."""

from typing import Annotated, Literal

import numpy as np
from numpy.random import Generator
from pydantic import Field

from ga_vector.core.arrays import Floats, Indices
from ga_vector.section import Count, Number, Section


class Rank(Section):
    """Linear ranking within a pool of the best."""

    kind: Literal["rank"] = "rank"
    pool: Count | None = None
    """How many of the best may be parents. Default: all."""
    pressure: Annotated[Number, Field(ge=1, le=2)] = 1.8
    """How much likelier than average the best is. 1 draws uniformly from the pool."""

    def select(self, rng: Generator, costs: Floats, count: int) -> Indices:
        weights = np.linspace(self.pressure, 2 - self.pressure, len(costs[: self.pool]))
        return _draw(rng, weights, count)


class Roulette(Section):
    """Chances in proportion to how far a member is ahead of the worst."""

    kind: Literal["roulette"] = "roulette"
    cut: Annotated[Number, Field(ge=0, lt=1)] = 1 / 3
    """The share of the population, worst first, that has no chance."""

    def select(self, rng: Generator, costs: Floats, count: int) -> Indices:
        kept = max(1, len(costs) - round(self.cut * len(costs)))
        lead = costs[-1] / 2 - costs[:kept] / 2  # halved, so that huge costs cannot overflow
        return _draw(rng, lead / lead[0] if lead[0] > 0 else np.ones(kept), count)


class Tournament(Section):
    """The best of a few members drawn at random."""

    kind: Literal["tournament"] = "tournament"
    size: Annotated[Count, Field(le=1000)] = 2
    """Members in one tournament."""

    def select(self, rng: Generator, costs: Floats, count: int) -> Indices:
        winners: Indices = rng.integers(len(costs), size=(count, self.size)).min(axis=1)
        return winners


def _draw(rng: Generator, weights: Floats, count: int) -> Indices:
    return rng.choice(len(weights), count, p=weights / weights.sum())


Selection = Annotated[Rank | Roulette | Tournament, Field(discriminator="kind")]
