"""How every view writes numbers, times and other people's text."""

from datetime import timedelta


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that none can drive a terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(max(seconds, 0))))
