"""Which peers run on what, most useful first. In all, this takes about an hour of one core."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import Literal, NamedTuple

from benchmarks.queries.entrants import peers_for
from benchmarks.queries.peers import PEERS
from benchmarks.queries.problems.families import FAMILIES, Group
from benchmarks.queries.scores import BUDGET

A_DAY = 200
CPU_SECONDS = 10
"""A peer's limit in one run."""

BOBYQAS = ("Py-BOBYQA full", "Py-BOBYQA")
QUICK = tuple(name for name in PEERS if name not in (*BOBYQAS, "Optuna TPE"))
WEIGHT_TUNING = (Group.NON_QUADRATIC, Group.SURFACE, Group.SHAPES)


class Stage(NamedTuple):
    groups: Collection[Group]
    instances: Literal["tuning", "reporting"]
    peers: Collection[str]
    budget: int


STAGES = (
    Stage([Group.NON_QUADRATIC], "tuning", QUICK, A_DAY),
    Stage([Group.NON_QUADRATIC], "tuning", BOBYQAS, A_DAY),
    Stage([Group.NON_QUADRATIC], "reporting", PEERS, A_DAY),
    Stage([Group.BBOB], "tuning", QUICK, BUDGET),
    Stage([Group.BBOB], "reporting", PEERS, BUDGET),
    Stage([Group.SURFACE, Group.SHAPES], "reporting", PEERS, A_DAY),
    Stage([Group.SURFACE, Group.SHAPES], "tuning", QUICK, A_DAY),
    *(Stage(WEIGHT_TUNING, "reporting", [name], BUDGET) for name in (*QUICK, *BOBYQAS)),
)


def run_peers() -> Iterator[str]:
    """Make the runs that are missing, with a line for each family of each stage."""
    for stage, family in product(STAGES, FAMILIES.values()):
        if family.group not in stage.groups:
            continue
        seconds = 0.0
        for instance in getattr(family, stage.instances):
            problem = family.problem(instance)
            for peer in peers_for(problem):
                if peer.name in stage.peers:
                    seconds += peer.run(problem, instance, stage.budget, CPU_SECONDS).seconds
        who = ", ".join(stage.peers)
        yield f"{family.name}, {stage.instances}, {stage.budget} queries, {seconds:.0f} s: {who}"
