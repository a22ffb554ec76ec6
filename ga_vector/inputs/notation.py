"""How people write numbers. What is not plainly one stays text, and is refused if it is needed."""

import re
from contextlib import suppress
from typing import Any

Cell = float | str  # NaN if it is empty
MISSING = r"None|null|N/?A|n/a|\#N/A|\#[A-Z/0]{3,5}[!?]"
_REWRITES: dict[str, Any] = {
    r"\r\n?": "\n",
    r"\x1b\[[\d;]*[A-Za-z]": "",  # a terminal's colours
    "[−–]": "-",
    "[！-～]": lambda wide: chr(ord(wide[0]) - 0xFEE0),
    "[│┃]": "|",
    r"[\xa0\u202f](?<=\d.)(?=\d{3}(?!\d))": "",  # thousands
    r"\[(?<=[^\W\d]\[)(\d+)\]": r"\1",  # w[3] is the name w3
    r"np\.(?:float|int)\d+\(([^()]*)\)": r"\1",
    r"np\.array\(|array\(": "(",
}
# `1,234` and `1.234` are each over a thousand to some, and about one to others.
_EITHER = re.compile(r"(?<![\d.,])[-+]?[1-9]\d{0,2}([.,])\d{3}(?![.,]?\d|[eE])")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL = re.compile(r"(?<![\w.,:])[-+]?\d++([.,])\d++(?:[eE][-+]?\d+)?(?![.,]?\d)")
_WITH_COMMA = re.compile(r"(?<![\w.:+-])[-+]?[\d.]++,\d(?:[-+.\deE]|,(?=[-\d]))*+")
_OTHER = r'(?:[;|\t ]++|, +|",|,")"?[-+]?'
_PARTED = re.compile(rf"\d,\d[-+.\deE]*+{_OTHER}\d|\d{_OTHER}[\d.]++,\d")


def plain(text: str) -> str:
    """The text with Unix line ends, and without what terminals and numpy put around numbers."""
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text


class Notation:
    """What a point and a comma mean in one file, judged from its beginning."""

    def __init__(self, text: str = "") -> None:
        marks = set(_DECIMAL.findall(_EITHER.sub("", sample := text[:100_000])))
        self._mark = min(marks) if len(marks) == 1 else ""
        # Commas belong to numbers if each of them could, and something else parts the numbers.
        forms = [_GROUPED] + [_DECIMAL] * ("." not in marks or bool(re.search("[;\t]", sample)))
        could = all(any(f.fullmatch(n) for f in forms) for n in _WITH_COMMA.findall(sample)[:999])
        self.in_numbers = could and bool(_PARTED.search(sample))
        comma = r"(?<!\d),|,(?!\d)" if self.in_numbers else ","
        self._separator = re.compile(rf"\s*(?:[;|\n]|{comma})\s*|[^\S\t]*\t[^\S\t]*|\s+")

    def is_ambiguous(self, run: str) -> bool:
        """Whether it is like `0,5`, in a file that does not show if that is one number or two."""
        is_open = self._mark != "." and not self.in_numbers
        return is_open and "," in run and bool(_DECIMAL.fullmatch(run))

    def cell(self, text: str) -> list[Cell]:
        """What a table's cell or a JSON string holds: a number, a list of them, or text."""
        whole = self._number(text)
        if isinstance(whole, str) and not _EITHER.fullmatch(whole):
            items = self.items(whole.strip("[]()"))
            numbers = sum(isinstance(item, float) for item in items)
            if numbers == len(items) > 1 or (numbers and whole.startswith("[")):
                return items
        return [whole]

    def items(self, text: str) -> list[Cell]:
        """The cells of a list, given without its brackets."""
        if not self.in_numbers and "\t\t" not in text:
            with suppress(ValueError):
                return list(map(float, text.split("," if "," in text else None)))
        words = self._separator.split(text.strip(",;| \t\n"))
        return [self._number(word.strip("\"'")) for word in words]

    def _number(self, word: str) -> Cell:
        if self._mark != ",":
            try:
                return float(word)
            except ValueError:
                pass
        if either := _EITHER.fullmatch(word := word.strip()):
            is_known = self._mark and either[1] == ","
            return float(word.replace(",", "." * (self._mark == ","))) if is_known else word
        grouped = _GROUPED.fullmatch(word)
        with suppress(ValueError):
            return float((word.replace(grouped[1], "") if grouped else word).replace(",", "."))
        return float("nan") if re.fullmatch(f"{MISSING}|", word) else word
