"""A tour under repair, and the one way to change it: by reversing stretches of a path.

A ring is `(4, cities)` integers: see the rows' names. A path is the ring cut open: it begins at
the place `base`, and runs in the direction `heading`, 1 or −1. A plan is rows of `(low, high)`,
the stretches of the path to reverse in turn. A search can look at the path as a plan would leave
it, at a cost that does not depend on the number of cities, and so pays only for plans that gain.
"""

from ga_vector.core.arrays import Genes
from ga_vector.spaces.tour.compiled import step

ORDER = 0
"""The city in each place."""
PLACE = 1
"""The place of each city."""
STACK = 2
"""The cities whose edges have changed since they were last searched from."""
WAITING = 3
"""Whether each city is on the stack."""


@step
def wrap(place: int, size: int) -> int:
    """`place % size` for places less than one lap out, without the division."""
    return place + size if place < 0 else place - size if place >= size else place


@step
def adjoin(ring: Genes, one: int, other: int) -> bool:
    gap = abs(ring[PLACE, one] - ring[PLACE, other])
    return bool((gap == 1) | (gap == ring.shape[1] - 1))


@step
def mirrored(index: int, low: int, high: int) -> int:
    """Where an index of the path goes when a stretch is reversed."""
    return low + high - index if (low <= index) & (index <= high) else index


@step
def index_of(ring: Genes, base: int, heading: int, plan: Genes, steps: int, city: int) -> int:
    index = wrap((ring[PLACE, city] - base) * heading, ring.shape[1])
    for row in range(steps):
        index = mirrored(index, plan[row, 0], plan[row, 1])
    return index


@step
def city_at(ring: Genes, base: int, heading: int, plan: Genes, steps: int, index: int) -> int:
    for row in range(steps - 1, -1, -1):
        index = mirrored(index, plan[row, 0], plan[row, 1])
    return int(ring[ORDER, wrap(base + index * heading, ring.shape[1])])


@step
def note(plan: Genes, steps: int, low: int, high: int) -> int:
    """Add a stretch to a plan, and return the plan's new length."""
    plan[steps, 0], plan[steps, 1] = low, high
    return steps + 1


@step
def carry_out(ring: Genes, base: int, heading: int, plan: Genes, steps: int, waiting: int) -> int:
    """Change the ring and stack the cities at its new edges. Returns the stack's new height."""
    size = ring.shape[1]
    for row in range(steps):
        low, high = plan[row, 0], plan[row, 1]
        count = high - low + 1
        left = wrap(base + (low if heading > 0 else -high), size)
        right = wrap(left + count - 1, size)
        for place in (left, right, wrap(left - 1, size), wrap(right + 1, size)):
            city = ring[ORDER, place]
            if not ring[WAITING, city]:
                ring[WAITING, city], ring[STACK, waiting] = 1, city
                waiting += 1
        if 2 * count > size:
            # Reversing all the rest gives the same tour, seen in a mirror.
            base, heading = (left + right - base) % size, -heading
            left, right, count = wrap(right + 1, size), wrap(left - 1, size), size - count
        for _ in range(count // 2):
            one, other = ring[ORDER, left], ring[ORDER, right]
            ring[ORDER, left], ring[ORDER, right] = other, one
            ring[PLACE, other], ring[PLACE, one] = left, right
            left = left + 1 if left + 1 < size else 0
            right = right - 1 if right else size - 1
    return waiting


@step
def copy_tour(source: Genes, target: Genes) -> None:
    for row in range(PLACE + 1):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]
