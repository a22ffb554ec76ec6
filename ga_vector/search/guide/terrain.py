"""A Gaussian process of the answers near the centre: a quadratic, and smooth bends beyond it.

Every kernel is anchored at the centre and has no length scale, so one fit can use answers at all
distances, and counts each for less the farther it is.
"""

import numpy as np
from scipy.linalg import lapack

from ga_vector.core.arrays import Floats
from ga_vector.search.guide.posterior import Part, Prediction, retuned, slope_spread
from ga_vector.search.guide.sample import Sample

JITTER = 1e-14


class Terrain:
    def __init__(
        self,
        points: Floats,
        residuals: Floats,
        sample: Sample,
        amplitudes: Floats,
        unmixer: Floats | None,
    ) -> None:
        """Without an `unmixer` there are no bends: the fit is one quadratic."""
        self._points, self._unmixer, self._sample = points, unmixer, sample
        self._residuals = residuals
        self._kernels = self._kernels_at(points)
        if unmixer is not None:
            self._kernels[Part.ROUGHNESS] = np.diag((points**2).sum(axis=1) ** 2)
        self._noise_parts = np.where(sample.hinted, Part.HINT_NOISE, Part.NOISE)
        self._solve(amplitudes)
        if unmixer is not None:
            self._solve(self.amplitudes())

        prior = self._amplitudes[Part.CURVATURE] * self._sample.curvature_variance
        moments = np.array([(points.T * column) @ points for column in self._duals.T])
        self.curvatures = 2 * prior * moments
        if unmixer is not None:
            gram = unmixer.T @ unmixer
            self.curvatures += 2 * self._amplitudes[Part.GENE_CURVATURE] * gram @ moments @ gram

    def predict(self, points: Floats) -> Prediction:
        offset = self._amplitudes[Part.NOISE] * self._sample.centre_variance
        cross = self._mixed(self._kernels_at(points)) + offset
        prior = self._mixed(self._prior_variances(points)) + offset
        seen = cross @ self._decorrelator.T
        from_slope = (points - seen @ self._design) @ self._slope_root
        variances = np.maximum(prior - (seen**2).sum(axis=1), 10 * JITTER * prior)
        return Prediction(
            points @ self.slopes.T + cross @ self._duals,
            variances + (from_slope**2).sum(axis=1),
            from_slope @ self._slope_root.T,
        )

    def curvature_spreads(self, directions: Floats) -> Floats:
        """The standard deviation of the cost's curvature along each unit row."""
        parts = Part.CURVATURE, Part.GENE_CURVATURE
        kernels, priors = self._kernels_at(directions), self._prior_variances(directions)
        seen = self._mixed({part: kernels[part] for part in parts}) @ self._decorrelator.T
        prior = self._mixed({part: priors[part] for part in parts})
        from_slope = seen @ self._design @ self._slope_root
        variances: Floats = prior - (seen**2).sum(axis=1) + (from_slope**2).sum(axis=1)
        spreads: Floats = 2 * np.sqrt(np.maximum(variances, 0))
        return spreads

    def amplitudes(self) -> Floats:
        duals = self._duals @ self._sample.weights
        to_slope = self._slope_root.T @ self._design.T @ self._decorrelator
        precision = self._decorrelator.T @ self._decorrelator - to_slope.T @ to_slope
        variances = self._sample.variances
        used = np.bincount(self._noise_parts, duals**2 * variances, len(Part))
        expected = np.bincount(self._noise_parts, np.diag(precision) * variances, len(Part))
        for part, kernel in self._kernels.items():
            used[part], expected[part] = duals @ kernel @ duals, np.vdot(precision, kernel)
        return retuned(self._amplitudes, self._amplitudes * used, self._amplitudes * expected)

    def _solve(self, amplitudes: Floats) -> None:
        """Generalised least squares for the slope, and the kernels for what it leaves."""
        self._amplitudes = amplitudes
        sample, (rows, genes) = self._sample, self._points.shape
        covariance = self._mixed(self._kernels) + amplitudes[Part.NOISE] * sample.centre_variance
        covariance[np.diag_indices(rows)] += amplitudes[self._noise_parts] * sample.variances
        self._decorrelator = _inverse_root(covariance)
        self._design = self._decorrelator @ self._points
        ridge = np.eye(genes) / slope_spread(self._points, self._residuals, sample)
        basis, triangle = np.linalg.qr(np.vstack([self._design, ridge]))
        self._slope_root = np.linalg.inv(triangle)
        surprises = self._decorrelator @ self._residuals
        self.slopes = (self._slope_root @ (basis[:rows].T @ surprises)).T
        surprises -= self._design @ self.slopes.T
        self._duals = self._decorrelator.T @ surprises
        self.slope_covariance = self._slope_root @ self._slope_root.T
        self.misfit = float(((surprises @ sample.weights) ** 2).sum()) / max(rows - genes, 1)

    def _mixed(self, kernels: dict[Part, Floats]) -> Floats:
        mixed: Floats = sum(self._amplitudes[part] * kernel for part, kernel in kernels.items())  # type: ignore[assignment]
        return mixed

    def _kernels_at(self, points: Floats) -> dict[Part, Floats]:
        """Between `points` and the sample."""
        products = points @ self._points.T
        kernels = {Part.CURVATURE: self._sample.curvature_variance * products**2}
        if self._unmixer is not None:
            kernels[Part.BEND] = _bend(points, self._points, products)
            left, right = points @ self._unmixer.T, self._points @ self._unmixer.T
            products = left @ right.T
            kernels[Part.GENE_CURVATURE] = products**2
            kernels[Part.GENE_BEND] = _bend(left, right, products)
        return kernels

    def _prior_variances(self, points: Floats) -> dict[Part, Floats]:
        squares = (points**2).sum(axis=1)
        variances = {Part.CURVATURE: self._sample.curvature_variance * squares**2}
        if self._unmixer is not None:
            unmixed = ((points @ self._unmixer.T) ** 2).sum(axis=1)
            variances[Part.ROUGHNESS] = squares**2
            variances[Part.BEND] = 12 * squares**2.5
            variances[Part.GENE_CURVATURE] = unmixed**2
            variances[Part.GENE_BEND] = 12 * unmixed**2.5
        return variances


def _bend(left: Floats, right: Floats, products: Floats) -> Floats:
    """The spline kernel `−|x − y|⁵`, less its Taylor terms up to second order in x and in y."""
    x, y = np.linalg.norm(left, axis=1)[:, None], np.linalg.norm(right, axis=1)
    squares = np.maximum(x**2 + y**2 - 2 * products, 0)
    taylor = x**5 + y**5 - 5 * products * (x**3 + y**3)
    taylor += (x + y) * (2.5 * x**2 * y**2 + 7.5 * products**2)
    bend: Floats = taylor - squares**2 * np.sqrt(squares)
    return bend


def _inverse_root(covariance: Floats) -> Floats:
    """The inverse of the Cholesky factor, with as little jitter as round-off allows."""
    spreads = np.sqrt(np.diag(covariance))
    correlation, jitter = covariance / spreads / spreads[:, None], JITTER
    while True:
        root, failed = lapack.dpotrf(correlation + jitter * np.eye(len(spreads)), lower=True)
        if not failed:
            inverse: Floats = lapack.dtrtri(root, lower=True)[0] / spreads
            return inverse
        if jitter > 1:
            raise np.linalg.LinAlgError("the covariance is not finite")
        jitter *= 30
