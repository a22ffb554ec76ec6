"""How finely a server answers."""

from decimal import Decimal

import numpy as np

from ga_vector.core.arrays import Floats

ROUND_OFF = 1e-15
# Rounding to a unit leaves an error with about this standard deviation.
ROUNDING_SPREAD = 0.3
# Fewer ties than this share of the answers, and than this many, are chance or symmetry.
TIED_SHARE, TIES = 0.1, 3


def rounding(errors: Floats) -> float:
    """The relative error that the last printed digit of these answers implies.

    The finest of them decides, since any one may end in zeros by chance.
    """
    places = [
        10.0 ** int(Decimal(repr(error)).normalize().as_tuple().exponent) / abs(error)
        for error in errors.ravel().tolist()
        if error
    ]
    return max(ROUND_OFF, ROUNDING_SPREAD * min(places, default=0))


def graininess(costs: Floats) -> float:
    """The absolute error of costs that come in steps, as a count of mistakes does."""
    costs = np.sort(costs)
    gaps = np.diff(costs)
    tied = gaps <= 10 * ROUND_OFF * np.abs(costs[1:])
    if tied.sum() < max(TIES, TIED_SHARE * len(costs)) or tied.all():
        return 0.0
    return ROUNDING_SPREAD * float(gaps[~tied].min())
