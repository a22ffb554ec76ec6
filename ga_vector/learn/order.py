"""The user's order: their function, tried on their items."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from reprlib import repr as brief
from typing import Any

import numpy as np

from ga_vector.core.arrays import Indices, Mask
from ga_vector.core.errors import InputError
from ga_vector.learn.settings import LearnSettings
from ga_vector.runtime.importer import describe, import_function

CONTRACTS = {
    "belongs_after": "two items and return true or false, or a number",
    "score": "one item and return something that > compares",
}


@dataclass(frozen=True)
class Order:
    key: str
    """The setting that gave the function: `belongs_after` or `score`."""
    reference: Path
    items: list[Any]
    ranks: Indices
    """Each item's level, from 0. Tied items share one."""
    groups: int | None


def load_order(settings: LearnSettings) -> Order:
    """A policy that arranges ranks arranges anything whose order has ranks, so see that it has."""
    given = {key: name for key in CONTRACTS if (name := getattr(settings, key))}
    if len(given) != 1:
        raise InputError(
            f"{next(iter(given), 'belongs_after')}: give exactly one of belongs_after and score, "
            "as module:function."
        )
    ((key, reference),) = given.items()
    after = _comparisons(key, import_function(reference), settings.items)
    if flaw := _flaw(after, [brief(item) for item in settings.items]):
        raise InputError(f"{key}: no list can be put in this order, because {flaw}.")
    levels, ranks = np.unique(after.sum(axis=1), return_inverse=True)
    if len(levels) == 1:
        raise InputError(
            f"{key}: all the items tie, so the order cannot be tried. See that the function "
            "returns its result, and give items that it tells apart."
        )
    if settings.groups and len(levels) > settings.groups:
        raise InputError(
            f"groups: is {settings.groups}, but the items fall into {len(levels)}. Leave it out."
        )
    return Order(key, reference, settings.items, ranks, settings.groups)


def _comparisons(key: str, function: Callable[..., Any], items: list[Any]) -> Mask:
    """`(items, items)`: whether the first belongs after the second."""
    score = cache(lambda at: function(items[at]))
    after = np.zeros((len(items), len(items)), bool)
    for a, b in np.ndindex(after.shape):
        try:
            if key == "score":
                after[a, b] = score(a) > score(b)
            else:
                after[a, b] = function(items[a], items[b]) > 0
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{key}: comparing {brief(items[a])} with {brief(items[b])} raised "
                f"{describe(error)}. The function must take {CONTRACTS[key]}."
            ) from None
    return after


def _flaw(after: Mask, names: list[str]) -> str | None:
    """Items which show that this is not a strict weak order, if there are any."""
    for (a,) in np.argwhere(after.diagonal()):
        return f"{names[a]} belongs after itself. Use > in place of >="
    for a, b in np.argwhere(after & after.T):
        return f"{names[a]} and {names[b]} each belong after the other"
    for a, b, c in np.argwhere(after[:, None, :] & ~after[:, :, None] & ~after[None, :, :]):
        return (
            f"{names[a]} belongs after {names[c]}, yet {names[a]} does not belong after "
            f"{names[b]}, nor {names[b]} after {names[c]}"
        )
    return None
