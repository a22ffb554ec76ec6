"""Arrays as bytes that read the same on any machine, with no pickle."""

from io import BytesIO

import numpy as np

from ga_vector.core.arrays import Genes
from ga_vector.core.facts import Brood, Origin
from ga_vector.store.database import Row

FLOAT = "<f8"
INDEX = "<i8"
ORIGINS = {origin.value: origin for origin in Origin}


def raw(array: Genes, dtype: str) -> bytes:
    return array.astype(dtype, copy=False).tobytes()


def to_npy(array: Genes) -> bytes:
    np.save(file := BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def from_npy(data: bytes) -> Genes:
    array: Genes = np.load(BytesIO(data), allow_pickle=False)
    return array


def brood_to_row(brood: Brood) -> Row:
    """Bare bytes, since parsing a header for each array would take most of a resume's time."""
    dtype = brood.candidates.dtype.str
    return (
        brood.activity,
        " ".join(brood.origins),
        dtype,
        raw(brood.candidates, dtype),
        raw(brood.parents, INDEX),
        None if brood.crossed is None else raw(brood.crossed, dtype),
        None if brood.predicted is None else raw(brood.predicted, FLOAT),
        raw(brood.population, INDEX),
    )


def brood_from_row(row: Row) -> Brood:
    activity, names, dtype, candidates, parents, crossed, predicted, population = row
    origins = [ORIGINS[name] for name in names.split()]

    def table(data: bytes, dtype: str) -> Genes:
        return np.frombuffer(data, dtype).reshape(len(origins), -1)

    return Brood(
        activity,
        table(candidates, dtype),
        origins,
        table(parents, INDEX),
        None if crossed is None else table(crossed, dtype),
        None if predicted is None else table(predicted, FLOAT),
        np.frombuffer(population, INDEX),
    )
