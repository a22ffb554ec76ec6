"""The model of the errors: a fit in the metric, and the metric that the fit suggests next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.search.guide import bowl
from ga_vector.search.guide.metric import Metric
from ga_vector.search.guide.posterior import Posterior, Prediction
from ga_vector.search.guide.sample import Sample
from ga_vector.search.guide.terrain import Terrain

# A metric has settled when it has every curvature right to within this share.
SETTLED = 0.3
# How far one local fit may shrink or stretch the metric.
LEAST_STRETCH, MOST_STRETCH = 1 / 4, 16


@dataclass(frozen=True)
class Model:
    sample: Sample
    metric: Metric
    posterior: Posterior

    @classmethod
    def exact(cls, sample: Sample, metric: Metric, amplitudes: Floats) -> "Model":
        """One convex quadratic: of all that fit the answers, the least stretched."""
        few_genes = bowl.suits(sample)
        for _ in range(40 if few_genes else 6):
            points, residuals = _departures(sample, metric)
            posterior: Posterior = (
                bowl.Bowl(points, residuals, sample, amplitudes)
                if few_genes
                else Terrain(points, residuals, sample, amplitudes, None)
            )
            model = cls(sample, metric, posterior)
            if model.settled:
                break
            metric = metric.towards(*model.spectrum)
        return model

    @classmethod
    def local(
        cls, sample: Sample, metric: Metric, amplitudes: Floats, reaches: Floats
    ) -> tuple["Model", Metric]:
        """A fit near the centre, and the metric for the next one."""
        points, residuals = _departures(sample, metric)
        terrain = Terrain(points, residuals, sample, amplitudes, metric.unmixer)
        model = cls(sample, metric, terrain)
        # Follow the curvatures, of either sign, but flatten no more than the fit can tell.
        curvatures, directions = model.spectrum
        resolution = np.minimum(terrain.curvature_spreads(directions.T), 1)
        factors = np.clip(np.maximum(np.abs(curvatures), resolution), LEAST_STRETCH, MOST_STRETCH)
        stretched = metric.stretched(directions, factors)
        sizes = metric.sizes**0.9 * np.maximum(stretched.lengths, np.sqrt(2) / reaches) ** 0.1
        return model, Metric(stretched.whitener, sizes)

    @property
    def settled(self) -> bool:
        return bool(np.abs(self.spectrum[0] - 1).max() < SETTLED)

    @property
    def contradicted(self) -> bool:
        """Whether no convex quadratic fits the answers, to within their noise."""
        stuck = bowl.suits(self.sample) and not self.settled
        return stuck or self.posterior.misfit > 30

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        """The cost's principal curvatures, and their directions as columns."""
        return np.linalg.eigh(self.quadratic(self.sample.weights)[1])

    def quadratic(self, weights: Floats) -> tuple[Floats, Floats]:
        """The slope and the Hessian at the centre, of a weighted sum of the columns."""
        round_bowl = (weights @ self.sample.shares) * np.eye(len(self.sample.centre))
        curvature = round_bowl + np.tensordot(weights, self.posterior.curvatures, 1)
        return weights @ self.posterior.slopes, curvature

    def predict(self, steps: Floats) -> Prediction:
        points = self.metric.whiten(steps)
        prediction = self.posterior.predict(points)
        return prediction._replace(changes=prediction.changes + _round_bowl(points, self.sample))

    def errors(self, vectors: Floats) -> Floats:
        """The errors that the model expects of whole candidates."""
        sample = self.sample
        changes = self.predict(vectors[:, sample.genes] - sample.centre).changes
        return sample.level * sample.unpowered(changes)[:, : sample.errors]


def _round_bowl(points: Floats, sample: Sample) -> Floats:
    return np.outer((points**2).sum(axis=1) / 2, sample.shares)


def _departures(sample: Sample, metric: Metric) -> tuple[Floats, Floats]:
    points = metric.whiten(sample.steps)
    return points, sample.changes - _round_bowl(points, sample)
