"""Random stretches of an order, which every operator here starts from."""

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Indices


def windows(rng: Generator, count: int, size: int) -> tuple[Indices, Indices]:
    """The first and last places of stretches, each `(count, 1)`. They differ if `size` allows."""
    one = rng.integers(size, size=(count, 1))
    other = (one + rng.integers(1, max(size, 2), (count, 1))) % size
    return np.minimum(one, other), np.maximum(one, other)
