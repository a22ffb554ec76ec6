"""Ask and tell: a strategy's proposals, and the checks that bear its answers out."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Floats, Indices, Mask
from ga_vector.core.batch import Batch
from ga_vector.core.stop import Stop
from ga_vector.core.trials import State, Trials
from ga_vector.search import checks
from ga_vector.search.genetic.algorithm import GeneticAlgorithm


class Strategy(Protocol):
    def propose(self, trials: Trials, count: int, rng: Generator) -> Batch | Stop:
        """At least `count` new candidates where it can, none if there are none, or a stop.

        It may depend only on its arguments, and changes none of them. What it must remember goes
        into its batch's `state`, and comes back as `trials.state`.
        """


@dataclass
class Search:
    """`ask` changes nothing, and depends only on the seed and the trials.

    So a search over a journal's trials resumes the run exactly, and no budget, however it is
    split, changes what the strategy proposes.
    """

    trials: Trials
    genetic: GeneticAlgorithm
    strategy: Strategy
    seed: int
    scrutiny: Scrutiny = Scrutiny.SUSPECTS

    def ask(self, count: int = 1, *, last: bool = False) -> Batch | Stop:
        """The next trials to add. With `last`, the budget has room for only one more query."""
        if check := self.check():
            return check
        batch = self._proposal(self.trials, count)
        if isinstance(batch, Stop):
            return checks.closing_check(self.trials, self.scrutiny) or batch
        if last and (check := self.check(last=True)):
            return replace(check, findings=batch.findings)
        if len(batch.population):
            return batch
        return replace(batch, population=self.genetic.population(self.trials))

    def check(self, *, last: bool = False) -> Batch | None:
        """A candidate that should be asked again before anything else, pending trials included."""
        return (checks.last_check if last else checks.next_check)(self.trials, self.scrutiny)

    def _proposal(self, trials: Trials, count: int) -> Batch | Stop:
        rng = np.random.default_rng([self.seed, len(trials.generations)])
        batch = self.strategy.propose(trials, count, rng) or Stop.EXHAUSTED
        if isinstance(batch, Stop) or self.scrutiny or not batch.is_check:
            return batch
        # No strategy doubts an answer that was checked, so this one is shown to it as such.
        first, trusting = int(batch.parents[0, 0]), copy(trials)
        trusting.repeats = {first: [first]} | trials.repeats
        return self._proposal(trusting, count)

    def tell(self, ids: ArrayLike, errors: Floats) -> None:
        """Answer pending trials in any order, with a row of NaN for each that failed."""
        ids = np.asarray(ids, np.intp)
        failed: Mask = ~np.all(np.isfinite(errors), axis=1) | (not errors.size)
        states: Indices = np.where(failed, State.FAILED, State.ANSWERED)
        self.trials.settle(ids, states, np.where(failed[:, None], np.nan, errors))
        while verdict := checks.review(self.trials):
            self.trials.set_aside(verdict.ids, verdict.state)
