"""Mean squared errors of models that are not linear in their weights."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.optimize import least_squares

from benchmarks.queries.problems.problem import Bounds, Problem
from ga_vector.core.arrays import Floats

SIZE = 120
ROWS = 2 * SIZE + 1000
SOLVER_STARTS = 32

Model = Callable[[Floats, Floats], Floats]
"""Weights and inputs in, predictions out."""


def _fitting(
    rng: Generator, model: Model, inputs: Floats, truth: Floats, start: Floats, bounds: Bounds
) -> Problem:
    signal = model(truth, inputs)
    targets = signal + 0.1 * signal.std() * rng.normal(size=ROWS)
    low, high = np.broadcast_to(bounds, (len(truth), 2)).T
    near = np.clip(truth * rng.normal(1, 0.5, (SOLVER_STARTS - 2, len(truth))), low, high)

    def residuals(weights: Floats) -> Floats:
        return model(weights, inputs[: 2 * SIZE]) - targets[: 2 * SIZE]

    def solve() -> Floats:
        fits = [
            least_squares(
                residuals, guess, bounds=(low, high), x_scale="jac", ftol=1e-12, max_nfev=150
            )
            for guess in np.clip([truth, start, *near], low, high)
        ]
        return min(fits, key=lambda fit: fit.cost).x

    return Problem(
        start=np.clip(start, low, high),
        bounds=bounds,
        exact=lambda weights: np.mean(residuals(weights).reshape(2, SIZE) ** 2, axis=1),
        solve=solve,
        test=lambda weights: np.mean((model(weights, inputs) - targets)[2 * SIZE :] ** 2),
    )


def peaks(rng: Generator) -> Problem:
    """Three overlapping bell curves on a sloping baseline, from a guess made by eye."""

    def model(weights: Floats, places: Floats) -> Floats:
        heights, centres, widths = weights[:9].reshape(3, 3)
        bells = np.exp(-0.5 * ((places[:, None] - centres) / widths) ** 2)
        return bells @ heights + weights[9] + weights[10] * places

    heights, widths = rng.uniform(1, 6, 3), rng.uniform(0.4, 1.5, 3)
    centres = np.array([-4, 0, 4]) + rng.uniform(-1.2, 1.2, 3)
    truth = np.concatenate([heights, centres, widths, rng.normal(0, [0.5, 0.05])])
    start = np.concatenate(
        [heights * rng.lognormal(0, 0.3, 3), rng.normal(centres, 0.6 * widths), [1, 1, 1, 0, 0]]
    )
    bounds = np.array([(-10, 10)] * 6 + [(0.05, 10)] * 3 + [(-10, 10)] * 2)
    return _fitting(rng, model, rng.uniform(-8, 8, ROWS), truth, start, bounds)


def exponentials(rng: Generator) -> Problem:
    """Five decays over five orders of time, and a floor, from rates guessed by decade."""

    def model(weights: Floats, times: Floats) -> Floats:
        return np.exp(-times[:, None] * weights[5:10]) @ weights[:5] + weights[10]

    decades = 10.0 ** -np.arange(5)
    amplitudes = rng.uniform(1, 4, 5) * rng.choice([1, 1, -1], 5)
    truth = np.concatenate([amplitudes, decades * rng.lognormal(0, 0.6, 5), rng.normal(size=1)])
    start = np.concatenate([np.ones(5), decades, [0]])
    bounds = np.array([(-10, 10)] * 5 + [(0, 10)] * 5 + [(-10, 10)])
    return _fitting(rng, model, 10 ** rng.uniform(-1, 5, ROWS), truth, start, bounds)


def network(rng: Generator) -> Problem:
    """Three inputs, two tanh units and one output, from small random weights."""

    def model(weights: Floats, inputs: Floats) -> Floats:
        hidden = np.tanh(inputs @ weights[:6].reshape(3, 2) + weights[6:8])
        return hidden @ weights[8:10] + weights[10]

    truth = rng.normal(size=11)
    truth[8:10] += np.sign(truth[8:10])
    return _fitting(
        rng, model, rng.normal(size=(ROWS, 3)), truth, rng.normal(0, 0.3, 11), (-10, 10)
    )


def saturation(rng: Generator) -> Problem:
    """A Michaelis–Menten curve: two genes, three orders of magnitude apart."""

    def model(weights: Floats, doses: Floats) -> Floats:
        return weights[0] * doses / (weights[1] + doses)

    truth = np.array([rng.uniform(2, 8), 3e-3 * rng.lognormal(0, 0.5)])
    doses = 10 ** rng.uniform(-4, -1.5, ROWS)
    return _fitting(rng, model, doses, truth, np.array([1, 0.1]), (0, 10))
