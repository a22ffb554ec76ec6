"""Who breeds each generation: the GA alone, or the GA with the model improving its children."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from threadpoolctl import ThreadpoolController

from ga_vector.core.arrays import Genes, Indices
from ga_vector.core.batch import NO_PARENT, Batch, Origin
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.search.genetic.algorithm import GeneticAlgorithm
from ga_vector.search.genetic.breeding import Breeder
from ga_vector.search.partition_guide.descent import descended
from ga_vector.search.partition_guide.model import PairModel
from ga_vector.search.partition_guide.state import PartitionState
from ga_vector.spaces.partition.labels import canonical

# The model sees this many of the latest answers, so its cost does not grow with the run.
WINDOW = 400
LARGEST_BATCH = 100
# The share of descents that start from a random partition, to find what no parent is near.
RESTARTS = 0.2
# Larger costs are clipped to this, so that sums of them cannot overflow.
HUGE = 1e300
# With fewer items, a budget may well cover every partition, which settles the matter.
FEWEST_TO_CONVERGE = 20
# An accurate model has converged after this many answers with no gain, or twice all before them.
PATIENCE = 1000

_BLAS = ThreadpoolController()


@dataclass(frozen=True)
class PartitionGuide:
    genetic: GeneticAlgorithm
    pieces: int

    def propose(self, trials: Trials, count: int, rng: Generator) -> Batch | Stop:
        if trials.lowest is None:
            return self.genetic.propose(trials, count, rng)
        breeder = self.genetic.breeder(trials, rng)
        state = PartitionState.of(trials.state).after(breeder)
        stalled = trials.without_gain > max(PATIENCE, 2 * trials.lowest)
        if stalled and state.accurate and trials.candidates.shape[1] >= FEWEST_TO_CONVERGE:
            return Stop.CONVERGED
        if rng.random() < state.model_share:
            # One thread is faster at these sizes, and adds in the same order on any machine.
            with _BLAS.limit(limits=1):
                if batch := self._modelled(breeder, state):
                    return batch
        batch = breeder.offspring(breeder.size) or breeder.immigrants()
        return replace(batch, state=state.arrays())

    def _modelled(self, breeder: Breeder, state: PartitionState) -> Batch | None:
        trials, count = breeder.trials, min(breeder.size, LARGEST_BATCH)
        model = _fit(trials, breeder.population[:count], state)
        if model is None:
            return None
        children = breeder.offspring(2 * count)
        improved, lineage = self._improved(breeder, model, children)
        # Where descents only lead back to known partitions, children go as they were bred.
        candidates = np.concatenate([improved, children.candidates])
        rows = trials.fresh(candidates)[:count]
        expected = model.predict(candidates[rows])
        # The model is of the cost, which tells the errors only if there is just one.
        weight, *others = trials.objective.weights
        return Batch(
            "improving children on a model of pairs",
            candidates[rows],
            [Origin.MODEL if row < len(improved) else Origin.OFFSPRING for row in rows],
            np.concatenate([lineage, children.parents])[rows],
            predicted=None if others else expected[:, None] * trials.objective.sign / weight,
            state=replace(
                state, pairs=model.weights, ridge=model.ridge, expected=expected
            ).arrays(),
        )

    def _improved(
        self, breeder: Breeder, model: PairModel, children: Batch
    ) -> tuple[Genes, Indices]:
        """Each child after a descent, short or long, on a guess of its own; and its parents."""
        rng, (count, size) = breeder.rng, children.candidates.shape
        restarting = rng.random((count, 1)) < RESTARTS
        starts = np.where(restarting, breeder.space.seed(rng, count), children.candidates)
        reaches = np.where(restarting[:, 0], 2 * size, (2 * size) ** rng.random(count))
        guesses = model.samples(rng, daring=rng.random((count,)))
        for row, (guess, reach) in enumerate(zip(guesses, reaches, strict=True)):
            starts[row] = descended(starts[row], guess, self.pieces, int(reach))
        return canonical(starts, self.pieces), np.where(restarting, NO_PARENT, children.parents)


def _fit(trials: Trials, elite: Indices, state: PartitionState) -> PairModel | None:
    """The model of the latest and the best answers; None while they are all the same."""
    latest = trials.ranked(trials.proposed[-WINDOW:])
    known = np.union1d(latest, elite)
    costs = trials.costs[known].clip(-HUGE, HUGE)
    if not np.ptp(costs):
        return None
    size = trials.candidates.shape[1]
    # At first we expect only that all pairs have something in common.
    previous = state.pairs if len(state.pairs) else np.eye(size) + 3 / size
    return PairModel(trials.candidates[known], costs, previous, state.ridge)
