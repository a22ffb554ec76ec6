"""Bounds that the user did not give, learned from the vectors that a server fails on."""

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.spaces.vector.box import Box

# Failures that must lie past every answer, in one gene and on one side, to raise a fence there.
SUSPICIOUS = 3
# Until there are this many, a fence creeps toward them, to find where the failures begin.
CERTAIN = 10
CREEP = 0.3


def fenced(box: Box, answered: Floats, failed: Floats) -> Box:
    """The box, less the sides where every vector has failed."""
    if len(failed) < SUSPICIOUS:
        return box
    # With each gene also negated, every bound is an upper one.
    limits = np.concatenate([box.high, -box.low])
    edges = np.hstack([answered, -answered]).max(axis=0)
    beyond = np.hstack([failed, -failed]) - edges
    while (counts := (beyond > 0).sum(axis=0)).max() >= SUSPICIOUS:
        side = counts.argmax()
        explained = beyond[:, side] > 0
        creep = CREEP if counts[side] < CERTAIN else 0
        limits[side] = edges[side] + creep * beyond[explained, side].min()
        beyond = beyond[~explained]
    high, negated_low = np.split(limits, 2)
    # A gene that no answer has moved keeps its room.
    open_ = high > -negated_low
    return Box(np.where(open_, -negated_low, box.low), np.where(open_, high, box.high))
