"""Text as rows: a table under its header, or a log whose numbers are named by the words before."""

import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, zip_longest
from pathlib import Path

from ga_vector.core.errors import InputError
from ga_vector.inputs.notation import MISSING, Notation
from ga_vector.inputs.sheet import Field, Row

Lines = Iterator[tuple[int, list[str]]]
TITLE_LINES, MAX_DEPTH, MAX_LIST_CHARACTERS = 30, 100, 2_000_000
_TOTALS = re.compile(r'(?im)\n"?(?:total|sum|mean|average)s?"?(?:[,;\t][-+.\de" ]*+){2,}+$')
_DATA = re.compile(r'\{|\[\s*-?\d|(?<![\w.:/-])-?\d[-+.\deE]*+[,;\t| "]++-?[\d.]++(?![:/-])')
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]{3,5}[!?]|\d+[: ]).*")
_MOMENT = r"\b\d++(?:[-/.]\d\d?[-/.]\d{4}|[-/]\d\d[-/][\dT:.+]+|:\d\d:[.\d]+(?:,\d{3}(?=[ \]]))?)"
# Whatever begins like a number is taken whole, so that a slip such as `2.5x` cannot pass for one.
_NUMBER = rf"""(?: (?:[-+$€£<>~]{{0,2}}|[*×^][ ]?|[eE]-) \.?\d | \.\.\.(?=[\s,]+-?\d)
    | (?:[-+]?(?i:nan|inf(?:inity)?)|{MISSING})(?!\w) ) [^\s,;|"'()\[\]{{}}:=]*+"""
_WORD = rf"""(?P<quote>["']?) (?!{_NUMBER}) (?P<word> [^\W\d][\w.-]*+ ) (?P=quote)"""
_TOKEN = re.compile(
    rf""" (?P<end> \n )
    | (?P<index> ^[ ]*\#?\d++ (?= [:.)][ ] | [ ,;\t]+"?[\[(] ) | \A\d++ (?=[ ][^\W\d]{{4}}) )
    | (?<![\w.]) (?! (?<=[^\W\d][ ]) \d+[ ]?[:=][ ]*(?:\[|[-+.\deE]+[ ]*$) )  # not `gene 3: 0.5`
      (?P<run> {_NUMBER} (?: (?:[^\S\n]|[,;|"'])++ {_NUMBER} | [,;\t][ ]?\w++(?=[,;\t]|$) )*+ )
    | \[ (?![ ]*(?!nan|inf)[^\W\d]\w*[ ]) (?P<list> [^\[\](){{}}:=]*+ ) \]  # not `[epoch 3]`
    | \( (?=\s*[-+.\d][^()]*,) (?P<tuple> [^\[\](){{}}:=]*+ ) \)
    | (?P<accountants_negative> \( [\d.][-+.\deE]*+ \) )
    | (?P<open> [\[{{] | \( (?![^()\[\d\n]{{0,200}}\)) ) | (?P<close> [\]}})] )
    | (?: = | [:,] (?=[ ]*["']?[\w.-]+["']?[ ]*(?:[,}}]|$)) ) [ ]* {_WORD} (?![ ]*[:=(]|,[ ]*-?\d)
    """,
    re.VERBOSE | re.MULTILINE,
)


def text_rows(text: str, notation: Notation, file: Path) -> Iterator[Row]:
    text, totals = _TOTALS.subn("\n", text)
    try:
        header, lines, title = _header(text, notation)
        yield from _table(header, lines, notation, file) if header else _log(text, notation, file)
    except csv.Error as error:
        raise InputError(f"{file}: {error}. Is a quotation mark left open?") from None
    if totals or re.search(r"\d", title):  # as a column of text, it is noted among what is left out
        yield 0, [("lines of titles or totals", ["text"])]


def _header(text: str, notation: Notation) -> tuple[list[str], Lines, str]:
    """Names above a row that fits them and has a number, the lines under them, and the title."""
    top = (head := text[:1_000_000]).split("\n")[:TITLE_LINES]
    for number, line in enumerate(top, 1):
        for delimiter in ",;\t| " if len(line) < csv.field_size_limit() else "":
            _, header = next(_lines(line.lstrip("# "), delimiter, 0), (0, []))
            _, row = next(_lines(head, delimiter, number), (0, [])) if header[1:] else (0, [])
            fits = 1 < len(row) <= len(header)
            if delimiter == " ":  # pandas and R print no heading over the index
                header[:0] = [""] * (len(row) > len(header) and row[0] in ("0", "1"))
                fits = len(row) == len(header) and not re.search(r"[;\t:=,]", line + "".join(row))
            whole = all(cell.count("[") == cell.count("]") for cell in row)
            if fits and whole and _numbers(row, notation) and _is_header(header, row, notation):
                return header, _lines(text, delimiter, number), "".join(top[: number - 1])
        if _DATA.search(line) and not line.startswith("#"):
            break
    return [], iter(()), ""


