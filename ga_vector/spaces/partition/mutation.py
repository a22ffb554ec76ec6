"""Mutations of `(count, size)` canonical labels. The space renumbers their results."""

from abc import abstractmethod
from typing import Literal

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Genes
from ga_vector.section import Probability, Section


class PartitionMutation(Section):
    rate: Probability = 1
    """The chance that a child mutates."""

    def mutate(self, rng: Generator, labels: Genes, pieces: int) -> Genes:
        changed = self.change(rng, labels.astype(np.intp), pieces)
        return np.where(rng.random((len(labels), 1)) < self.rate, changed, labels)

    @abstractmethod
    def change(self, rng: Generator, labels: Genes, pieces: int) -> Genes: ...


class Move(PartitionMutation):
    """One item moves to another piece, or starts a new one if the limit allows."""

    kind: Literal["move"] = "move"

    def change(self, rng: Generator, labels: Genes, pieces: int) -> Genes:
        item, home = _pick(rng, labels)
        choices = np.minimum(labels.max(axis=1, keepdims=True) + 2, pieces)
        return np.where(item, (home + rng.integers(1, np.maximum(choices, 2))) % choices, labels)


class Regroup(PartitionMutation):
    """Mostly a move. Sometimes a step that no chain of improving moves could make."""

    kind: Literal["regroup"] = "regroup"
    exchange: Probability = 0.25
    """The chance that two items change pieces instead, which keeps the pieces' sizes."""
    merge: Probability = 0.05
    """The chance that, instead of either, two pieces merge, a piece splits, or both."""

    def change(self, rng: Generator, labels: Genes, pieces: int) -> Genes:
        draws = rng.random((2, len(labels), 1))
        small = np.where(
            draws[0] < self.exchange, _exchange(rng, labels), Move().change(rng, labels, pieces)
        )
        return np.where(draws[1] < self.merge, _merge_and_split(rng, labels, pieces), small)


def _exchange(rng: Generator, labels: Genes) -> Genes:
    one, home = _pick(rng, labels)
    other, away = _pick(rng, labels, avoid=home)
    return np.where(one, away, np.where(other, home, labels))


def _merge_and_split(rng: Generator, labels: Genes, pieces: int) -> Genes:
    _, closing = _pick(rng, labels)
    _, host = _pick(rng, labels, avoid=closing)
    unused = labels.max(axis=1, keepdims=True) + 1
    plan = rng.integers(3, size=closing.shape)  # 0: only merge; 1: both; 2: only split
    merging = (plan < 2) | (unused >= pieces)
    merged = np.where(merging & (labels == closing), host, labels)
    leaving = (plan > 0) & (merged == _pick(rng, merged)[1]) & (rng.random(labels.shape) < 0.5)
    return np.where(leaving, np.where(merging, closing, unused), merged)


def _pick(rng: Generator, labels: Genes, avoid: Genes | int = -1) -> tuple[Genes, Genes]:
    """A mask of one item in each row, outside the piece to avoid if possible, and its label."""
    items = (rng.random(labels.shape) + (labels != avoid)).argmax(axis=1, keepdims=True)
    return np.arange(labels.shape[1]) == items, np.take_along_axis(labels, items, axis=1)
