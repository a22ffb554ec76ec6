"""The search that a run's settings describe, and the history that it may start from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ga_vector.assembly.spaces import build_space
from ga_vector.core.batch import Batch, Hints
from ga_vector.core.errors import InputError
from ga_vector.core.trials import Trials
from ga_vector.core.wording import counted
from ga_vector.search.genetic.algorithm import GeneticAlgorithm
from ga_vector.search.search import Search
from ga_vector.search.strategies import STRATEGIES
from ga_vector.settings.run import Settings
from ga_vector.settings.vector import VectorSettings
from ga_vector.spaces.vector.projection import keeps
from ga_vector.spaces.vector.space import VectorSpace


def build_search(settings: Settings, trials: Trials, hints: Hints | None = None) -> Search:
    """From loaded settings, going on from these trials."""
    search = settings.search
    is_measured = search.guide != "none" and isinstance(settings.space, VectorSettings)
    if settings.objective.shrinkage and not is_measured:
        raise InputError(
            "objective.shrinkage: needs measured scales. Use a vector space with "
            "search.guide: auto."
        )
    space = build_space(settings.space, search)
    is_encoded = isinstance(space, VectorSpace) and not space.encoding.is_plain
    if settings.objective.shrinkage and is_encoded:
        raise InputError("objective.shrinkage: is for real genes, with no log, integer or choice.")
    trials.compare_by(space.keys)
    genetic = GeneticAlgorithm(space, search.population, search.selection, search.survival, hints)
    strategy = STRATEGIES[search.guide](genetic)
    return Search(trials, genetic, strategy, settings.seed, settings.evaluator.scrutiny)


def late_opening(settings: Settings, search: Search, hints: Hints) -> Batch | None:
    """What a search that began without its history would have asked first, and has not."""
    trials = search.trials
    first = build_search(settings, Trials(trials.objective), hints).ask()
    if isinstance(first, Batch) and (rest := first.only(trials.fresh(first.candidates))):
        return replace(rest, population=search.genetic.population(trials))
    return None


def read_hints(settings: Settings, history: Path, names: Sequence[str]) -> tuple[Hints, str]:
    """The rows of a user's old log, and in words what was read and what was left out."""
    if not isinstance(space := settings.space, VectorSettings):
        raise InputError(f"{history}: only a vector space can start from a history.")
    from ga_vector.inputs.history import History

    region, columns = space.domain().region, space.history_columns
    read = History(
        history,
        len(region.box.low),
        names,
        region.box.holds,
        parameters=space.choices(),
        gene_columns=columns.genes,
        error_columns=columns.errors,
    )
    broken = int((~keeps(region, read.vectors)).sum())
    notes = read.notes + [f"Outside the constraints: {counted(broken, 'row')}."] * bool(broken)
    return Hints(read.vectors, read.errors), f"{history.name}: {' '.join(notes)}"
