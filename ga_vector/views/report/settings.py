"""How a run was set up, by the dotted keys that `--set` takes."""

import json
import re
from collections.abc import Iterator, Mapping

from ga_vector.results.saved import SavedRun

LONGEST = 90


def table(run: SavedRun) -> dict[str, str]:
    unused = () if run.settings.evaluator.is_mock else "evaluator.mock."
    return {key: shown(key, each) for key, each in flat(run).items() if not key.startswith(unused)}


def flat(run: SavedRun) -> dict[str, object]:
    return dict(_leaves(run.settings.model_dump(mode="json", exclude_none=True)))


def shown(key: str, value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    if key == "evaluator.url":  # a page gets passed on, and any value after the ? may be a token
        text = re.sub(r"([?&][^&=]*=)[^&]+", r"\1…", text)
    return text if len(text) <= LONGEST else text[:LONGEST] + "…"


def _leaves(section: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in section.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
