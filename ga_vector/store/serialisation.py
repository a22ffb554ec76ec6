"""Arrays as bytes that read the same on any machine, with no pickle."""

from hashlib import blake2b
from io import BytesIO

import numpy as np

from ga_vector.core.arrays import Genes
from ga_vector.core.batch import NO_PARENT, Batch, Origin
from ga_vector.core.trials import Trials
from ga_vector.store.database import Row

FLOAT = "<f8"
INDEX = "<i8"
ORIGINS = {origin.value: origin for origin in Origin}


def raw(array: Genes, dtype: str) -> bytes:
    return array.astype(dtype, copy=False).tobytes()


def fingerprint(candidate: Genes) -> bytes:
    """The same for equal numbers: 1 and 1.0, 0.0 and -0.0."""
    return blake2b(raw(candidate + 0.0, FLOAT), digest_size=16).digest()


def to_npy(array: Genes) -> bytes:
    np.save(file := BytesIO(), array, allow_pickle=False)
    return file.getvalue()


def from_npy(data: bytes) -> Genes:
    array: Genes = np.load(BytesIO(data), allow_pickle=False)
    return array


def batch_to_row(batch: Batch) -> Row:
    """Bare bytes, since parsing a header for each array would take most of a resume's time."""
    dtype = batch.candidates.dtype.str
    return (
        batch.activity,
        " ".join(batch.origins),
        dtype,
        raw(batch.candidates, dtype),
        raw(batch.parents, INDEX),
        None if batch.crossed is None else raw(batch.crossed, dtype),
        None if batch.predicted is None else raw(batch.predicted, FLOAT),
        raw(batch.population, INDEX),
    )


def batch_from_row(row: Row) -> Batch:
    activity, names, dtype, candidates, parents, crossed, predicted, population = row
    origins = [ORIGINS[name] for name in names.split()]

    def table(data: bytes, dtype: str) -> Genes:
        return np.frombuffer(data, dtype).reshape(len(origins), -1)

    return Batch(
        activity,
        table(candidates, dtype),
        origins,
        table(parents, INDEX),
        None if crossed is None else table(crossed, dtype),
        None if predicted is None else table(predicted, FLOAT),
        np.frombuffer(population, INDEX),
    )


def check_ids(trials: Trials) -> None:
    """Batches refer only to earlier trials, and checks to the first of their own candidate."""
    if not trials.batches:
        return
    parents = np.concatenate([batch.parents for batch in trials.batches])
    members = np.concatenate([batch.population for batch in trials.batches])
    is_sound = ((parents >= NO_PARENT) & (parents < np.arange(len(trials))[:, None])).all()
    is_sound &= ((members >= 0) & (members < len(trials))).all()
    is_sound &= trials.findings.favourite < len(trials) and 0 <= trials.epoch <= len(trials)
    for first, group in trials.repeats.items():
        is_sound &= first >= 0 and (trials.candidates[group] == trials.candidates[first]).all()
    if not is_sound:
        raise ValueError("an id is out of place")
