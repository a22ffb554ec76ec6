"""Choosing the next population. Each operator gets trial ids, best first.

An operator lists them in order of their claim to a place; the search keeps as many as fit.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ga_vector.core.arrays import Floats, Indices
from ga_vector.section import Count, Section


class Elitist(Section):
    """The best parents survive beside the best children."""

    kind: Literal["elitist"] = "elitist"
    parents: Count | None = None
    """Places kept for parents; children take the rest. Default: all compete for every place."""

    def order(self, parents: Indices, children: Indices, costs: Floats) -> Indices:
        if self.parents is not None:
            return np.concatenate([parents[: self.parents], children, parents[self.parents :]])
        everyone: Indices = np.concatenate([parents, children])
        return everyone[np.argsort(costs[everyone], kind="stable")]


class Generational(Section):
    """Children replace their parents. The best ever seen is still the run's result."""

    kind: Literal["generational"] = "generational"

    def order(self, parents: Indices, children: Indices, costs: Floats) -> Indices:
        return np.concatenate([children, parents])


Survival = Annotated[Elitist | Generational, Field(discriminator="kind")]
