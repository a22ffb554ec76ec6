"""The one place that keeps a key out of text. Whatever is stored or shown passes `masked`."""

import html
import json
import os
import re
import reprlib
import sys
from functools import lru_cache
from urllib.parse import quote, quote_plus

KEY_VARIABLE = "GA_VECTOR_KEY"
MASK = "***"
EXCERPT_LENGTH = 80
# A key of 8 characters, or of 6 with letters and digits, is not in a text by chance.
DISTINCTIVE = re.compile(r"(?s).{8}|(?=.*\d)(?=.*[A-Za-z]).{6}")
# This much of a key's start or end, beside an ellipsis, is a key that someone else cut short.
FRAGMENT_LENGTH = 6

_remembered: set[str] = set()
_uncut = reprlib.Repr()
_uncut.maxstring = _uncut.maxother = sys.maxsize


def remember(secret: str) -> None:
    """Mask this too, for the life of the process. The key in the environment always is."""
    _remembered.add(secret)


def masked(text: str, *, outside: bool = True) -> str:
    """The text with `***` for every key, also where it is escaped for a URL, HTML, JSON or Python.

    A key such as `test` or `1` is masked only as a whole word, and only in text from `outside`.
    In our own sentences, paths and numbers, the gaps would spoil the text and give the key away.
    """
    secrets = frozenset({*_remembered, os.environ.get(KEY_VARIABLE, "")})
    pattern = _pattern(secrets, outside)
    return pattern.sub(MASK, text) if pattern else text


def holds_key(text: str) -> bool:
    return masked(text, outside=False) != text


def excerpt(text: str, length: int = EXCERPT_LENGTH) -> str:
    """The start of outside text, on one line. It is masked first, so that no cut splits a key."""
    text = " ".join(masked(text).split())
    return text[:length] + "…" * (len(text) > length)


def brief(value: object) -> str:
    """A short, masked `repr` of a value from outside."""
    return excerpt(_uncut.repr(value))


@lru_cache(maxsize=4)
def _pattern(secrets: frozenset[str], outside: bool) -> re.Pattern[str] | None:
    # A service may quote a token without the "Bearer" before it.
    keys = {key for secret in secrets for key in (secret.strip(), *secret.split()[-1:]) if key}
    choices = []
    for key in sorted(keys, key=len, reverse=True):
        forms = "|".join(map(re.escape, sorted(_spellings(key), key=len, reverse=True)))
        if DISTINCTIVE.match(key):
            start, end = re.escape(key[:FRAGMENT_LENGTH]), re.escape(key[-FRAGMENT_LENGTH:])
            rest = rf"\S{{0,{len(key)}}}?"
            choices += [forms, rf"{start}{rest}(?=…|\.\.\.)", rf"(?:(?<=…)|(?<=\.\.\.)){rest}{end}"]
        elif outside:
            choices.append(rf"(?<![^\W_])(?<!\d\.)(?:{forms})(?![^\W_]|\.\d)")
    return re.compile("|".join(choices)) if choices else None


def _spellings(key: str) -> set[str]:
    raw, in_json = key.encode(errors="replace"), json.dumps(key)[1:-1]
    in_urls = quote(raw), quote(raw, safe=""), quote_plus(raw)
    return {key, *in_urls, html.escape(key), in_json, in_json.replace("/", r"\/"), repr(key)[1:-1]}
