"""Measuring each gene's scale, and what shape the errors have.

A survey holds no state between generations. It runs from the top over the answers so far, until
it needs some that are missing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite, log

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.trials import Trials
from ga_vector.search.guide.axis import Axis, Parabola, Probe, Unanswered
from ga_vector.search.guide.noise import ROUND_OFF, rounding
from ga_vector.search.guide.notes import Notes, Shape
from ga_vector.spaces.vector.box import Box

# Changes of the cost, in levels.
WEAK = 0.05
"""A gene that does less than this over half its range is weak."""
FAR = 3.0
"""A probe that does more than this went too far to describe the origin."""
USEFUL = 0.1
NEGLIGIBLE = 1e-20
MIRRORED = 1e-7
"""A probe that does this little may have landed on the mirror image of the origin."""
EXACT_WITHIN = 1e-7
CAREFUL_PROBES = 8


@dataclass(frozen=True)
class Findings:
    """For each surveyed gene: its parabola, and whether one probe was all that it got."""

    slopes: Floats
    curvatures: Floats
    weak: Indices
    """Places among the surveyed genes, strongest first."""
    faintest: float
    """The least that any gene can do within its bounds, in levels."""


class Survey:
    def __init__(self, trials: Trials, box: Box, notes: Notes) -> None:
        self.shape, self.power, self.noise = Shape(notes.shape), notes.power, notes.noise
        self._axes = [
            Axis(trials, box, notes.origin, gene, notes.weights, notes.level)
            for gene in notes.genes
        ]
        self._errors = trials.errors[notes.origin]
        self._has_floor = bool((notes.weights * self._errors >= 0).all() and self._errors.all())
        self._found: dict[int, Parabola] = {}
        self._weak: dict[int, Probe] = {}

    def run(self, known: Mapping[int, Parabola], batch: int) -> Findings | Floats:
        """The findings, or up to `batch` vectors that they still need."""
        self._found.update(known)
        # A gene that starts tiny beside its bounds is the likeliest to show a bold probe wrong.
        axes = sorted(self._axes, key=lambda axis: abs(axis.value / axis.room) or np.inf)
        for measure in self._boldly, self._examine_strongest, self._settle:
            wanted = []
            for axis in axes:
                try:
                    if axis.gene not in self._found:
                        measure(axis)
                except Unanswered as missing:
                    wanted.append(missing.vector)
                    if self.shape == Shape.UNKNOWN or len(wanted) == batch:
                        break
            if wanted and (measure == self._settle or not self._irregular):
                return np.array(wanted)
        return self._findings()

    @property
    def _irregular(self) -> bool:
        return self.shape == Shape.IRREGULAR

    def _boldly(self, axis: Axis) -> None:
        """In a bowl two probes are enough: a huge one for the curvature, a small one for slope."""
        if self._irregular:
            return
        bold = axis.either_way(axis.room / 2)
        if abs(axis.change(bold, 1)) < MIRRORED:
            bold = axis.either_way(bold.step / 2)
        reach = abs(axis.change(bold, 1))
        if reach < WEAK:
            self._weak[axis.gene] = bold
            return
        if isfinite(reach):
            small = (
                self._examine(axis, bold) if self.shape == Shape.UNKNOWN else self._pair(axis, bold)
            )
            parabola = axis.parabola(bold, small, self.power)
            # A cost that cannot go below zero cannot drop by more than one level.
            possible = parabola.drop < (1.2 if self._has_floor else np.inf)
            if possible and not self._irregular:
                self._found[axis.gene] = parabola
                return
        self.shape = Shape.IRREGULAR
        self._found.clear()

    def _examine_strongest(self, axis: Axis) -> None:
        """Where every gene is weak, as beside a large constant, the shape is still unknown."""
        if self.shape == Shape.UNKNOWN and axis.gene == max(
            self._weak, key=lambda gene: abs(axis.change(self._weak[gene], 1))
        ):
            self._examine(axis, self._weak[axis.gene])

    def _pair(self, axis: Axis, bold: Probe, share: float | None = None) -> Probe:
        """The probe at a share of the scale that a bold one implies."""
        share = share or min(0.5, max(0.03, 100 * self.noise))
        return axis.either_way(
            -bold.step * share / max(1, abs(axis.change(bold, self.power))) ** 0.5
        )

    def _examine(self, axis: Axis, bold: Probe) -> Probe:
        """Test a parabola on a third point, which tells the shape, the power and the noise."""
        small = self._pair(axis, bold, 0.3)
        rise, lesser_rise = axis.change(bold, 1), axis.change(small, 1)
        if self._has_floor and FAR < lesser_rise < rise and small.step:
            growth = log(rise / lesser_rise) / log(abs(bold.step / small.step))
            if abs(growth - 1) < 0.4:
                self.power = 2
                small = self._pair(axis, bold, 0.29)
        check = axis.either_way(-0.7 * small.step)
        powers = [2] if self.power == 2 else [1, 2] if self._has_floor else [1]
        parabolas = {power: axis.parabola(bold, small, power) for power in powers}
        misses = {
            power: abs(parabola.at(check.step) - axis.change(check, power))
            for power, parabola in parabolas.items()
        }
        self.power = min(powers, key=lambda power: misses[power] * (100 if power == 2 else 1))
        miss, (slope, curvature) = misses[self.power], parabolas[self.power]
        if miss > EXACT_WITHIN:
            hair = max(abs(check.step) * 1e-9, 8 * np.spacing(abs(axis.value)))
            self.noise = self._scatter(axis.probe(np.copysign(hair, check.step)), miss)
        if not miss < 0.3 * Parabola(abs(slope), abs(curvature)).at(abs(check.step)):
            self.shape, self.power = Shape.IRREGULAR, 1
        else:
            grain = rounding(np.array([self._errors, small.errors, check.errors]))
            tolerance = max(EXACT_WITHIN, 10 * self.noise, 30 * grain)
            self.shape = Shape.EXACT if miss <= tolerance else Shape.BOWL
            self.noise = max(self.noise, grain if miss > 10 * ROUND_OFF else 0)
            if miss <= EXACT_WITHIN:
                self.noise = max(self.noise, miss)
        return small

    def _scatter(self, twin: Probe, miss: float) -> float:
        """The noise, from a vector that is all but the origin. No vector is asked twice."""
        scatter = float(np.abs(twin.errors - self._errors).max() / np.abs(self._errors).max())
        # One difference may be small by luck, and the parabola's miss is a second sample.
        return max(scatter, min(miss / 2, 10 * scatter)) if EXACT_WITHIN < scatter < 1 else 0.0

    def _settle(self, axis: Axis) -> None:
        """Measure a gene that bold probes left open."""
        if self.shape == Shape.EXACT:
            return
        if self.shape == Shape.BOWL and axis.gene in self._weak:
            bold = self._weak[axis.gene]
            parabola = axis.parabola(bold, self._pair(axis, bold), self.power)
        else:
            parabola = self._carefully(axis)
        self._found[axis.gene] = parabola

    def _carefully(self, axis: Axis) -> Parabola:
        """Start from the gene's own size, and grow or shrink until two probes are useful."""
        longest = 0.3 * abs(axis.room)
        step = np.copysign(min(longest, abs(axis.value) / 10 or longest / 6), axis.room)
        probes: dict[float, tuple[Probe, float]] = {}
        for _ in range(CAREFUL_PROBES):
            probe = axis.probe(step)
            size = abs(axis.change(probe, self.power))
            repeated = probe.step in probes and probe.step != 0
            probes[probe.step] = probe, size
            seen = [size for _, size in probes.values() if 30 * self.noise < size < FAR]
            if repeated or (len(seen) > 1 and max(seen) > 1e-4):
                break
            if size >= FAR:
                longest = 0.3 * abs(probe.step)
                factor = np.clip((0.3 / size) ** 0.5, 1e-4, 0.3) if isfinite(size) else 0.1
            else:
                most = 3 if size > 1e-3 else 30 if size > 1e-5 else 1e6
                factor = np.clip(USEFUL / max(size, NEGLIGIBLE), 0.5, most)
            step = -np.copysign(min(abs(probe.step or step) * factor, longest), probe.step)
        answered = [(probe, size) for probe, size in probes.values() if isfinite(size)]
        answered.sort(key=lambda pair: abs(log(max(pair[1], NEGLIGIBLE) / WEAK)))
        if len(answered) < 2:
            return Parabola(0, step**-2.0)
        return axis.parabola(answered[0][0], answered[1][0], self.power)

    def _findings(self) -> Findings:
        slopes, curvatures, weak = [], [], {}
        for place, axis in enumerate(self._axes):
            if axis.gene in self._found:
                slope, curvature = self._found[axis.gene]
            else:
                # One probe cannot tell slope from curvature. Too much curvature is the safe guess.
                bold = self._weak[axis.gene]
                step, change = bold.step or axis.room, axis.change(bold, 1)
                slope, curvature = change / step, abs(change) / (2 * step**2)
                weak[place] = abs(change)
            if not (isfinite(slope) and isfinite(curvature)):
                slope, curvature = 0, 1 / axis.room**2
            slopes.append(slope)
            curvatures.append(max(abs(curvature), slope**2 / 4, NEGLIGIBLE / axis.room**2))
        strongest_first = sorted(weak, key=lambda place: -weak[place])
        effects = [c * axis.room**2 for c, axis in zip(curvatures, self._axes, strict=True)]
        return Findings(
            np.array(slopes), np.array(curvatures), np.array(strongest_first, np.intp), min(effects)
        )
