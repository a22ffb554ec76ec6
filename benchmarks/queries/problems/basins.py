"""The usual functions with many basins, moved or mirrored at random, from random starts."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize

from benchmarks.queries.problems.problem import Problem
from ga_vector.core.arrays import Floats

Function = Callable[[Floats], float]

HARTMANN_DEPTHS = np.array([1, 1.2, 3, 3.2])
HARTMANN_3 = (
    np.array([[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]]),
    np.array([[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]) / 1e4,
)
HARTMANN_6 = (
    np.array(
        [
            [10, 3, 17, 3.5, 1.7, 8],
            [0.05, 10, 17, 0.1, 8, 14],
            [3, 3.5, 1.7, 10, 17, 8],
            [17, 8, 0.05, 10, 0.1, 14],
        ]
    ),
    np.array(
        [
            [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
            [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
            [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
            [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
        ]
    ),
)
SHEKEL_CENTRES = np.tile(
    [[4, 4], [1, 1], [8, 8], [6, 6], [3, 7], [2, 9], [5, 3], [8, 1], [6, 2], [7, 3.6]], 2
)
SHEKEL_WIDTHS = np.array([1, 2, 2, 4, 4, 6, 3, 7, 5, 5]) / 10


def rastrigin(x: Floats) -> float:
    return np.sum(x**2 + 10 - 10 * np.cos(2 * np.pi * x))


def ackley(x: Floats) -> float:
    funnel = 20 * np.exp(-0.2 * np.sqrt(np.mean(x**2)))
    return 20 + np.e - funnel - np.exp(np.mean(np.cos(2 * np.pi * x)))


def griewank(x: Floats) -> float:
    return 1 + x @ x / 4000 - np.prod(np.cos(x / np.sqrt(np.arange(1, len(x) + 1))))


def levy(x: Floats) -> float:
    """With its optimum moved to 0."""
    w = x / 4
    middle = np.sum(w[:-1] ** 2 * (1 + 10 * np.sin(np.pi * w[:-1] + 1) ** 2))
    return np.sin(np.pi * w[0]) ** 2 + middle + w[-1] ** 2 * (1 + np.sin(2 * np.pi * w[-1]) ** 2)


def alpine(x: Floats) -> float:
    return np.sum(np.abs(x * np.sin(x) + 0.1 * x))


def salomon(x: Floats) -> float:
    radius = np.linalg.norm(x)
    return 1 - np.cos(2 * np.pi * radius) + 0.1 * radius


def drop_wave(x: Floats) -> float:
    return -(1 + np.cos(12 * np.linalg.norm(x))) / (0.5 * x @ x + 2)


def schwefel(x: Floats) -> float:
    return np.sum(418.9829 - x * np.sin(np.sqrt(np.abs(x))))


def styblinski_tang(x: Floats) -> float:
    return np.sum(x**4 - 16 * x**2 + 5 * x) / 2


def hartmann(x: Floats) -> float:
    rates, centres = HARTMANN_3 if len(x) == 3 else HARTMANN_6
    return -HARTMANN_DEPTHS @ np.exp(-np.sum(rates * (x - centres) ** 2, axis=1))


def shekel(x: Floats) -> float:
    return -np.sum(1 / (np.sum((x - SHEKEL_CENTRES) ** 2, axis=1) + SHEKEL_WIDTHS))


def michalewicz(x: Floats) -> float:
    return -np.sum(np.sin(x) * np.sin(np.arange(1, len(x) + 1) * x**2 / np.pi) ** 20)


def eggholder(x: Floats) -> float:
    a, b = x[0], x[1] + 47
    return -b * np.sin(np.sqrt(abs(b + a / 2))) - a * np.sin(np.sqrt(abs(a - b)))


def _problem(rng: Generator, cost: Function, optimum: Floats, low: float, high: float) -> Problem:
    return Problem(
        start=rng.uniform(low, high, len(optimum)),
        bounds=(low, high),
        exact=lambda vector: np.array([cost(vector)]),
        solve=lambda: optimum,
        names=("value",),
        unit="gap",
    )


def moved(
    function: Function, genes: int, limit: float, rng: Generator, turn: bool = False
) -> Problem:
    """A function whose optimum is at 0, with that moved off centre in every gene."""
    optimum = limit * rng.uniform(0.15, 0.7, genes) * rng.choice([-1, 1], genes)
    axes = np.linalg.qr(rng.normal(size=(genes, genes)))[0] if turn else np.eye(genes)
    return _problem(rng, lambda x: function(axes @ (x - optimum)), optimum, -limit, limit)


def mirrored(
    function: Function, near: list[float], low: float, high: float, rng: Generator
) -> Problem:
    """A function that belongs to its box, with its genes shuffled and some of them reversed."""
    genes = len(near)
    centre = (low + high) / 2
    axes = rng.permutation(np.eye(genes)) * rng.choice([-1, 1], genes)
    found = minimize(function, near, method="Nelder-Mead", bounds=[(low, high)] * genes, tol=1e-9)
    optimum = centre + axes.T @ (found.x - centre)
    return _problem(rng, lambda x: function(centre + axes @ (x - centre)), optimum, low, high)


MAKERS: dict[str, Callable[[Generator], Problem]] = {
    "rastrigin-3": partial(moved, rastrigin, 3, 5.12),
    "rastrigin-turned-8": partial(moved, rastrigin, 8, 5.12, turn=True),
    "ackley-5": partial(moved, ackley, 5, 32.768),
    "ackley-turned-10": partial(moved, ackley, 10, 10, turn=True),
    "griewank-6": partial(moved, griewank, 6, 50),
    "levy-10": partial(moved, levy, 10, 10),
    "alpine-7": partial(moved, alpine, 7, 10),
    "salomon-5": partial(moved, salomon, 5, 20),
    "drop-wave-2": partial(moved, drop_wave, 2, 5.12),
    "schwefel-4": partial(mirrored, schwefel, [420.97] * 4, -500, 500),
    "styblinski-tang-8": partial(mirrored, styblinski_tang, [-2.9035] * 8, -5, 5),
    "hartmann-3": partial(mirrored, hartmann, [0.11, 0.56, 0.85], 0, 1),
    "hartmann-6": partial(mirrored, hartmann, [0.2, 0.15, 0.48, 0.28, 0.31, 0.66], 0, 1),
    "shekel-4": partial(mirrored, shekel, [4.0] * 4, 0, 10),
    "michalewicz-5": partial(mirrored, michalewicz, [2.2, 1.57, 1.285, 1.923, 1.72], 0, np.pi),
    "eggholder-2": partial(mirrored, eggholder, [512, 404.23], -512, 512),
}
