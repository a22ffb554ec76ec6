"""Between the user's genes and the coordinates in which the search moves.

A number is one coordinate: itself, or its logarithm. A choice of k is k − 1 coordinates between 0
and 1, one for each choice but the first.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.spaces.vector.box import Box
from ga_vector.spaces.vector.feasible import Feasible
from ga_vector.spaces.vector.parameters import Parameter
from ga_vector.spaces.vector.projection import TOLERANCE, keeps
from ga_vector.spaces.vector.region import Region

DIGITS = 13
"""A log-scaled gene has so many, unless the user gave it: more do not survive a logarithm."""
BELOW = 1e-3
"""A hint's log-scaled gene counts as no less than this share of its lower bound."""


class Encoding:
    """Arrays have a row for each candidate or point. Raises `EmptyRegion` if none is valid."""

    def __init__(
        self,
        bounds: Box,
        parameters: Sequence[Parameter] = (),
        constraints: Region | None = None,
        starts: Floats | None = None,
    ) -> None:
        size, self.is_named = len(bounds.low), bool(parameters)
        kinds = [(each.log, each.integer, len(each.choices or ())) for each in parameters]
        is_log, is_integer, counts = np.array(kinds or [(False, False, 0)] * size, np.intp).T
        self._is_log: Mask = is_log > 0
        self.is_discrete: Mask = is_integer + counts > 0
        """For each gene."""
        self.is_plain = not (self._is_log | self.is_discrete).any()
        """Whether the coordinates are the genes themselves, and may take any value."""
        self._numbers = np.flatnonzero(counts == 0)
        ends = len(self._numbers) + np.cumsum(np.maximum(counts - 1, 0))
        self.choices: dict[int, slice] = {
            int(gene): slice(ends[gene] - counts[gene] + 1, ends[gene])
            for gene in np.flatnonzero(counts > 1)
        }
        """The coordinates of each gene that is a choice. They follow those of the numbers."""
        self._size = int(ends[-1])

        starts = np.empty((0, size)) if starts is None else starts
        self.bounds, self._feasible = Box(bounds.low.copy(), bounds.high.copy()), None
        """Of the genes, as tight as the constraints make them."""
        self._tied: Indices = np.empty(0, np.intp)
        if constraints and len(constraints.rows):
            self._tied = tied = np.flatnonzero(constraints.rows.any(axis=0))
            box, rows = Box(bounds.low[tied], bounds.high[tied]), constraints.rows[:, tied]
            region = Region(box, rows, constraints.lower, constraints.upper)
            self._feasible = Feasible(
                region, is_integer[tied] > 0, self._is_log[tied], starts[:, tied]
            )
            box = self._feasible.region.box
            self.bounds.low[tied], self.bounds.high[tied] = box.low, box.high
        self._logs = np.flatnonzero(self._is_log & ~self.is_discrete)
        self._given = np.vstack([self.bounds.low, self.bounds.high, starts])[:, self._logs]
        low, high = self.encode(np.array([self.bounds.low, self.bounds.high]))
        low[len(self._numbers) :], high[len(self._numbers) :] = 0, 1
        self.box = Box(low, high)
        """Of the coordinates."""
        self.grains: Floats = np.ones(self._size)
        """For each coordinate, the shortest step that surely changes a candidate; 0 if any does."""
        steps = np.log1p(1 / np.maximum(self.bounds.low, 1)) * (1 - TOLERANCE)
        steps = np.where(self._is_log, steps, 1) * self.is_discrete
        self.grains[: len(self._numbers)] = steps[self._numbers]

    @property
    def middle(self) -> Floats:
        """A valid candidate: the middle of each scale or of the region, and each first choice."""
        genes = self._genes(self.box.middle[None])
        if self._feasible:
            genes[:, self._tied] = self._feasible.middle
            short = self.bounds.clamp(_rounded(genes))
            genes = np.where(self.holds(short)[:, None], short, genes)
        return np.asarray(self._canonical(genes)[0])

    def holds(self, candidates: Floats) -> Mask:
        """Which are valid."""
        is_whole = ~self.is_discrete | (candidates == np.round(candidates))
        is_valid: Mask = np.all(self.bounds.holds(candidates) & is_whole, axis=1)
        if self._feasible:
            is_valid[is_valid] = keeps(self._feasible.region, candidates[is_valid][:, self._tied])
        return is_valid

    def keys(self, candidates: Floats) -> Floats:
        """The candidates, without the digits that keeping a constraint leaves to chance."""
        if not self._feasible:
            return candidates
        keys = candidates.copy()
        blurred = self._feasible.blurred(candidates[:, self._tied])
        keys[:, self._tied] = np.where(self.is_discrete[self._tied], keys[:, self._tied], blurred)
        return keys

    def encode(self, candidates: Floats) -> Floats:
        if self.is_plain:
            return candidates
        genes, logs = candidates.copy(), self._is_log
        genes[:, logs] = np.log(np.maximum(genes[:, logs], BELOW * self.bounds.low[logs]))
        points = np.empty((len(genes), self._size))
        points[:, : len(self._numbers)] = genes[:, self._numbers]
        for gene, span in self.choices.items():
            points[:, span] = genes[:, [gene]] == 1 + np.arange(span.stop - span.start)
        return points

    def decode(self, points: Floats, origins: Floats | None = None) -> Floats:
        """Near candidates that keep every bound and constraint.

        `origins` are the candidates that the points were moved from, one or one for each. A gene
        that has not moved is then exactly theirs, and a choice that ties with theirs wins.
        """
        if self.is_plain and not self._feasible:
            return self.bounds.clamp(points)
        before = None if origins is None else self.encode(origins)
        genes = self._genes(points, before)
        candidates = self._canonical(genes)
        is_new = np.ones(len(points), bool)
        if before is not None and origins is not None:
            numbers, is_same = self._numbers, points == before
            is_new = ~is_same.all(axis=1)
            candidates[:, numbers] = np.where(
                is_same[:, : len(numbers)], origins[:, numbers], candidates[:, numbers]
            )
        if feasible := self._feasible:
            rows, tied = np.flatnonzero(is_new), self._tied
            # A second round frees the genes that the first pegged at a corner.
            for attempt in range(3):
                rows = rows[~feasible.is_safe(candidates[np.ix_(rows, tied)])]
                if not len(rows):
                    break
                cells = np.ix_(rows, tied)
                genes[cells] = feasible.mended(genes[cells]) if attempt < 2 else self.middle[tied]
                candidates[cells] = self._canonical(genes[rows])[:, tied]
        return candidates

    def sample(self, rng: Generator, count: int) -> Floats:
        """Candidates spread evenly over each scale, with a whole step's odds for end values."""
        low, high, logs = self.bounds.low, self.bounds.high, self._is_log
        ends = np.array([low - self.is_discrete / 2, high + self.is_discrete / 2])
        ends[:, logs] = np.log(ends[:, logs])
        genes = rng.uniform(ends[0], ends[1], (count, len(low)))
        genes[:, logs] = np.exp(genes[:, logs])
        genes = self._canonical(genes)
        if self._feasible:
            genes[:, self._tied] = self._feasible.spread(rng, genes[:, self._tied])
        return self.decode(self.encode(genes))

    def region(self, point: Floats) -> Region:
        """The valid points, with any constraint that is curved in them linearised at this one."""
        rows = np.zeros((len(self.choices), self._size))
        for row, span in zip(rows, self.choices.values(), strict=True):
            row[span] = 1
        rows = rows[rows.sum(axis=1) > 1]
        lower, upper = np.full(len(rows), -np.inf), np.ones(len(rows))
        if self._feasible:
            own, axes = self._feasible.region, np.searchsorted(self._numbers, self._tied)
            genes, logs = self._genes(point[None])[0, self._tied], self._is_log[self._tied]
            slopes = np.zeros((len(own.rows), self._size))
            slopes[:, axes] = own.rows * np.where(logs, genes, 1)
            shift = own.rows[:, logs] @ (genes * (point[axes] - 1))[logs]
            rows = np.vstack([rows, slopes])
            lower, upper = np.append(lower, own.lower + shift), np.append(upper, own.upper + shift)
        # Without any slack, rounding would cut a step along an edge down to nothing.
        slack = TOLERANCE * (np.abs(rows) @ np.abs(point)) * (lower < upper)
        return Region(self.box, rows, lower - slack, upper + slack)

    def _genes(self, points: Floats, before: Floats | None = None) -> Floats:
        """In their own units, but not yet rounded or within bounds."""
        genes, logs = np.zeros((len(points), len(self._is_log))), self._is_log
        genes[:, self._numbers] = points[:, : len(self._numbers)]
        genes[:, logs] = np.exp(np.minimum(genes[:, logs], np.log(self.bounds.high[logs]) + 1))
        for gene, span in self.choices.items():
            votes = points[:, span] - (0 if before is None else TOLERANCE * before[:, span])
            genes[:, gene] = (votes.argmax(axis=1) + 1) * (votes.max(axis=1) > 0.5)
        return genes

    def _canonical(self, genes: Floats) -> Floats:
        genes = self.bounds.clamp(np.where(self.is_discrete, np.round(genes), genes))
        if len(logs := self._logs):
            short = _rounded(genes[:, logs])
            genes[:, logs] = short
            for given, key in zip(self._given, _rounded(np.exp(np.log(self._given))), strict=True):
                genes[:, logs] = np.where(short == key, given, genes[:, logs])
        return self.bounds.clamp(genes)


def _rounded(values: Floats) -> Floats:
    """To `DIGITS` significant ones. What is a hair below a power of ten counts as that power."""
    sizes = np.maximum(np.abs(values), 1e-200) * (1 + 2.5 * 10.0**-DIGITS)
    places = DIGITS - 1 - np.floor(np.log10(sizes))
    up, down = 10 ** np.maximum(places, 0), 10 ** np.maximum(-places, 0)
    rounded: Floats = np.round(values * up / down) * down / up
    return rounded
