"""A Lin–Kernighan chain whose links are 3-opt moves, which include 2-opt and Or-opt.

Cut the edge t1–t2, which leaves a path from t2 to t1. One link joins t2 to a neighbour t3, cuts
t3–t4, joins t4 to a neighbour t5 and cuts t5–t6, so that t6 is the path's new loose end. The
chain ends as soon as joining the loose end to t1 makes a shorter tour. Until then it takes the
link that leaves the most in hand (Lin and Kernighan, 1973; Helsgaun, 2000).
"""

from ga_vector.core.arrays import Floats, Genes
from ga_vector.spaces.tour.compiled import distance, step
from ga_vector.spaces.tour.ring import adjoin, city_at, index_of, mirrored, note

LINKS = 6
PLAN_ROWS = 3 * LINKS + 4
# A gain below this share of the first cut edge may be rounding, and could be found for ever.
TOLERANCE = 1e-9


@step
def find_chain(
    rule: int,
    table: Floats,
    near: Genes,
    near_lengths: Floats,
    ring: Genes,
    base: int,
    heading: int,
    plan: Genes,
) -> tuple[float, int]:
    """Write a plan that shortens the tour. Returns its gain and length, both 0 if none is found."""
    last = ring.shape[1] - 1
    steps = 0
    t1 = city_at(ring, base, heading, plan, steps, last)
    t2 = city_at(ring, base, heading, plan, steps, 0)
    in_hand = distance(rule, table, t1, t2)
    least_gain = TOLERANCE * in_hand
    for _ in range(LINKS):
        most, best = 0.0, (0, 0, 0, 0, 0)
        for rank3 in range(near.shape[1]):
            after_t3 = in_hand - near_lengths[t2, rank3]
            if after_t3 <= 0:
                break
            t3 = int(near[t2, rank3])
            i3 = index_of(ring, base, heading, plan, steps, t3)
            if i3 < 2 or i3 == last:
                continue
            for i4 in range(i3 - 1, i3 + 2, 2):
                t4 = city_at(ring, base, heading, plan, steps, i4)
                after_t4 = after_t3 + distance(rule, table, t3, t4)
                if i4 < i3:
                    gain = after_t4 - distance(rule, table, t4, t1)
                    if gain > least_gain:
                        return gain, note(plan, steps, 0, i4)
                for rank5 in range(near.shape[1]):
                    after_t5 = after_t4 - near_lengths[t4, rank5]
                    if after_t5 <= 0:
                        break
                    t5 = int(near[t4, rank5])
                    i5 = index_of(ring, base, heading, plan, steps, t5)
                    low, high = _cuts(i3, i4, i5, last)
                    for i6 in range(low, high + 1, 2):
                        t6 = city_at(ring, base, heading, plan, steps, i6)
                        after_t6 = after_t5 + distance(rule, table, t5, t6)
                        gain = after_t6 - distance(rule, table, t6, t1)
                        if gain > least_gain:
                            return gain, _link(plan, steps, i3, i4, i5, i6)
                        # Cutting only edges of the real tour keeps a chain from undoing itself.
                        if after_t6 > most and adjoin(ring, t5, t6):
                            most, best = after_t6, (i3, i4, i5, i6, t6)
        if not most:
            break
        i3, i4, i5, i6, t2 = best
        in_hand, steps = most, _link(plan, steps, i3, i4, i5, i6)
    return 0.0, 0


@step
def _cuts(i3: int, i4: int, i5: int, last: int) -> tuple[int, int]:
    """The lowest and highest index of a t6 that leaves one path. They cross if there is none."""
    if i4 > i3:  # t2 to t3 has become a loop, which a cut on either side of t5 opens
        return (abs(i5 - 1), i5 + 1) if i5 < i3 else (1, 0)
    if i3 < i5 < last:
        return i5 - 1, i5 - 1
    return (i5 + 1, i5 + 1) if i5 < i4 - 1 else (1, 0)


@step
def _link(plan: Genes, steps: int, i3: int, i4: int, i5: int, i6: int) -> int:
    """Add a link to the plan, as reversals."""
    if i4 < i3:
        return note(plan, note(plan, steps, 0, i4), 0, mirrored(i6, 0, i4))
    split = max(i5, i6)
    steps = note(plan, note(plan, steps, 0, split - 1), split, i3)
    return note(plan, steps, 0, i3) if i6 > i5 else steps
