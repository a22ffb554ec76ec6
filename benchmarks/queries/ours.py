"""Our own searches, in process, through ask and tell."""

from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from benchmarks.queries.meter import Meter
from benchmarks.queries.problems.problem import Problem
from ga_vector.assembly.searches import build_search
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.evaluators.function import FunctionSettings
from ga_vector.search import recommend
from ga_vector.search.search import Search
from ga_vector.settings.objective import ObjectiveSettings
from ga_vector.settings.run import Settings
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.vector import VectorSettings

ROOT = Path(__file__).parents[2]
DEFAULT = "ga-vector"
UNGUIDED = "guide off"
CLASSIC = "rank-classic"
OURS = {
    DEFAULT: SearchSettings(),
    "screen": SearchSettings(guide="screen"),
    UNGUIDED: SearchSettings(guide="none"),
    CLASSIC: SearchSettings(**YAML(typ="safe").load(ROOT / f"configs/{CLASSIC}.yaml")["search"]),
}


def search_for(problem: Problem, name: str, seed: int) -> Search:
    settings = Settings(
        seed=seed,
        space=VectorSettings(start=problem.start.tolist(), bounds=problem.box.tolist()),
        evaluator=FunctionSettings(function=Path("benchmark:problem")),
        objective=ObjectiveSettings(residuals=problem.residuals),
        search=OURS[name],
    ).loaded()
    return build_search(settings, Trials(settings.objective.build(problem.names)))


def drive(search: Search, meter: Meter) -> None:
    """Return when the search stops by itself."""
    while not isinstance(batch := search.ask(), Stop):
        ids = search.trials.add(batch)
        search.tell(ids, np.array([meter.errors(vector) for vector in batch.candidates]))
        if (best := recommend.best(search.trials)) is not None:
            meter.prefer(best)
