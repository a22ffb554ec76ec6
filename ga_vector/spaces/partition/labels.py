"""The one way to write each partition."""

import numpy as np

from ga_vector.core.arrays import Genes


def canonical(labels: Genes, pieces: int) -> Genes:
    """`(count, size)` labels below `pieces`, renumbered from 0 in order of first appearance."""
    count, size = labels.shape
    rows = np.arange(count)[:, None]
    first_seen = np.full((count, pieces), size)
    np.minimum.at(first_seen, (rows, labels), np.arange(size)[None])
    names = first_seen.argsort(axis=1).argsort(axis=1)
    renamed: Genes = names[rows, labels].astype(np.min_scalar_type(pieces - 1))
    return renamed
