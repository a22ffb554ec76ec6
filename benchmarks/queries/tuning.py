"""A quick comparison for the terminal, on the instances that the report never uses."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.queries.entrants import Entrant
from benchmarks.queries.meter import CHECKPOINTS
from benchmarks.queries.problems.families import Family, Group
from benchmarks.queries.scores import Score, best_at, peer_scores, score


def compare(
    name: str, families: Sequence[Family], instances: Sequence[int], budget: int, each: bool
) -> Iterator[str]:
    """Lines of `ours/best peer`. A star marks a checkpoint where we are behind."""
    checkpoints = [queries for queries in CHECKPOINTS if queries < budget] + [budget]
    heads = "".join(f"{f'excess at {queries}':<18}" for queries in checkpoints)
    yield f"{'':<22}{heads}{'to 1e-2':>8}{'1e-3':>5}{'1e-6':>5}{'stop':>5}{'ms':>6}  best peer"
    targets: dict[str, float] = {}
    for family in families:
        chosen = instances or family.tuning
        ours, peers = score(Entrant(name), family, chosen, budget), peer_scores(family, chosen)
        yield _line(family.name, ours, peers, checkpoints)
        for instance in chosen if each else ():
            alone = score(ours.entrant, family, [instance], budget)
            yield _line(f"  {instance}", alone, peer_scores(family, [instance]), checkpoints)
        for one in [ours, *peers] if family.group is Group.BBOB else ():
            label = str(one.entrant)
            targets[label] = targets.get(label, 0) + one.targets_reached(budget).mean()
    if targets:
        yield "BBOB targets: " + ", ".join(f"{who} {count:.0f}" for who, count in targets.items())


def _line(label: str, ours: Score, peers: Sequence[Score], checkpoints: Sequence[int]) -> str:
    line = f"{label:<22}"
    for queries in checkpoints:
        mine = np.median(ours.excess(queries))
        theirs = np.median(best_at(peers, queries).excess(queries)) if peers else np.nan
        line += f"{mine:.1e}/{theirs:.1e}{'*' if mine > theirs else ''}".ljust(18)
    line += "   " + "".join(f"{np.median(ours.queries_to(t)):5.0f}" for t in (1e-2, 1e-3, 1e-6))
    line += f"{np.median(ours.stops):5.0f}{1000 * ours.seconds_a_query:6.1f}"
    if peers:
        best = best_at(peers, checkpoints[-1])
        line += f"  {best.entrant}{', cut short' if best.capped(checkpoints[-1]) else ''}"
    return line
