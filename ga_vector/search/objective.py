"""How named errors become one number."""

from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats, Genes


@dataclass(frozen=True)
class Objective:
    """Users see fitness. The search minimises cost: the fitness, negated if it is maximised."""

    names: tuple[str, ...]
    weights: tuple[float, ...]
    maximise: bool = False
    gap: float = 0.0
    """The penalty on the distance between the first two errors."""
    shrinkage: float = 0.0
    """The penalty on Σ stiffness·gene², where a gene's stiffness is the cost's curvature in it."""

    @property
    def sign(self) -> float:
        """Fitness is `sign · cost`."""
        return -1.0 if self.maximise else 1.0

    def costs(self, errors: Floats, candidates: Genes, stiffness: Floats | None = None) -> Floats:
        """The cost of each row of `(count, errors)`; infinite where there is no answer."""
        with np.errstate(over="ignore", invalid="ignore"):
            # Summed row by row, so that a cost does not depend on the size of its batch.
            costs: Floats = self.sign * (errors * self.weights).sum(axis=1)
            if self.gap:
                costs += self.gap * np.abs(errors[:, 0] - errors[:, 1])
            if self.shrinkage and stiffness is not None:
                costs += self.shrinkage * (candidates**2 * stiffness).sum(axis=1)
        return np.where(np.isfinite(costs), costs, np.inf)
