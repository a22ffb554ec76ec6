"""Every family of problems. An instance's number fixes its data, its noise and the seeds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from zlib import crc32

import numpy as np
from numpy.random import Generator

from benchmarks.queries.problems import basins, bbob, curves, cutest, leaderboards, linear, surfaces
from benchmarks.queries.problems.datasets import Draw
from benchmarks.queries.problems.kinds import Half, Kind
from benchmarks.queries.problems.linear import regression, table
from benchmarks.queries.problems.losses import Absolute, Huber, Logistic, RootMeanSquare, Squared
from benchmarks.queries.problems.problem import Problem


@dataclass(frozen=True)
class Family:
    name: str
    kind: Kind
    make: Callable[[int], Problem]
    instances: tuple[int, ...]
    """Those up to 100 are the tuning half."""

    @cache  # noqa: B019  Families live as long as the process.
    def problem(self, instance: int) -> Problem:
        return replace(self.make(instance), name=str(Case(self.name, instance)))


@dataclass(frozen=True)
class Case:
    """One problem, by name, so that it can be sent to another process."""

    family: str
    instance: int

    def __str__(self) -> str:
        return f"{self.family} {self.instance}"

    @property
    def kind(self) -> Kind:
        return FAMILIES[self.family].kind

    @property
    def problem(self) -> Problem:
        return FAMILIES[self.family].problem(self.instance)


_DRAWN: dict[Kind, dict[str, Callable[[Generator], Problem]]] = {
    Kind.SURFACES: {
        "surface": lambda _: surfaces.course(),
        "surface-6-digits": lambda _: surfaces.course(digits=6),
        "surface-3-digits": lambda _: surfaces.course(digits=3),
        "surface-noise-0.1%": lambda _: surfaces.course(noise=0.001),
        "surface-noise-1%": lambda _: surfaces.course(noise=0.01),
        "surface-disguised": surfaces.disguised,
        "polynomial-overfit": partial(surfaces.polynomial, start="overfit"),
        "polynomial-zeros": partial(surfaces.polynomial, start="zeros"),
    },
    Kind.NON_QUADRATIC: {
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
    Kind.SHAPES: {
        "2-genes": curves.saturation,
        "30-genes": partial(regression, loss=Squared(), genes=30, orders=12),
        "100-genes": partial(regression, loss=Squared(), genes=100, size=400),
        "on-bound": linear.on_bound,
        "inert-genes": linear.inert,
        "failing-regions": linear.failing,
        "few-rows": partial(regression, loss=Squared(), size=15),
    },
}


def _rng(name: str, instance: int) -> Generator:
    return np.random.default_rng([crc32(name.encode()), instance])


def _drawn(name: str, make: Callable[[Generator], Problem], instance: int) -> Problem:
    return make(_rng(name, instance))


def _leaderboard(name: str, instance: int) -> Problem:
    return leaderboards.MAKERS[name](Draw(_rng(name, instance), Half.of(instance)))


def _cutest(kind: Kind, name: str, _: int) -> Problem:
    return cutest.load(kind, name)


def _both(number: int) -> tuple[int, int]:
    return number, 100 + number


# A family with one instance a half takes its place in the list, so that the seeds differ.
_ALL = [
    *(
        Family(name, Kind.LEADERBOARD, partial(_leaderboard, name), _both(number))
        for number, name in enumerate(leaderboards.MAKERS, 1)
    ),
    *(
        Family(name, Kind.BASINS, partial(_drawn, name, make), _both(number))
        for number, (name, make) in enumerate(basins.MAKERS.items(), 1)
    ),
    *(
        Family(f"{kind}-{name}", kind, partial(_cutest, kind, name), (number,))
        for kind, halves in cutest.NAMES.items()
        for first, names in zip(_both(1), halves, strict=True)
        for number, name in enumerate(names.split(), first)
    ),
    *(
        Family(f"bbob-{function:02}", Kind.BBOB, partial(bbob.bbob, function), (1, 2, 101, 102))
        for function in bbob.FUNCTIONS
    ),
    *(
        Family(name, kind, partial(_drawn, name, make), (1, 2, 3, 101, 102, 103, 104, 105))
        for kind, makers in _DRAWN.items()
        for name, make in makers.items()
    ),
]
FAMILIES = {family.name: family for family in _ALL}


def cases(kind: Kind | str, half: Half = Half.TUNING) -> list[Case]:
    return [
        Case(family.name, instance)
        for family in FAMILIES.values()
        for instance in family.instances
        if family.kind is Kind(kind) and Half.of(instance) is half
    ]
