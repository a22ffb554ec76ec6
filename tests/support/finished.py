"""Real runs of a Python function or of a preset, for the views to read."""

from pathlib import Path

import numpy as np

from ga_vector.evaluators.function import Function
from ga_vector.results.saved import SavedRun
from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.journal import stored_settings

CONFIGS = Path(__file__).parents[2] / "configs"
TOUR = {
    "budget": 16,
    "space": {"kind": "tour", "cities": 40, "local_search": False},
    "evaluator": {"kind": "tour-length"},
}


def paraboloids(vectors):
    """Two squared errors that disagree, so that there is a trade-off."""
    return np.column_stack([1 + ((vectors - centre) ** 2).sum(axis=1) for centre in (1, 2)])


def holed(vectors):
    """The paraboloids, with no answer for about one vector in five."""
    fails = (1e4 * vectors.sum(axis=1, keepdims=True)).astype(int) % 5 == 1
    return np.where(fails, np.nan, paraboloids(vectors))


def finished(folder, function=paraboloids, names=("train", "validation"), genes=3, **changes):
    """A saved run of a batch function: by default a plain GA, for 60 evaluations."""
    given = {
        "budget": 60,
        "space": {"kind": "vector", "start": [0.0] * genes, "bounds": [-10, 10]},
        "evaluator": {"kind": "function", "function": "math:fsum", "errors": list(names)},
        "search": {"guide": "none"},
    }
    settings = Settings.model_validate(given | changes)
    run(settings, folder, evaluator=function and Function(function, tuple(names), batched=True))
    return SavedRun.open(folder)


def preset(folder, name="sbx", **changes):
    """A saved run of a shipped preset, resumed if it exists. Two underscores stand for a dot."""
    values = {key.replace("__", "."): value for key, value in changes.items()}
    stored = stored_settings(folder) if folder.exists() else None
    file = None if stored else CONFIGS / f"{name}.yaml"
    run(load(Settings, file, stored=stored, values=values).settings, folder, resume=bool(stored))
    return SavedRun.open(folder)
