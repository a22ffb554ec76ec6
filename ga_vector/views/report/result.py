"""The head of the page: what the run found, what to hand in, and what to do next."""

from dataclasses import dataclass

from ga_vector.core.picks import Pick
from ga_vector.core.progress import Scored
from ga_vector.core.stop import Stop
from ga_vector.core.wording import MOST_NAMED
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.results.picks import compare, picked
from ga_vector.results.saved import SavedRun
from ga_vector.store.records import Fate
from ga_vector.views import advice
from ga_vector.views.words import as_json

LONGEST_CAUSE = 500


@dataclass(frozen=True)
class Offer:
    """A pick, by its first candidate."""

    title: str
    id: int
    scored: Scored
    text: str
    remarks: list[str]
    test_error: float | None
    """The whole pick's mean, on the mock's test split."""
    command: str


def offers(run: SavedRun, program: str) -> list[Offer]:
    """The best, and the generalising pick if the run has one."""
    if run.best is None:
        return []
    space, comparison = run.settings.space, compare(run.settings, run.trials, wary=run.is_wary)
    noun = "parameters" if space.is_named else "vector" if space.box() else space.kind
    doubted = None if run.doubted is None else run.scored(run.doubted)
    doubts = list(advice.doubts(run.scored(run.best), run.confirmed, doubted))
    firsts = {Pick.BEST: (run.best, doubts)}
    if comparison.generalising:
        first = int(picked(run, Pick.GENERALISING).ids[0])
        firsts[Pick.GENERALISING] = first, [advice.promise(comparison)]
    elif isinstance(run.settings.evaluator, ErrorServerSettings):
        doubts.append(picked(run, Pick.GENERALISING).shortfall)
    return [
        Offer(
            f"the {pick} {noun}",
            id,
            run.scored(id),
            as_json(space.naming(), run.trials.candidates[id]),
            remarks,
            comparison.test_errors.get(pick),
            advice.export_command(run.folder, pick, program),
        )
        for pick, (id, remarks) in firsts.items()
    ]


def error_names(run: SavedRun) -> tuple[str, ...]:
    """Those to show beside the fitness: the first few, unless the only one is the fitness."""
    best = None if run.best is None else run.scored(run.best)
    return run.names[:MOST_NAMED] if best and [*best.errors.values()] != [best.fitness] else ()


def cause(run: SavedRun) -> str:
    """What the evaluator last said, if that is why the run stopped."""
    failures = [each.note for each in run.requests if each.note and each.fate is not Fate.ANSWERED]
    if not failures or run.stop not in (Stop.REFUSED, Stop.FAILING):
        return ""
    return failures[-1][:LONGEST_CAUSE]


def outlook(run: SavedRun) -> str:
    if run.stop is Stop.CONVERGED:
        return "The search expects no gain from more queries."
    return "" if run.stop in advice.FINISHED else advice.outlook(run.trials)
