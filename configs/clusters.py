"""The example that partition.yaml runs: 50 points that lie around 5 centres."""

import numpy as np

_rng = np.random.default_rng(0)
CENTRE_OF = _rng.permutation(50) % 5
POINTS = _rng.uniform(-10, 10, (5, 3))[CENTRE_OF] + _rng.normal(0, 0.5, (50, 3))
SQUARED_DISTANCES = ((POINTS[:, None] - POINTS) ** 2).sum(axis=2)


def tightness(labels):
    """Minus the sum of squared distances over the pairs that share a piece."""
    return -SQUARED_DISTANCES[labels[:, None] == labels].sum() / 2
