"""How finely a server answers."""

from decimal import Decimal

from ga_vector.core.arrays import Floats
from ga_vector.search import constants


def rounding(errors: Floats) -> float:
    """The relative error that the last printed digit of the first few answers implies.

    The finest of them decides, since any one may end in zeros by chance.
    """
    places = [
        10.0 ** int(Decimal(repr(error)).normalize().as_tuple().exponent) / abs(error)
        for error in errors[: constants.NEIGHBOURS].ravel().tolist()
        if error
    ]
    return max(constants.ROUND_OFF, min(places, default=0) / 12**0.5)
