"""What a column's name says. A name has a role only if all of it does: `loss_scale` is no loss."""

import re
from enum import Enum

_ALIASES = dict.fromkeys(["training", "trn", "tr", "te"], "train")
_ALIASES |= dict.fromkeys(["valid", "val", "vld", "cv", "dev", "eval", "ve"], "validation")
_MEASURE = r"err(or)?s?|loss(es)?|r?mse|mae|mean|squared?|costs?|values?|metrics?"
_FITNESS = r"fit(ness(es)?)?|scores?|objectives?|targets?|acc(uracy)?"
_RESULT = rf"{_MEASURE}|train(ing)?|val(id(ation)?)?|test"
_AROUND = rf"{_MEASURE}|{_FITNESS}|and|the|is|was|on|set"
_SUMMARY = r"best|total|average|avg|mean(?! squ)"
_ANOTHER = r"parents?|predicted|bounds|before|after crossover"
# The states of our own export, Optuna, MLflow and W&B.
FINISHED = {"answered", "reused", "complete", "completed", "finished", "done", "ok", "success"}
UNFINISHED = {"pending", "wrong", "stale", "withdrawn", "fail", "failed", "pruned", "running"}
TOOL_PREFIX = re.compile(r"^(.*[._/ ])?(params?|parameters?|config)[._/:](?=.)", re.IGNORECASE)


class Role(Enum):
    """The first pattern that matches all of a name's words, each followed by a space."""

    UNNAMED = ""
    ASIDE = rf"({_SUMMARY}) (({_RESULT}|{_FITNESS}) )+|({_ANOTHER}) .*"
    ERROR = rf"(?!mean $)(({_RESULT}) )+(\d+ )?"
    FITNESS = rf"(?!mean $)(({_RESULT}|{_FITNESS}) )+(\d+ )?"
    # With the columns that Optuna, MLflow, W&B and BayesianOptimization add to every table.
    BOOKKEEPING = (
        r"((run|trial|experiment|gen) )?(id|idx|index|name|no|num|number) |unnamed .*"
        r"|(row|run|trial|gene?|generation|iter|iteration|query|queries|evaluations?|total) "
        r"|(state|status|date|timestamp|runtime|duration|created|updated|notes|user|sweep) "
        r"|(datetime|start time|end time|tags|user attrs|system attrs|wandb) .*"
    )
    DOUBTFUL = r"(step|epoch|rank|seed|count|time|seconds|range) "  # bookkeeping, or a parameter
    VECTOR = (
        r"[vwx] |(.* )?(vec(tor)?|weight|gene|genome|chromosome|coef(ficient)?|param(eter)?"
        r"|candidate|individual|child|solution|population|start|initial|overfit|mutation)s? "
    )
    OTHER = ".*"


def role(name: str, width: int = 1) -> Role:
    text = "".join(f"{word} " for word in words(name))
    found = next(role for role in Role if re.fullmatch(role.value, text))
    is_list = width > 1 and name not in ("index", "range")  # as in `Query 3: [0.5, 2]`
    return Role.VECTOR if is_list and found in (Role.BOOKKEEPING, Role.DOUBTFUL) else found


def words(name: str) -> list[str]:
    """`errTrain2`, `errtrain2` and `ERR_TRAIN_2` alike as err, train, 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=err|ror|mse)(?=train|val)", " ", name[-200:])
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def subject(name: str) -> list[str]:
    """What a name is the measure of: `Val. loss` is of validation."""
    kept = [word for word in words(name) if not re.fullmatch(_AROUND, word)]
    return [_ALIASES.get(word, word) for word in kept]


def spellings(name: str) -> list[str]:
    """What a column may be the column of, from the surest reading to the loosest."""
    bare = TOOL_PREFIX.sub("", name)
    # A log puts a message before its label, and JSON a path.
    last = next(filter(subject, reversed(re.split(r"[ .]", name))), "")
    loose = [" ".join(subject(part)) for part in (name, last) if role(name) is not Role.ASIDE]
    return [bare if bare != name else "", name, " ".join(words(bare)), name.split(".")[-1], *loose]
