"""How named errors become one number."""

from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.wording import MOST_NAMED


def numbered(count: int) -> tuple[str, ...]:
    """The names of errors that were given none."""
    names = tuple(f"error{number}" for number in range(1, count + 1))
    return {1: ("value",), 2: ("train", "validation")}.get(count, names)


@dataclass(frozen=True)
class Objective:
    """Users see fitness. The search minimises cost: the fitness, negated if it is maximised."""

    names: tuple[str, ...]
    """None yet, until a function's first answer names them."""
    weights: tuple[float, ...]
    maximise: bool = False
    gap: float = 0.0
    """The penalty on the distance between the first two errors."""
    shrinkage: float = 0.0
    """The penalty on Σ curvature·gene², by the cost's measured curvature in each gene."""
    residuals: bool = False
    """Whether the errors are squared before they are weighted."""

    @property
    def sign(self) -> float:
        """Fitness is `sign · cost`."""
        return -1.0 if self.maximise else 1.0

    def terms(self, errors: Floats) -> Floats:
        """Each error's part of the fitness, before any penalty."""
        return np.asarray((errors**2 if self.residuals else errors) * np.array(self.weights))

    def costs(self, errors: Floats, candidates: Genes, curvatures: Floats | None = None) -> Floats:
        """The cost of each row of `(count, errors)`; infinite where there is no answer."""
        with np.errstate(over="ignore", invalid="ignore"):
            # Summed row by row, so that a cost does not depend on the size of its batch.
            costs: Floats = self.sign * self.terms(errors).sum(axis=1)
            if self.gap:
                costs += self.gap * np.abs(errors[:, 0] - errors[:, 1])
            if self.shrinkage and curvatures is not None and len(curvatures):
                costs += self.shrinkage * (candidates**2 * curvatures).sum(axis=1)
        return np.where(np.isfinite(costs), costs, np.inf)

    def __str__(self) -> str:
        """Such as "minimise train + 2·validation"."""
        goal, count = "maximise" if self.maximise else "minimise", len(self.names)
        if not count:
            return f"{goal} what the function returns"
        if np.count_nonzero(self.weights) > MOST_NAMED:
            kind = "sum" if set(self.weights) == {1} else "weighted sum"
            terms_of = (
                f"the squares of {count:,} residuals" if self.residuals else f"{count:,} errors"
            )
            return f"{goal} the {kind} of {terms_of}" + ", with shrinkage" * bool(self.shrinkage)
        names = [name + "²" * self.residuals for name in self.names]
        terms = list(zip(self.weights, names, strict=True))
        terms.append((self.sign * self.gap, f"|{' − '.join(self.names)}|"))
        terms.append((self.sign * self.shrinkage, "shrinkage"))
        parts = [
            f"{'−' if weight < 0 else '+'} {f'{abs(weight):g}·' * (abs(weight) != 1)}{name}"
            for weight, name in terms
            if weight
        ]
        return f"{goal} {' '.join(parts).removeprefix('+ ')}"
