"""A caller's arguments, as the settings that they stand for."""

from collections.abc import KeysView, Mapping, Sequence
from dataclasses import fields
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.api.parameters import Choice, Float, Int
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import brief
from ga_vector.evaluators.base import EvaluatorSection
from ga_vector.evaluators.function import CALLER
from ga_vector.settings.loading import Loaded, load
from ga_vector.settings.run import Settings

StrPath = str | PathLike[str]
Start = ArrayLike | Mapping[str, Any] | Sequence[Mapping[str, Any]] | PathLike[str]


@runtime_checkable
class ScipyBounds(Protocol):
    lb: Any
    ub: Any


Bounds = ArrayLike | ScipyBounds | Mapping[str, Float | Int | Choice | tuple[float, float]]


def as_values(
    bounds: Bounds | None,
    start: Start | None,
    constraints: Sequence[str] | None,
    budget: int | None,
    seed: int | None,
    maximise: bool | None,
    residuals: bool | None,
    settings: Mapping[str, Any] | None,
) -> dict[str, Any]:
    """The loader's `values`. What was left out stays out, so that a file or a default gives it."""
    named = {
        **_space(bounds),
        "space.start": start,
        "space.constraints": constraints,
        "budget": budget,
        "seed": seed,
        "objective.goal": None if maximise is None else "maximise" if maximise else "minimise",
        "objective.residuals": None if residuals is None else bool(residuals),
    }
    return {key: _plain(value) for key, value in {**(settings or {}), **given(named)}.items()}


def log_file(history: StrPath | None) -> Path | None:
    """Checked now, since a log is not read until an answer has named the errors."""
    if history is not None and not (
        isinstance(history, str | PathLike) and Path(history).is_file()
    ):
        raise InputError(
            f"history: {brief(history)} is no file. Give a log of earlier queries, such as the "
            "evaluations.csv of an export. An Optimiser also takes them by "
            "tell(candidates, answers)."
        )
    return Path(history).absolute() if history else None


def function_section(name: str, errors: Sequence[str] | int | None) -> dict[str, Any]:
    """The `evaluator` of a function that the caller holds, and that no file could name."""
    section = {"kind": "function", "function": f"{CALLER}:{name}", "errors": errors}
    return {f"evaluator.{key}": value for key, value in given(section).items()}


def loaded_from(
    config: StrPath | None, values: Mapping[str, Any], stored: Mapping[str, Any] | None = None
) -> Loaded[Settings]:
    # Settings are laid over the stored ones, which would bring back a parameter that was dropped.
    if stored and (kept := values.get("space.parameters")):
        for name in stored["space"].get("parameters", {}).keys() - kept.keys():
            raise InputError(f"space.parameters: {name} cannot be dropped on resume.")
    return load(Settings, Path(config) if config else None, stored=stored, values=values)


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def given_names(section: EvaluatorSection) -> tuple[str, ...]:
    """The errors' names if the caller gave them. Otherwise the first answer will."""
    return section.names if "errors" in section.model_fields_set else ()


def _space(bounds: Bounds | None) -> dict[str, Any]:
    if isinstance(bounds, Mapping):
        return {"space.parameters": {name: _parameter(name, each) for name, each in bounds.items()}}
    if isinstance(bounds, ScipyBounds):
        pairs = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
        return {"space.bounds": pairs[0] if len(pairs) == 1 else pairs}
    return {"space.bounds": bounds}


def _parameter(name: str, parameter: object) -> object:
    # A list is no range: to scikit-learn's users it is a list of choices.
    if isinstance(parameter, tuple) and len(parameter) == 2:
        return Float(*parameter)
    if not isinstance(parameter, Float | Int | Choice | Mapping):
        raise InputError(
            f"space.parameters.{name}: should be Float(low, high), Int(low, high) or Choice([…])."
        )
    return parameter


def _plain(value: Any) -> Any:
    """The value as a settings file would hold it."""
    if isinstance(value, Float | Int | Choice):
        return {key.name: _plain(getattr(value, key.name)) for key in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range | KeysView):
        return [_plain(inner) for inner in value]
    if isinstance(value, PathLike):
        return fspath(value)
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value
