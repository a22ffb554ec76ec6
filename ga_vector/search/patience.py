"""A guide for spaces whose breeding is slow and whose answers are free, such as tours."""

from dataclasses import dataclass, replace

from ga_vector.core.facts import Brood
from ga_vector.core.stop import Stop
from ga_vector.search.breeding import Nursery
from ga_vector.spaces.base import Space


@dataclass(frozen=True)
class Patience:
    """Breeds each generation only once, so that it ends on time, and stops when gains dry up."""

    evaluations: int
    """How many in a row must fail to beat the best."""
    earliest: int
    """The first generation that may stop."""
    quick: Space
    """Breeds the generation whose children were all repeats."""

    def advise(self, nursery: Nursery) -> Brood | Stop | None:
        archive, size = nursery.archive, nursery.size
        if archive.best is None:
            return None
        if archive.generations >= self.earliest and len(archive) > archive.best + self.evaluations:
            return Stop.CONVERGED
        children = replace(nursery, redraws=0).offspring(size)
        return children or replace(nursery, space=self.quick).offspring(size)
