"""The guide's plan: measure the scales, descend on a model, then stop or start again elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from threadpoolctl import ThreadpoolController

from ga_vector.core.batch import Batch, Origin
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.search import constants
from ga_vector.search.genetic.algorithm import GeneticAlgorithm
from ga_vector.search.guide import descent, exact, exploration, opening, stopping
from ga_vector.search.guide.history import History, Review
from ga_vector.search.guide.observations import Observations
from ga_vector.search.guide.state import GuideState, Phase
from ga_vector.spaces.vector.space import VectorSpace

PHASES: dict[int, Callable[[Observations, GuideState], Batch | GuideState | Stop]] = {
    Phase.SCALING: opening.propose,
    Phase.LOCAL: descent.propose,
    Phase.QUADRATIC: exact.propose,
    Phase.EXPLORING: exploration.propose,
}
"""Each gives the next batch, or the state in which another phase takes over."""

_BLAS = ThreadpoolController()


@dataclass(frozen=True)
class VectorGuide:
    genetic: GeneticAlgorithm
    space: VectorSpace
    only_children: bool = False
    """Whether the models only choose among the GA's children, and take no steps of their own."""
    _histories: dict[bytes, History] = field(default_factory=dict, compare=False)

    def propose(self, trials: Trials, count: int, rng: Generator) -> Batch | Stop:
        # Threads only slow matrices this small, and would make the queries depend on the machine.
        with _BLAS.limit(limits=1), np.errstate(all="ignore"):
            proposal = self._propose(trials, count, rng)
        return proposal or self.genetic.propose(trials, count, rng)

    def state_of(self, trials: Trials) -> GuideState:
        """The state of another strategy, or of an earlier release, counts as none."""
        state = GuideState.of(trials.state) if "phase" in trials.state else GuideState()
        return stopping.resumed(state, trials, self.space)

    def observe(
        self, trials: Trials, state: GuideState, count: int, rng: Generator
    ) -> Observations:
        is_whole = len(state.axes) == np.count_nonzero(self.space.encoding.box.width)
        review = self._review(trials) if is_whole and not state.doubts_history else Review()
        breeder, since = self.genetic.breeder(trials, rng), 0 if is_whole else state.first
        history, only_children = review.history, self.only_children
        return Observations(breeder, self.space, state.axes, since, history, count, only_children)

    def _propose(self, trials: Trials, count: int, rng: Generator) -> Batch | Stop | None:
        review = self._review(trials)
        given = np.vstack([self.space.starts, *review.unconfirmed])
        if len(fresh := trials.fresh(given)):
            return Batch.of("asking the start", given[fresh], Origin.START)
        if not self.space.encoding.box.width.any() or (
            trials.lowest is None and not trials.pending
        ):
            return None
        state, notices = self.state_of(trials), list(review.notices) * ("phase" not in trials.state)
        count = max(count, len(state.axes) // constants.AXES_A_QUERY)
        for _ in range(25 * len(PHASES)):
            seen = self.observe(trials, state, count, rng)
            try:
                outcome = PHASES[state.phase](seen, state)
            except np.linalg.LinAlgError:  # The answers are too wild for double precision.
                outcome = stopping.restarted(seen, state)
            if isinstance(outcome, Batch):
                return replace(outcome, notices=[*notices, *outcome.notices])
            if isinstance(outcome, Stop):
                return outcome
            state = outcome
        return None

    def _review(self, trials: Trials) -> Review:
        hints = self.genetic.hints
        return Review.of(hints, trials, self.space, self._histories) if hints else Review()
