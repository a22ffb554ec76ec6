"""Every family of problems. An instance's number fixes its data, its noise and the seeds."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from zlib import crc32

import numpy as np
from numpy.random import Generator

from benchmarks.queries.problems import bbob, curves, linear, surfaces
from benchmarks.queries.problems.linear import regression, table
from benchmarks.queries.problems.losses import Absolute, Huber, Logistic, RootMeanSquare, Squared
from benchmarks.queries.problems.problem import Problem

TARGETS = (1e-1, 1e-2, 1e-3, 1e-6)
"""Excesses to reach."""


class Group(StrEnum):
    SURFACE = "surfaces"
    NON_QUADRATIC = "non-quadratic"
    SHAPES = "shapes"
    BBOB = "bbob"


@dataclass(frozen=True)
class Family:
    name: str
    group: Group
    make: Callable[[int], Problem]
    targets: tuple[float, ...] = TARGETS
    tuning: tuple[int, ...] = (1, 2, 3)
    reporting: tuple[int, ...] = (101, 102, 103, 104, 105)

    @cache  # noqa: B019  Families live as long as the process.
    def problem(self, instance: int) -> Problem:
        return self.make(instance)


_DRAWN: dict[Group, dict[str, Callable[[Generator], Problem]]] = {
    Group.SURFACE: {
        "surface": lambda _: surfaces.course(),
        "surface-6-digits": lambda _: surfaces.course(digits=6),
        "surface-3-digits": lambda _: surfaces.course(digits=3),
        "surface-noise-0.1%": lambda _: surfaces.course(noise=0.001),
        "surface-noise-1%": lambda _: surfaces.course(noise=0.01),
        "surface-disguised": surfaces.disguised,
        "polynomial-overfit": partial(surfaces.polynomial, start="overfit"),
        "polynomial-zeros": partial(surfaces.polynomial, start="zeros"),
    },
    Group.NON_QUADRATIC: {
        "absolute": partial(regression, loss=Absolute()),
        "huber": partial(regression, loss=Huber(0.5)),
        "root-mean-square": partial(regression, loss=RootMeanSquare()),
        "logistic": partial(regression, loss=Logistic()),
        "diabetes-absolute": lambda rng: table(rng, linear.diabetes(), Absolute(), "zeros"),
        "diabetes-huber": lambda rng: table(rng, linear.diabetes(), Huber(0.3), "overfit"),
        "wine-root-mean-square": lambda rng: table(rng, linear.wine(), RootMeanSquare(), "zeros"),
        "cancer-logistic": lambda rng: table(rng, linear.breast_cancer(), Logistic(), "zeros", 100),
        "peaks": curves.peaks,
        "exponentials": curves.exponentials,
        "network": curves.network,
    },
    Group.SHAPES: {
        "2-genes": curves.saturation,
        "30-genes": partial(regression, loss=Squared(), genes=30, orders=12),
        "100-genes": partial(regression, loss=Squared(), genes=100, size=400),
        "on-bound": linear.on_bound,
        "inert-genes": linear.inert,
        "failing-regions": linear.failing,
        "few-rows": partial(regression, loss=Squared(), size=15),
    },
}


def _draw(name: str, make: Callable[[Generator], Problem], instance: int) -> Problem:
    return make(np.random.default_rng([crc32(name.encode()), instance]))


FAMILIES = {
    name: Family(name, group, partial(_draw, name, make))
    for group, makers in _DRAWN.items()
    for name, make in makers.items()
} | {
    (name := f"bbob-{function:02}"): Family(
        name, Group.BBOB, partial(bbob.bbob, function), bbob.TARGETS, (1,), (101,)
    )
    for function in bbob.FUNCTIONS
}
