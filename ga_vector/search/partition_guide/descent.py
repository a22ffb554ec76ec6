"""Steepest descent on a model's weights, which costs no query."""

import numpy as np

from ga_vector.core.arrays import Floats, Genes


def descended(labels: Genes, weights: Floats, pieces: int, steps: int) -> Genes:
    """One partition after the best moves of one item or, when none helps, exchanges of two."""
    labels = labels.astype(np.intp)
    items = np.arange(len(labels))
    weights = weights - np.diag(weights.diagonal())
    rounding = 1e-12 * np.abs(weights).max()
    joining = weights @ (labels[:, None] == np.arange(pieces))  # each item's cost in each piece
    for _ in range(steps):
        changes = joining - joining[items, labels][:, None]
        moves = [divmod(int(changes.argmin()), pieces)]
        if changes.min() >= -rounding:
            one_way = changes[:, labels] - weights
            exchanges = np.where(labels[:, None] == labels, 0, one_way + one_way.T)
            if exchanges.min() >= -rounding:
                break
            one, other = divmod(int(exchanges.argmin()), len(labels))
            moves = [(one, labels[other]), (other, labels[one])]
        for item, piece in moves:
            joining[:, labels[item]] -= weights[item]
            joining[:, piece] += weights[item]
            labels[item] = piece
    return labels
