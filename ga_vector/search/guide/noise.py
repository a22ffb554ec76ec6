"""How finely a server answers."""

from decimal import Decimal

import numpy as np

from ga_vector.facts import Floats

ROUND_OFF = 1e-15
# Rounding to a unit leaves an error with about this standard deviation.
ROUNDING_SPREAD = 0.3
TIES = 0.15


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
    gaps = np.diff(np.sort(costs))
    # A few ties are chance or symmetry.
    if (gaps == 0).sum() < TIES * len(costs) or not gaps.any():
        return 0.0
    return ROUNDING_SPREAD * float(gaps[gaps > 0].min())
