"""What a label says about its numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

_VECTOR = re.compile(r"\b(vec|weight|genes|genome|chrom|coef|param|candidate|individual|pop)")
_ERROR = re.compile(r"\b([tv]?err|[tv]e\b|r?mse|loss|cost|train|val(?!ue)|test)")
_SCORE = re.compile(r"\b(fit|score|objective)")
_NOUN = re.compile("|".join(kind.pattern for kind in (_VECTOR, _ERROR, _SCORE)))
_OTHERS = re.compile(
    r"\b(parent|predict|bound|range|(train|val)\w* (factor|weight|ratio|time|size)$)"
)
_ASIDE = re.compile(r"\b(best|total|sum|mean(?! squ| abs)|average|avg|min|max|before|crossover)\b")
_BOOKKEEPING = re.compile(
    r"\b(index|idx|id|no|num|number|row|unnamed|gen|generation|iter|iteration|step|epoch|rank|seed"
    r"|query|queries|evaluation|count|time|timestamp|date|seconds|status|origin|total$|gene$)\b"
)
_ALIASES = {"train": r"train|trn?\b", "validation": r"val(?!ue)|vld|cv\b|dev\b|ve\b|v ?err"}


@lru_cache(1024)
def _words(label: str) -> str:
    """`errTrain`, `ERR_TRAIN` and `errtrain` as `err train`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label).lower()
    return re.sub(r"(?<=err|ror|mse)(?=train|val)", " ", words)


def names_vector(label: str) -> bool:
    """True of `best weights`, and not of `vector errors`: the last word is the noun."""
    nouns = [noun[0] for noun in _NOUN.finditer(_words(label))]
    return bool(nouns and _VECTOR.match(nouns[-1]))


def names_result(label: str) -> bool:
    """Errors or a fitness."""
    words = _words(label)
    return bool(_ERROR.search(words) or _SCORE.search(words)) and not names_vector(label)


def names_score(label: str) -> bool:
    return bool(_SCORE.search(_words(label)))


def names_others(label: str) -> bool:
    """Numbers that are about something else than the row's own vector and answer."""
    return bool(_OTHERS.search(_words(label)))


def names_aside(label: str) -> bool:
    """Numbers that a log may add to its queries, such as the best so far, or may hold alone."""
    return bool(_ASIDE.search(_words(label)))


def names_bookkeeping(label: str) -> bool:
    return bool(_BOOKKEEPING.search(_words(label))) or names_others(label)


def errors_named(label: str, names: Sequence[str]) -> list[int]:
    """The errors that a label mentions, in its order."""
    patterns = (_ALIASES.get(name, re.escape(name) + r"\b") for name in map(_words, names))
    mentions = [re.search(rf"\b(?:{pattern})", _words(label)) for pattern in patterns]
    found = sorted((mention.start(), error) for error, mention in enumerate(mentions) if mention)
    return [error for _, error in found]


def gene_order(labels: dict[int, str], genes: int | None = None) -> list[int]:
    """Which of some single numbers are genes: a series like w0, w1, w2, or all that could be."""
    candidates = {
        place: label
        for place, label in labels.items()
        if label and not names_result(label) and not names_bookkeeping(label)
    }
    series: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, label in candidates.items():
        if numbered := re.fullmatch(r"(\D*)(\d{1,9})", label):
            series[numbered[1]].append((int(numbered[2]), place))
    for members in series.values():
        if len(members) == (genes or len(candidates)):
            return [place for _, place in sorted(members)]
    return list(candidates)
