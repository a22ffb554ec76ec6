"""The orders of the bundled examples."""


def greater(first: float, second: float) -> bool:
    return first > second


def is_odd(number: int) -> bool:
    return number % 2 == 1
