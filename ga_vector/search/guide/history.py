"""What a user's old log can be trusted to say.

Real logs hold rounded rows, and rows paired with another vector's errors. A robust quadratic fit
finds them, and shows which genes the log moved far enough to measure.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lstsq, qr

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.core.batch import Hints
from ga_vector.core.objective import Objective
from ga_vector.search.guide.axis import Parabola
from ga_vector.search.guide.noise import rounding
from ga_vector.search.guide.sample import Rows, coefficients

MOST_ROWS = 2000
"""A longer log is judged by an even spread of its rows, and by its best."""
MOST_GENES = 30
LARGEST_ERROR = 1e150
ABSOLUTE_ROUNDS, RELATIVE_ROUNDS = 20, 15
RANK_TOLERANCE = 1e-13
OUTLYING = 6.0
"""Standard deviations from the fit at which a row disagrees."""
SIGNIFICANT = 30.0
TIGHT = 0.003
"""A log whose relative misfit is below this comes from one quadratic."""
UNCHECKED_NOISE = 1e-4
CONFIRMED_WITHIN = 0.05


@dataclass(frozen=True)
class History(Rows):
    """The rows worth modelling, best first."""

    disagreeing: int
    fit: "Quadratics | None"
    """Where one quadratic of each error explains the log."""

    @classmethod
    def of(cls, hints: Hints, objective: Objective) -> "History":
        order = np.argsort(objective.costs(hints.errors, hints.candidates), kind="stable")
        vectors, errors = hints.candidates[order], hints.errors[order]
        genes = vectors.shape[1]
        enough = coefficients(genes)
        too_wild = np.abs(errors).max() > LARGEST_ERROR
        if genes > MOST_GENES or len(vectors) < 1.25 * enough or too_wild:
            noise = max(UNCHECKED_NOISE, rounding(errors[:8]))
            return cls(vectors[:MOST_ROWS], errors[:MOST_ROWS], noise, 0, None)
        spread = np.linspace(0, len(vectors) - 1, min(len(vectors), MOST_ROWS)).astype(np.intp)
        fit = Quadratics(vectors[spread], errors[spread])
        agreeing = fit.agrees(vectors, errors)
        if not agreeing.any():
            return cls(vectors[:1], errors[:1], 1.0, len(vectors), None)
        rows = np.flatnonzero(agreeing)[: enough // 2]
        if fit.noise < TIGHT:
            sound = spread[agreeing[spread]]
            rows = np.union1d(rows, sound[fit.most_telling(vectors[sound], errors[sound])])
            return cls(vectors[rows], errors[rows], fit.noise, int((~agreeing).sum()), fit)
        rows = np.flatnonzero(agreeing)[:MOST_ROWS]
        return cls(vectors[rows], errors[rows], fit.noise, int((~agreeing).sum()), None)

    def confirmed_by(self, answer: Floats) -> bool:
        """Whether the server's answer for the best row bears the log out."""
        allowed = max(OUTLYING * self.noise, 1e-6) if self.fit else CONFIRMED_WITHIN
        return bool(np.abs(answer - self.errors[0]).max() <= allowed * np.abs(answer).sum())


class Quadratics:
    """A quadratic of each error, fitted to relative error by reweighted least squares."""

    def __init__(self, vectors: Floats, errors: Floats) -> None:
        self._middle = np.median(vectors, axis=0)
        spreads = np.quantile(np.abs(vectors - self._middle), 0.9, axis=0)
        self._spreads = np.where(spreads > 0, spreads, np.abs(vectors - self._middle).max(axis=0))
        self._spreads[self._spreads == 0] = 1
        self._pairs = np.triu_indices(vectors.shape[1] + 1)
        self._least_size = np.quantile(np.abs(errors).sum(axis=1), 0.05) or 1.0
        features, sizes = self._features(vectors), self._sizes(errors)

        # Least absolute deviations first: it has no false minima, and a row's say in it does not
        # depend on errors that may be wrong.
        lengths = np.linalg.norm(features, axis=1)
        trust = 1 / lengths
        for _ in range(ABSOLUTE_ROUNDS):
            misses = self._fit(features, errors, trust) / lengths
            trust = 1 / (lengths * np.sqrt(misses + 0.1 * np.median(misses) + 1e-300))
            trust /= trust.max()
        # Then Cauchy's weights on relative error, which leave wrong rows no say at all.
        for _ in range(RELATIVE_ROUNDS):
            misses = self._fit(features, errors, trust) / sizes
            # A fit can pass through as many rows as it has coefficients, and these prove nothing.
            typical = np.median(np.sort(misses)[features.shape[1] // 2 :])
            self.noise = max(1.5 * float(typical), 1e-14)
            trust = 1 / (sizes * (1 + (misses / (3 * self.noise)) ** 2))
        solver = np.linalg.pinv(features * trust[:, None], rcond=RANK_TOLERANCE)
        self._doubts = self.noise * np.linalg.norm(solver, axis=1)

    def agrees(self, vectors: Floats, errors: Floats) -> Mask:
        agreeing = np.empty(len(vectors), bool)
        for first in range(0, len(vectors), MOST_ROWS):
            rows = slice(first, first + MOST_ROWS)
            misses = np.abs(self._features(vectors[rows]) @ self._coefficients - errors[rows])
            allowed = max(OUTLYING * self.noise, 1e-9) * self._sizes(errors[rows])
            agreeing[rows] = misses.max(axis=1) < allowed
        return agreeing

    def most_telling(self, vectors: Floats, errors: Floats) -> Indices:
        """As few rows as can fix the quadratic, chosen to fix it best."""
        features = self._features(vectors) / self._sizes(errors)[:, None]
        pivots: Indices = qr(features.T, mode="r", pivoting=True)[1][: features.shape[1]]
        return pivots

    def parabolas(self, vector: Floats, weights: Floats) -> dict[int, Parabola]:
        """Through `vector`, for each gene whose curvature stands well clear of the noise."""
        coefficients = self._coefficients @ weights
        doubts = self._doubts * np.abs(weights).sum()
        halves = np.zeros((len(vector) + 1, len(vector) + 1))
        halves[self._pairs] = coefficients
        slopes = ((halves + halves.T) @ self._points(vector[None])[0])[:-1] / self._spreads
        squares = np.flatnonzero(np.equal(*self._pairs))[:-1]
        curvatures = coefficients[squares] / self._spreads**2
        measured = (coefficients[squares] > SIGNIFICANT * doubts[squares]) & (doubts[squares] > 0)
        return {
            int(gene): Parabola(slopes[gene], curvatures[gene]) for gene in np.flatnonzero(measured)
        }

    def _fit(self, features: Floats, errors: Floats, trust: Floats) -> Floats:
        """Fit by weighted least squares, and return each row's miss."""
        weighted = features * trust[:, None], errors * trust[:, None]
        self._coefficients = lstsq(*weighted, RANK_TOLERANCE, lapack_driver="gelsy")[0]
        misses: Floats = np.abs(features @ self._coefficients - errors).max(axis=1)
        return misses

    def _points(self, vectors: Floats) -> Floats:
        return np.column_stack([(vectors - self._middle) / self._spreads, np.ones(len(vectors))])

    def _features(self, vectors: Floats) -> Floats:
        points = self._points(vectors)
        return points[:, self._pairs[0]] * points[:, self._pairs[1]]

    def _sizes(self, errors: Floats) -> Floats:
        sizes: Floats = np.maximum(np.abs(errors).sum(axis=1), self._least_size)
        return sizes
