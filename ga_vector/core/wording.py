"""Counts and lists, as messages and views write them."""

from collections.abc import Sequence

MOST_NAMED = 6
"""More errors than this are counted, where they would be listed."""


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def some_of(items: Sequence[str]) -> str:
    """A list that stays short however many items there are."""
    if len(items) <= MOST_NAMED:
        return ", ".join(items)
    return f"{', '.join(items[: MOST_NAMED // 2])}, … {len(items) - MOST_NAMED // 2:,} more"
