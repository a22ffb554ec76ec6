"""The search's own words, in plain ones: how a candidate was made, and the operators' names."""

from dataclasses import dataclass
from typing import Self

from ga_vector.assembly.spaces import build_space
from ga_vector.core.batch import Origin
from ga_vector.section import Section
from ga_vector.settings.run import Settings
from ga_vector.settings.tour import TourSettings


@dataclass(frozen=True)
class Term:
    name: str
    meaning: str


ORIGINS = {
    Origin.START: Term("start", "given by the user"),
    Origin.SEED: Term("seed", "made for the first population"),
    Origin.PROBE: Term(
        "probe", "a change to one earlier candidate, to measure the errors' response"
    ),
    Origin.OFFSPRING: Term("child", "bred from two parents by selection, crossover and mutation"),
    Origin.MODEL: Term(
        "model step", "a move toward the optimum of a model fitted to the answers, and no child"
    ),
    Origin.RANDOM: Term("random draw", "drawn at random"),
    Origin.GENERALISING: Term(
        "generalising vector", "a step from the best that should do better on unseen data"
    ),
    Origin.SCRIPT: Term("script's query", "asked by the user's own script"),
    Origin.GIVEN: Term("given", "told by the user, and never proposed"),
    Origin.CHECK: Term("check", "asked again, to bear its answer out"),
    Origin.SUSPECT: Term("check", "asked again, as its answer was at odds with the others"),
    Origin.CONTROL: Term("check", "asked again, to see whether the evaluator had changed"),
}
RESUMED = (
    "The run's settings or its evaluator changed along the way. Fitness and the operators' names "
    "are the present ones."
)
# An operator that is not here goes by its `kind`.
TITLES = {
    "roulette": "roulette-wheel selection",
    "sbx": "simulated binary crossover (SBX)",
    "gaussian": "Gaussian mutation",
    "pmx": "partially mapped crossover (PMX)",
    "pmx-or-order": "partially mapped or order crossover",
    "matched": "matched-piece crossover",
}


@dataclass(frozen=True)
class Operators:
    """The names of those in a run's present settings."""

    selection: str
    crossover: str
    mutation: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        search, space = settings.search, settings.space
        selection = _title(search.selection, "selection")
        if not isinstance(space, TourSettings):
            built = vars(build_space(space, search))
            crossover, mutation = (_title(built[role], role) for role in ("crossover", "mutation"))
            return cls(selection, crossover, mutation)
        # A tour's space is not built, since that takes numba.
        crossover = _title(search.crossover, "crossover") if search.crossover else "patch grafting"
        mutations = [_title(search.mutation, "mutation")] if search.mutation else []
        mutations += ["random kicks, repaired by local search"] * space.local_search
        return cls(selection, crossover, ", then ".join(mutations) or "rearrange mutation")


def _title(operator: Section, role: str) -> str:
    kind = dict(operator)["kind"]
    return TITLES.get(kind, f"{kind} {role}")
