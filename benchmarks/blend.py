"""How much of its possible AUC gain a blend of ten models gets, with weights that must sum to 1.

python -m benchmarks.blend [BLENDS]

Each blend has its own table and models, and is scored to five digits. The gain is counted from
equal weights to the best that 10,000 queries of differential evolution find.
"""

import sys
from collections.abc import Callable

import numpy as np
from scipy.optimize import differential_evolution
from scipy.special import expit

from benchmarks.queries.problems.datasets import Draw
from benchmarks.queries.problems.kinds import Half
from benchmarks.queries.problems.measures import auc
from ga_vector import Optimiser
from ga_vector.core.arrays import Floats

MODELS, BUDGETS = 10, (15, 30, 50)
Score = Callable[[Floats], float]


def leaderboard(seed: int) -> Score:
    draw = Draw(np.random.default_rng(seed), Half.REPORTING)
    table = draw.labels()
    predictions = expit(6 * (draw.predictions(table, MODELS) - 0.5))
    return lambda weights: round(auc(weights @ predictions, table.scored.targets), 5)


def highest(score: Score, generations: int = 200) -> float:
    """AUC ignores the weights' sum, so this search needs no constraint."""
    found = differential_evolution(
        lambda x: -score(np.maximum(x, 0)),
        [(-0.5, 1)] * MODELS,
        maxiter=generations - 1,
        popsize=5,
        tol=0,
        seed=0,
        polish=False,
    )
    return float(-found.fun)


def queries(score: Score, seed: int) -> Floats:
    optimiser = Optimiser(
        [(0, 1)] * MODELS, constraints=["sum == 1"], maximise=True, budget=BUDGETS[-1], seed=seed
    )
    while len(candidates := optimiser.ask()):
        optimiser.tell([score(weights) for weights in candidates])
    return np.array([told.candidate for told in optimiser.history])


def measure(seed: int, generations: int = 200) -> tuple[Floats, int]:
    """The share of the gain at each budget, and the number of infeasible queries."""
    score = leaderboard(seed)
    sent, equal = queries(score, seed), score(np.full(MODELS, 1 / MODELS))
    gains = np.array([score(weights) for weights in sent]) - equal
    possible = max(highest(score, generations) - equal, gains.max())
    is_feasible = (sent >= 0).all(axis=1) & (np.abs(sent.sum(axis=1) - 1) < 1e-11)
    return np.array([gains[:budget].max() / possible for budget in BUDGETS]), (~is_feasible).sum()


def main(blends: int = 20) -> None:
    shares, infeasible = zip(*map(measure, range(blends)), strict=True)
    print("| Queries | Median share of the gain | Least | Blends at 90% |\n|---|---|---|---|")
    for budget, each in zip(BUDGETS, np.transpose(shares), strict=True):
        reached = f"{(each >= 0.9).sum()} of {blends}"
        print(f"| {budget} | {np.median(each):.1%} | {each.min():.1%} | {reached} |")
    print(f"\nInfeasible queries: {sum(infeasible)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