def _is_header(cells: list[str], row: list[str], notation: Notation) -> bool:
    """Words, or the columns' numbers as pandas writes them."""
    numbers = _numbers(cells, notation)
    least = 1 if not cells[0] else 2 if numbers != cells else 4 - ("." in "".join(row))
    counting = len(numbers) >= least and numbers == list(map(str, range(len(numbers))))
    return (counting or not numbers) and not re.search(r"[{=]|\[[-\d\s]", "".join(cells))


def _numbers(cells: list[str], notation: Notation) -> list[str]:
    return [cell for cell in cells if cell and notation.cell(cell) != [cell]]


def _lines(text: str, delimiter: str, skip: int) -> Lines:
    """Each line's number and cells, less the empty ones that trailing delimiters leave."""
    lines = islice(io.StringIO(text), skip, None)
    for row in (rows := csv.reader(lines, delimiter=delimiter, skipinitialspace=True)):
        if any(map(str.isalnum, "".join(row))) and not _COMMENT.match(row[0]):
            while not row[-1].strip():
                row.pop()
            yield skip + rows.line_num, list(map(str.strip, row))


def _table(header: list[str], lines: Lines, notation: Notation, file: Path) -> Iterator[Row]:
    known = set(header) - {""}
    for line, cells in lines:
        if len(known.intersection(cells)) > 1 and _is_header(cells, ["."], notation):
            header = cells  # one table under another
        elif len(cells) > len(header):
            raise InputError(f"{file}: line {line} has {len(cells)} cells, more than the header.")
        elif len(cells) > 1 or not cells[0][0].isalpha():  # not a footnote
            named = zip_longest([header[0] or "index", *header[1:]], cells, fillvalue="")
            yield line, [(name or "blank", notation.cell(c)) for name, c in named if name or c]


def _log(text: str, notation: Notation, file: Path) -> Iterator[Row]:
    """A row is a line, with those that an open bracket joins to it, or an item of a list."""
    text = re.sub(_MOMENT, "", _COMMENT.sub("", text)) + "\n"
    fields: list[Field] = []
    brackets: list[tuple[str, str, int]] = []  # the kind, name and line of each that is open
    line, began, after, heading = 1, 1, 0, ""
    for token in _TOKEN.finditer(text):
        kind, words = token.lastgroup or "", text[max(after, token.start() - 200) : token.start()]
        bracket, outer, _ = brackets[-1] if brackets else ("", heading, 0)
        if kind == "close" and bracket + token[0] not in ("[]", "()", "{}"):
            continue
        after, found, name = token.end(), token[kind], _name(words, outer, bool(bracket))
        is_item = bracket == "[" and token[0][0] in "[({"
        if fields and (is_item or (kind == "end" and not bracket)):
            yield began, fields
            fields = []
        began = began if fields else line
        if kind == "end":
            if words.strip(" -:") and not bracket:
                heading = name if words.rstrip().endswith((":", "=")) else ""
        elif kind == "open" and len(brackets) < MAX_DEPTH:
            brackets.append((found, "" if is_item and found == "{" else name, line))
        elif kind == "close":
            brackets.pop()
        elif kind == "open" or len(found) > MAX_LIST_CHARACTERS:
            raise InputError(f"{file}: line {line} has too many brackets, or too long a list.")
        elif kind == "run" and notation.is_ambiguous(found):
            advice = "Write decimals with a point, and a list as [1, 2]."
            raise InputError(f"{file}: line {line}: is {found} one number or two? {advice}")
        else:
            cells = notation.items(found)
            name = name.rstrip(" 0123456789") if len(cells) > 1 else name  # as in `Vector 3`
            fields.append(("index" if kind == "index" else name, cells))
        line += token[0].count("\n")
    if brackets:
        raise InputError(f"{file}: line {brackets[-1][2]} opens a bracket that is never closed.")


@lru_cache(1024)
def _name(words: str, outer: str, in_brackets: bool) -> str:
    """The last phrase before a value, or else the name of its bracket or heading."""
    phrases = [re.findall(r"\w+", phrase) for phrase in re.split(r"[:=;|]|,(?![^(]*\))", words)]
    name = " ".join(next(filter(None, reversed(phrases)), []))
    return f"{outer}.{name}" if in_brackets and outer and name else name or outer
