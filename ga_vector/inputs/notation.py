"""What counts as a number, and the other ways in which people write one."""

import re
import unicodedata
from pathlib import Path

from ga_vector.core.errors import InputError

NUMBER = (
    r"(?<![\w.+/-])[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|(?i:nan|inf(?:inity)?))"
    r"(?![\w/+-]|\.\S)"
)
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\r\n?", "\n"),
        (r"\x1b\[[\d;]*[A-Za-z]", ""),  # a terminal's colours
        ("[−–]", "-"),
        (r"\[(?<=[^\W\d]\[)(\d+)\]", r"\1"),  # w[3] is the name w3
        # A spreadsheet's row of totals or means, under its data.
        (r'(?im)\n"?(?:total|sum|mean|average)"?(?:[,;\t][-+.\de" ]*+){2,}+$', "\n"),
        (r"np\.(?:float|int)\d+\(([^()]*)\)", r"\1"),
        (r"null\b|None\b|N/?A\b|n/a\b|#N/A|#[A-Z/0]{3,5}[!?]", "nan"),
    ]
]
_CELLS = re.compile(r"[;\t][-\d]")
"""Separators that leave both points and commas free to be part of a number."""
_GROUPED_CELL = re.compile(  # 1.234,5 or 1,234.5
    r"(?<![^;\t\n])-?[1-9]\d{0,2}(?P<mark>[.,])\d{3}(?:(?P=mark)\d{3})*"
    r"(?!(?P=mark))[.,]\d+(?![^;\t\n])"
)
_NOT_DECIMAL = re.compile(r",\d[-+\deE]*+(?:,[-\d]|\.\d)")
_POINT_THEN_COMMA = re.compile(r"\.\d[-+\deE]*+,\d")
_OTHER_SEPARATOR = re.compile(r"""(?:[;|\t] *|\d(?:,? +|",|,"))"?[-+]?\d""")
_NOT_THOUSANDS = re.compile(r"\d,(?!\d{3}(?![\deE]))\d|(?<!\d)0,\d|\d{4},\d")
_NUMBER_A_LINE = re.compile(r'^ *"?[-+]?\d+,\d+(?:[eE][-+]?\d+)?"? *$', re.MULTILINE)


def plain_notation(text: str, file: Path) -> str:
    """The text with Unix line ends, with numbers as Python reads them, and with no totals."""
    text = unicodedata.normalize("NFKC", text)
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    if _CELLS.search(text):
        text = _GROUPED_CELL.sub(lambda cell: cell[0].replace(cell["mark"], ""), text)
    return re.sub(r"(?<=\d),(?=\d)", ".", text) if _has_decimal_commas(text, file) else text


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _has_decimal_commas(text: str, file: Path) -> bool:
    """Commas are decimal where each could be, and something else parts the numbers."""
    if _NOT_DECIMAL.search(text) or _POINT_THEN_COMMA.search(text):
        return False
    if re.search(r"(?<![\d.])\d++\.\d++(?!\.)", text) and not _CELLS.search(text):
        return False
    comma = re.search(r"\b\d++,\d+", text)
    if comma is None:
        return False
    if _OTHER_SEPARATOR.search(text):
        if _NOT_THOUSANDS.search(text):
            return True
    elif not _NUMBER_A_LINE.search(text) or re.search(r"[\[(]|[^\W\d],\w", text):
        return False
    raise InputError(
        f"{file}: line {line_at(text, comma.start())}: is {comma[0]} one number or two? Write "
        "decimals with a point, thousands with no mark, and a list as [1, 2]."
    )
