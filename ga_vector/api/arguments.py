"""A caller's arguments, as the settings that they stand for."""

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.evaluators.function import CALLER
from ga_vector.settings.loading import Loaded, load
from ga_vector.settings.run import Settings

StrPath = str | PathLike[str]
Start = ArrayLike | PathLike[str]


def as_values(
    bounds: ArrayLike | None,
    start: Start | None,
    budget: int | None,
    seed: int | None,
    maximise: bool,
    residuals: bool,
    settings: Mapping[str, Any] | None,
) -> dict[str, Any]:
    """The loader's `values`. What was left out stays out, so that a file or a default gives it."""
    named = {
        "space.bounds": bounds,
        "space.start": start,
        "budget": budget,
        "seed": seed,
        "objective.goal": "maximise" if maximise else None,
        "objective.residuals": residuals or None,
    }
    return {key: _plain(value) for key, value in {**(settings or {}), **given(named)}.items()}


def function_section(name: str, errors: Sequence[str] | int | None) -> dict[str, Any]:
    """The `evaluator` of a function that the caller holds, and that no file could name."""
    section = {"kind": "function", "function": f"{CALLER}:{name}", "errors": errors}
    return {f"evaluator.{key}": value for key, value in given(section).items()}


def loaded_from(
    config: StrPath | None, values: Mapping[str, Any], stored: Mapping[str, Any] | None = None
) -> Loaded[Settings]:
    return load(Settings, Path(config) if config else None, stored=stored, values=values)


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _plain(value: Any) -> Any:
    """The value as a settings file would hold it."""
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if isinstance(value, PathLike):
        return fspath(value)
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value
