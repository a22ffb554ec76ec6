"""What the guide carries from one proposal to the next."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ga_vector.core.arrays import Floats, Indices, Stored, empty
from ga_vector.core.batch import Batch, Findings
from ga_vector.search import constants
from ga_vector.search.surrogates.kernels import Kernel

TWIN = -1
"""The place of a probe that measures the noise."""


class Phase(IntEnum):
    SCALING = 0
    """Probing each coordinate."""
    LOCAL = 1
    """Descending on the local process, within a trust region."""
    QUADRATIC = 2
    """Fixing and minimising one quadratic that every answer bears out."""
    EXPLORING = 3
    """Choosing the start of the next descent, on a model of the whole box."""


@dataclass(frozen=True)
class GuideState(Stored):
    """A run is a series of descents. The arrays have an entry for each of `axes`."""

    phase: int = Phase.SCALING
    axes: Indices = empty(np.intp)
    """The coordinates that this descent moves."""
    first: int = 0
    """The id of its first trial. In the exploring phase, that phase's."""
    probes: Indices = empty(np.intp)
    """`(probes, 3)`: each probe's place in `axes`, its id, and the id that it stepped from."""
    units: Floats = empty()
    """The steps that the probes found useful. Models count steps in these."""
    curvatures: Floats = empty()
    """Along each axis, in levels, as the probes suggest."""
    level: float = 0.0
    """Models count costs in this."""

    centre: int = -1
    """The trial that this descent holds best."""
    scales: Floats = empty()
    """The trust region's half-axes at radius 1. They start as `units`."""
    radius: float = 0.0
    whitener: Floats = empty()
    """The metric, on steps in the coordinates' own units."""
    amplitudes: Floats = empty()
    power: float = 1.0
    """The Box-Cox power of the local process, or that to which the errors are quadratic."""
    idle: int = 0
    """Answers since the last gain."""
    active: int = 0
    """How many coordinates, strongest first, the quadratic phase moves so far."""
    noise: float = -1.0
    """The answers' relative scatter; negative until it is measured."""
    due: int = 0
    """The trial from which the answers are next tested for a quadratic, or a step is allowed."""

    doubts_history: bool = False

    descents: int = 0
    incumbent: int = -1
    """The best centre at which a descent has ended."""
    agreeing: int = 0
    """How many descents in a row have ended at its cost."""
    epoch: int = 0
    """That of the trials, when the evidence for convergence began to be gathered."""

    @property
    def is_in_valley(self) -> bool:
        return bool(self.amplitudes[Kernel.RIPPLES])

    def descending(self, centre: int, radius: float) -> "GuideState":
        """The start of a local descent, knowing only what the probes showed."""
        return replace(
            self,
            phase=Phase.LOCAL,
            centre=centre,
            scales=self.units,
            radius=radius,
            whitener=np.diag(np.sqrt(self.curvatures)),
            amplitudes=constants.AMPLITUDES,
            power=1,
            idle=0,
        )

    def proposing(self, batch: Batch, findings: Findings | None = None) -> Batch:
        return replace(batch, state=self.arrays(), findings=findings)
