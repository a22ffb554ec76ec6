"""Who breeds each generation: the GA alone, or the GA with the model improving its children."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import ThreadpoolController

from ga_vector.core.arrays import Genes, Indices
from ga_vector.core.facts import NO_PARENT, Brood, Origin
from ga_vector.core.stop import Stop
from ga_vector.search.archive import Archive
from ga_vector.search.breeding import Nursery
from ga_vector.search.partition_guide.descent import descended
from ga_vector.search.partition_guide.model import PairModel
from ga_vector.search.partition_guide.record import Record
from ga_vector.spaces.partition.labels import canonical

# The model sees this many of the latest answers, so its cost does not grow with the run.
WINDOW = 400
LARGEST_BROOD = 100
# The share of descents that start from a random partition, to find what no parent is near.
RESTARTS = 0.2
FIRST_RIDGE = 0.1
# Larger costs are clipped to this, so that sums of them cannot overflow.
HUGE = 1e300
# With fewer items, a budget may well cover every partition, which settles the matter.
FEWEST_TO_CONVERGE = 20
# An accurate model has converged after this many answers with no gain, or twice all before them.
PATIENCE = 1000

_BLAS = ThreadpoolController()


@dataclass(frozen=True)
class PartitionGuide:
    pieces: int

    def advise(self, nursery: Nursery) -> Brood | Stop | None:
        archive = nursery.archive
        if archive.best is None:
            return None
        record = Record.of(archive.memory).after(nursery)
        stalled = len(archive) - archive.best > max(PATIENCE, 2 * archive.best)
        if stalled and record.accurate and archive.candidates.shape[1] >= FEWEST_TO_CONVERGE:
            return Stop.CONVERGED
        brood = None
        if nursery.rng.random() < record.model_share:
            # One thread is faster at these sizes, and adds in the same order on any machine.
            with _BLAS.limit(limits=1):
                brood = self._modelled(nursery)
        brood = brood or nursery.offspring(nursery.size) or nursery.strangers()
        memory = {**archive.memory, "expected": np.empty(0), **brood.memory, **record.memory()}
        return replace(brood, memory=memory)

    def _modelled(self, nursery: Nursery) -> Brood | None:
        archive, count = nursery.archive, min(nursery.size, LARGEST_BROOD)
        model = _fit(archive, nursery.population[:count])
        if model is None:
            return None
        children = nursery.offspring(2 * count)
        improved, lineage = self._improved(nursery, model, children)
        # Where descents only lead back to known partitions, children go as they were bred.
        candidates = np.concatenate([improved, children.candidates])
        rows = archive.fresh(candidates)[:count]
        expected = model.predict(candidates[rows])
        # The model is of the cost, which tells the errors only if there is just one.
        weight, *others = archive.objective.weights
        return Brood(
            "improving children on a model of pairs",
            candidates[rows],
            [Origin.MODEL if row < len(improved) else Origin.OFFSPRING for row in rows],
            np.concatenate([lineage, children.parents])[rows],
            predicted=None if others else expected[:, None] * archive.objective.sign / weight,
            memory={"pairs": model.weights, "ridge": np.array([model.ridge]), "expected": expected},
        )

    def _improved(
        self, nursery: Nursery, model: PairModel, children: Brood
    ) -> tuple[Genes, Indices]:
        """Each child after a descent, short or long, on a guess of its own; and its parents."""
        rng, (count, size) = nursery.rng, children.candidates.shape
        restarting = rng.random((count, 1)) < RESTARTS
        starts = np.where(restarting, nursery.space.seed(rng, count), children.candidates)
        reaches = np.where(restarting[:, 0], 2 * size, (2 * size) ** rng.random(count))
        guesses = model.samples(rng, daring=rng.random((count,)))
        for row, (guess, reach) in enumerate(zip(guesses, reaches, strict=True)):
            starts[row] = descended(starts[row], guess, self.pieces, int(reach))
        return canonical(starts, self.pieces), np.where(restarting, NO_PARENT, children.parents)


def _fit(archive: Archive, elite: Indices) -> PairModel | None:
    """The model of the latest and the best answers; None while they are all the same."""
    latest = archive.ranked(np.arange(max(0, len(archive) - WINDOW), len(archive)))
    known = np.union1d(latest, elite)
    costs = archive.costs[known].clip(-HUGE, HUGE)
    if not np.ptp(costs):
        return None
    size = archive.candidates.shape[1]
    # At first we expect only that all pairs have something in common.
    previous = archive.memory.get("pairs", np.eye(size) + 3 / size)
    ridge = archive.memory.get("ridge", [FIRST_RIDGE])[0]
    return PairModel(archive.candidates[known], costs, previous, ridge)
