"""How every view writes numbers, times and other people's text."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from itertools import islice
from math import isfinite
from typing import TYPE_CHECKING

import numpy as np

from ga_vector.core.arrays import Genes
from ga_vector.core.progress import Scored, Value
from ga_vector.core.secrets import masked
from ga_vector.core.stop import Stop
from ga_vector.core.wording import MOST_NAMED
from ga_vector.runtime import shell

if TYPE_CHECKING:
    from ga_vector.spaces.vector.parameters import Naming

GENES_SHOWN = 30
MOST_DIGITS = 17
"""Enough for any float."""
NO_ANSWER = "no answer"
UNCONFIRMED = "The best's answer has not been confirmed. A resume asks for it again."
MOCK = "mock server"
FROM_MOCK = "These answers came from the mock server, not a real one."
HEADLINES = {
    Stop.CONVERGED: "Converged",
    Stop.EXHAUSTED: "Nothing left to try",
    Stop.TARGET: "Target reached",
    Stop.BUDGET: "Out of budget",
    Stop.TIME: "Out of time",
    Stop.QUOTA: "Out of quota",
    Stop.REFUSED: "Refused",
    Stop.FAILING: "No answers coming",
    Stop.INTERRUPTED: "Interrupted",
    Stop.CALLBACK: "Stopped by the callback",
    Stop.WAITING: "Waiting for scores",
    Stop.SCRIPT: "Recorded from a script",
}


def printable(text: str) -> str:
    """The text with no key, and its control characters spelt out so that none drives a terminal."""
    text = masked(text, outside=False)
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def command_line(*words: object) -> str:
    """The words, quoted so that they can be pasted into the user's shell."""
    if not shell.WINDOWS:
        return shlex.join(map(str, words))
    return " ".join(_windows_word(str(word)) for word in words)


def _windows_word(word: str) -> str:
    """Double quotes are the only kind that both cmd and PowerShell read."""
    if re.fullmatch(r"[\w.:=+/\\-]+", word):
        return word
    # A backslash escapes only where it leads up to a quote, the closing one included.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '\\"') + '"'


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(max(seconds, 0))))


def moment(since_epoch: float) -> str:
    time = datetime.fromtimestamp(since_epoch).astimezone()
    year = f" {time.year}" * (time.year != datetime.now().year)
    return f"{time:%a %d %b}{year} {time:%H:%M:%S %Z}"


def number(value: float, digits: int = 6) -> str:
    """As people write it: 0.25, 923,288, 1.34561e10. Whole digits are never rounded away."""
    if not isfinite(value):
        return NO_ANSWER
    if value == 0 or 1e-3 <= abs(value) < 1e8:
        # Adding zero turns -0.0 into 0.0.
        return f"{value + 0.0:,.{max(digits, len(str(round(abs(value)))))}g}"
    return scientific(value, digits)


def scientific(value: float, digits: int = 6) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.') if '.' in mantissa else mantissa}e{int(exponent)}"


def roughly(value: float) -> str:
    """To two digits, even where there are more whole ones."""
    return scientific(value, 2) if abs(value) >= 1e4 else number(value, 2)


def listed(candidate: Genes, most: int | None = None) -> str:
    """Exact genes in JSON's form; past `most` of them, a count of the rest."""
    genes = [repr(gene) for gene in candidate[:most].tolist()]
    if len(genes) < len(candidate):
        genes.append(f"… {len(candidate) - len(genes):,} more")
    return f"[{', '.join(genes)}]"


def assigned(
    values: Mapping[str, Value], most: int | None = None, digits: int | None = None
) -> str:
    """Such as `rate=0.01, kernel=rbf`; past `most` of them, a count of the rest."""
    pairs = [f"{name}={value_of(values[name], digits)}" for name in islice(values, most)]
    if len(pairs) < len(values):
        pairs.append(f"… {len(values) - len(pairs):,} more")
    return ", ".join(pairs)


def value_of(value: Value, digits: int | None = None) -> str:
    """A parameter's value as settings spell it. Without `digits`, a float is exact."""
    if isinstance(value, float) and digits:
        return number(value, digits)
    return value if isinstance(value, str) else json.dumps(value)


def errors_to_list(best: Scored) -> Mapping[str, float]:
    """None of them if there are many, or if the only one is the fitness."""
    is_fitness = list(best.errors.values()) == [best.fitness]
    return {} if is_fitness or len(best.errors) > MOST_NAMED else best.errors


def as_json(naming: "Naming", candidate: Genes) -> str:
    """A list of genes, or an object of named parameters."""
    if naming.is_named:
        return json.dumps(naming.values(candidate), ensure_ascii=False)
    return listed(candidate)


def told_apart(values: Iterable[float], least: int = 6) -> int:
    """The fewest digits, from `least` up, with which different values read differently."""
    different = {value for value in values if isfinite(value)}
    for digits in range(least, MOST_DIGITS):
        if len({number(value, digits) for value in different}) == len(different):
            return digits
    return MOST_DIGITS


def percentage(share: float, digits: int = 3) -> str:
    return f"{np.format_float_positional(100 * share, digits, fractional=False, trim='-')}%"


def gain(
    start: float, best: float, maximise: bool, least_ratio: float = 2, is_absolute: bool = False
) -> str:
    """How far the best fitness is ahead of the start's, as a ratio from `least_ratio` up."""
    lead = best - start if maximise else start - best
    if lead <= 0:
        return "no better"
    direction = "higher" if maximise else "lower"
    least = min(start, best)
    if is_absolute or least <= 0 or not isfinite(ratio := max(start, best) / least):
        return f"{number(lead, 4)} {direction}"
    if ratio >= least_ratio:
        return f"{number(ratio, told_apart([1, ratio], 3))}× {direction}"
    return f"{percentage(lead / start)} {direction}"
