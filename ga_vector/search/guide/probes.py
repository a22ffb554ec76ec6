"""What the model's ignorance of the slope costs, and the queries that remove most of it."""

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Mask
from ga_vector.search.guide.model import LEAST_STRETCH, Model
from ga_vector.spaces.vector.box import Box


class Doubt:
    """A slope that is wrong by δ wastes `½ δᵀH⁻¹δ`, or less where the bounds cut the step short."""

    def __init__(self, model: Model, room: Box, free: Mask, gain: float) -> None:
        self._model, self._room = model, room
        metric, covariance = model.metric, model.posterior.slope_covariance
        axes = metric.whitener / metric.lengths
        slopes = model.quadratic(model.sample.weights)[0] @ axes
        margins = 2 * np.sqrt(np.abs(((covariance @ axes) * axes).sum(axis=0)))
        pinned = (room.low >= 0) & (slopes > margins) | (room.high <= 0) & (slopes < -margins)
        self._movable = free & ~pinned if (free & ~pinned).any() else free

        curvatures, directions = model.spectrum
        axes = axes[:, self._movable]
        root = np.sqrt(np.maximum(np.abs(curvatures), LEAST_STRETCH))[:, None] * directions.T @ axes
        widths = (room.width * metric.lengths)[self._movable]
        # The bounds act as extra curvature, enough to make crossing them cost what is at stake.
        stake = max(gain, 1e-30)
        for _ in range(3):
            walls = np.diag(np.sqrt(8 * stake) / widths)
            self._moves = axes @ np.linalg.inv(np.linalg.qr(np.vstack([root, walls]), mode="r"))
            self._wastes = self._moves.T @ covariance @ self._moves / 2
            self.regret = float(np.trace(self._wastes))
            """The cost, in levels, that a step is expected to leave on the table."""
            stake = max(stake, self.regret)

    def candidates(self, rng: Generator, radii: Floats, count: int) -> Floats:
        """Steps of each radius, both ways along the directions in most doubt and mixes of them."""
        wastes, axes = np.linalg.eigh(self._wastes)
        mixes = rng.standard_normal((6, len(wastes))) * np.sqrt(np.abs(wastes) + 1e-300) @ axes.T
        points = np.vstack([axes.T[-count - 2 :], mixes]) @ self._moves.T
        points /= np.linalg.norm(points, axis=1)[:, None]
        steps = np.vstack([points, -points]) @ self._model.metric.inverse.T * self._movable
        return self._room.clamp(np.concatenate([radius * steps for radius in radii]))

    def best(self, steps: Floats, noise: float, count: int) -> Floats:
        """The `count` steps whose answers would remove the most regret."""
        sample = self._model.sample
        changes, variances, covariances = self._model.predict(steps)
        growth = 1 + np.maximum(changes @ sample.weights, 0) / (sample.size or 1)
        spreads = np.sqrt(variances + noise * sample.centre_variance * growth**2)
        lessons = covariances @ self._moves / spreads[:, None]
        chosen: list[int] = []
        for _ in range(min(count, len(steps))):
            worths = (lessons**2).sum(axis=1)
            worths[chosen] = -1
            chosen.append(int(worths.argmax()))
            # The next probe should teach something else.
            taught = lessons[chosen[-1]] / (np.linalg.norm(lessons[chosen[-1]]) or 1)
            lessons = lessons - np.outer(lessons @ taught, taught)
        return steps[chosen]
