"""Which peers run on what, most useful first."""

from collections.abc import Collection, Iterator, Sequence
from time import process_time
from typing import NamedTuple

from benchmarks.queries.entrants import entrants
from benchmarks.queries.peers import PEERS
from benchmarks.queries.problems.families import cases
from benchmarks.queries.problems.kinds import FITTING, Half, Kind

BOBYQAS = ("Py-BOBYQA", "Py-BOBYQA full")
SLOW = ("PyBADS", "Optuna GP", "NOMAD", *BOBYQAS)
QUICK = tuple(name for name in PEERS if name not in SLOW)

ROUGH = (Kind.LEADERBOARD, Kind.BASINS)
STANDARD = (Kind.SMOOTH, Kind.NOISY, Kind.KINKED, Kind.RESIDUALS, Kind.BBOB)


class Stage(NamedTuple):
    half: Half
    kinds: Sequence[Kind]
    peers: Collection[str]


STAGES = (
    Stage(Half.TUNING, (*ROUGH, *STANDARD, *FITTING), QUICK),
    Stage(Half.REPORTING, (*ROUGH, *STANDARD, *FITTING), QUICK),
    Stage(Half.REPORTING, ROUGH, SLOW),
    Stage(Half.TUNING, ROUGH, SLOW),
    Stage(Half.TUNING, STANDARD, [name for name in SLOW if name != "Optuna GP"]),
    Stage(Half.REPORTING, FITTING, BOBYQAS),
    Stage(Half.REPORTING, STANDARD, SLOW),
)


def run_peers(stages: Sequence[Stage] = STAGES) -> Iterator[str]:
    """Make the runs that are missing, with a line as each peer finishes a kind."""
    for half, kinds, peers in stages:
        for kind in kinds:
            for entrant in (one for one in entrants(kind) if one.peer in peers):
                began = process_time()
                for case in cases(kind, half):
                    entrant.run(case)
                yield f"{half}, {kind}: {entrant}, {process_time() - began:.0f} s"
