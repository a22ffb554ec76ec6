"""From nothing to a checked policy: Q-learning, then the GA, then the verification."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np
from numpy.random import Generator

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Floats
from ga_vector.core.objective import Objective
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.learn.genome import PolicySpace
from ga_vector.learn.machine import Policy
from ga_vector.learn.qlearning import QLearner
from ga_vector.learn.settings import TrainingSettings
from ga_vector.learn.training_set import TrainingSet
from ga_vector.learn.verification import Verification, verify
from ga_vector.search.genetic.algorithm import GeneticAlgorithm
from ga_vector.search.genetic.selection import Tournament
from ga_vector.search.genetic.survival import Elitist
from ga_vector.search.search import Search

POPULATION = 1000
SELECTION = Tournament(size=8)
# Being right comes first. Then a state must save a twentieth of a step to be worth reading.
OBJECTIVE = Objective(("failed", "steps", "states"), (1e7, 1, 0.05))


class NotLearned(Exception):
    """No policy passed the verification."""


@dataclass(frozen=True)
class ScoredPolicy:
    """A policy and its scores on the training set."""

    policy: Policy
    cost: float
    failed: float
    steps: float


@dataclass(frozen=True)
class Learned:
    best: ScoredPolicy
    by_q_learning: ScoredPolicy
    """The best that any attempt had before the GA."""
    verification: Verification
    measured: int
    """How many lists the mean steps are over."""


Watcher = Callable[[int, str, ScoredPolicy | None], None]
"""Is told how many attempts are over, what is being done, and this attempt's best so far."""


def learn_policy(
    groups: int | None, training: TrainingSettings, seed: int, watch: Watcher = lambda *_: None
) -> Learned:
    training_set, rng = TrainingSet(groups), np.random.default_rng(seed)
    unevolved, evolved = [], []
    for attempt in range(training.attempts):
        watch(attempt, "Q-learning", None)
        # States hide much of the list, so the greedy policy never settles: every round's competes.
        learner = QLearner(training_set, rng)
        policies = [learner.practise(done / training.rounds) for done in range(training.rounds)]
        founders = _best_of(training_set, policies)
        best = _scored(founders[0], training_set.score(founders[:1])[0])
        unevolved.append(best)
        for best in evolve(training_set, founders, training.patience, rng):
            watch(attempt, "repairing" if best.failed else "shortening", best)
        evolved.append(best)

    faults, cost = [], attrgetter("cost")
    for scored in sorted(evolved + unevolved, key=cost):
        watch(training.attempts, "checking on longer lists", scored)
        verification = verify(scored.policy, groups, rng)
        if verification.fault is None:
            return Learned(scored, min(unevolved, key=cost), verification, training_set.measured)
        faults.append(verification.fault)
    raise NotLearned(
        f"No policy passed the checks: the best fails on {faults[0]}. Nothing was written. "
        "Try another --seed, or raise training.attempts, training.rounds or training.patience."
    )


def evolve(
    training_set: TrainingSet, founders: Policy, patience: int, rng: Generator
) -> Iterator[ScoredPolicy]:
    """The best policy after each generation, until `patience` of them have gained nothing."""
    genetic = GeneticAlgorithm(
        PolicySpace(training_set, founders), POPULATION, SELECTION, Elitist()
    )
    trials, idle = Trials(OBJECTIVE), 0
    search = Search(trials, genetic, genetic, int(rng.integers(2**32)), Scrutiny.NONE)
    while idle < patience and not isinstance(batch := search.ask(), Stop):
        before = trials.lowest
        search.tell(trials.add(replace(batch, crossed=None)), training_set.score(batch.candidates))
        idle = idle + 1 if trials.lowest == before else 0
        yield _scored(trials.candidates[trials.lowest].copy(), trials.errors[trials.lowest])


def _best_of(training_set: TrainingSet, policies: list[Policy]) -> Policy:
    """As many as a population holds, best first. Scored in batches, to bound the memory."""
    table = np.array(policies)
    batches = np.split(table, range(POPULATION, len(table), POPULATION))
    costs = OBJECTIVE.costs(np.concatenate([training_set.score(batch) for batch in batches]), table)
    return table[np.argsort(costs, kind="stable")[:POPULATION]]


def _scored(policy: Policy, scores: Floats) -> ScoredPolicy:
    (cost,) = OBJECTIVE.costs(scores[None], policy[None])
    return ScoredPolicy(policy, float(cost), failed=float(scores[0]), steps=float(scores[1]))
