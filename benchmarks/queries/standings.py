"""Everyone's scores on the reporting instances, which the tables and the plot both read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.queries.entrants import Entrant, peers_for
from benchmarks.queries.ours import OURS
from benchmarks.queries.peers import PEERS
from benchmarks.queries.problems.families import Family, Group
from benchmarks.queries.scores import BUDGET, Score, peer_scores, score
from ga_vector.core.arrays import Floats

TITLES = {
    Group.SURFACE: "Real surface and polynomials",
    Group.NON_QUADRATIC: "Not quadratic, 11 genes",
    Group.SHAPES: "Sizes, bounds and failures",
    Group.BBOB: "BBOB, 10 genes",
}
ENTRANTS = [
    *map(Entrant, OURS),
    *(Entrant(name, scaled) for name in PEERS for scaled in (False, True)),
]


@dataclass(frozen=True)
class Standing:
    family: Family
    scores: dict[Entrant, Score]

    @classmethod
    def of(cls, family: Family) -> "Standing":
        """Our runs are made here. The peers' must have been made before."""
        peers = peer_scores(family, family.reporting)
        if len(peers) < len(peers_for(family.problem(family.reporting[0]))):
            raise SystemExit(f"Some peers have not run on {family.name}. Run `peers` first.")
        ours = [score(Entrant(name), family, family.reporting, BUDGET) for name in OURS]
        return cls(family, {one.entrant: one for one in ours + peers})

    def __getitem__(self, entrant: Entrant) -> Score:
        """A start of zeros scales nothing, so there the unscaled run stands for both."""
        return self.scores.get(entrant) or self.scores[Entrant(entrant.name)]

    @property
    def peers(self) -> list[Score]:
        return [one for entrant, one in self.scores.items() if entrant.is_peer]


def within(standings: Sequence[Standing], group: Group) -> list[Standing]:
    return [standing for standing in standings if standing.family.group is group]


def progress(standings: Sequence[Standing], entrant: Entrant) -> Floats:
    """`(BUDGET,)`: the share of these families' targets that was reached by each query."""
    return np.mean([standing[entrant].progress for standing in standings], axis=0)


def hindsight(standings: Sequence[Standing]) -> Floats:
    """The progress of whichever peer is ahead, for each family and each number of queries."""
    leads = [np.max([peer.progress for peer in standing.peers], axis=0) for standing in standings]
    return np.mean(leads, axis=0)
