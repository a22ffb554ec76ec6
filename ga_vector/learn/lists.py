"""Lists of ranks. A policy sees only comparisons, so one stands for all lists of its pattern."""

from functools import cache

import numpy as np

from ga_vector.learn.machine import Lists


@cache
def patterns(length: int, ranks: int) -> Lists:
    """Every list with exactly so many different ranks: permutations, if `ranks == length`."""
    if not 0 < ranks <= length:
        return np.empty((int(ranks == length), length), np.int8)
    tied, alone = patterns(length - 1, ranks), patterns(length - 1, ranks - 1)
    blocks = []
    for last in range(ranks):
        heads = np.concatenate([tied, alone + (alone >= last)])
        blocks.append(np.insert(heads, length - 1, last, axis=1))
    return np.concatenate(blocks)


def varied(length: int, groups: int | None) -> Lists:
    """Every list with as few ties as an order of so many groups allows."""
    return patterns(length, min(length, groups or length))


def every(length: int, groups: int | None) -> Lists:
    """Every list, whatever its ties. Those of `varied` come first."""
    most = min(length, groups or length)
    return np.concatenate([patterns(length, ranks) for ranks in range(most, -1, -1)])
