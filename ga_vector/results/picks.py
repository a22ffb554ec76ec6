"""Which trials a run hands in, and how they do on the mock's test split."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats, Indices
from ga_vector.core.batch import Origin
from ga_vector.core.errors import InputError
from ga_vector.core.picks import Comparison, Pick
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.mock.surfaces import squared_error
from ga_vector.results.saved import SavedRun
from ga_vector.search import recommend
from ga_vector.search.recommend import LEADERS
from ga_vector.settings.run import Settings


@dataclass(frozen=True)
class Picked:
    ids: Indices
    """Answered trials of different candidates, the first choice first."""
    generalising: int = 0
    """How many of them lead as generalising vectors. The rest are the best by fitness."""
    shortfall: str = ""
    """Why there are fewer generalising vectors than were wanted."""


def picked(run: SavedRun, pick: Pick) -> Picked:
    if pick is Pick.BEST:
        return Picked(run.leaders)
    ids = recommend.generalising(run.trials)
    shortfall = "" if len(ids) == LEADERS else _shortfall(run, len(ids))
    return Picked(_filled(ids, run.leaders), len(ids), shortfall)


def compare(settings: Settings, trials: Trials, *, wary: bool) -> Comparison:
    ids, test_errors = recommend.generalising(trials), {}
    if trials.lowest is not None and (split := _test_split(settings, trials)) is not None:
        leaders = recommend.leaders(trials, wary=wary)
        picks = {Pick.BEST: leaders, Pick.GENERALISING: _filled(ids, leaders) if len(ids) else ids}
        test_errors = {
            pick: float(np.mean([squared_error(split, row) for row in trials.candidates[members]]))
            for pick, members in picks.items()
            if len(members)
        }
    return Comparison(len(ids), trials.findings.promised_ratio if len(ids) else 1, test_errors)


def _filled(ids: Indices, leaders: Indices) -> Indices:
    return np.append(ids, leaders[~np.isin(leaders, ids)])[:LEADERS]


def _test_split(settings: Settings, trials: Trials) -> Floats | None:
    evaluator = settings.evaluator
    if isinstance(evaluator, ErrorServerSettings) and evaluator.is_mock:
        with suppress(InputError):  # its table may have been moved or changed since the run
            surface = evaluator.mock.surface.build()
            return surface.test if len(surface.start) == trials.candidates.shape[1] else None
    return None


def _shortfall(run: SavedRun, answered: int) -> str:
    trials, settings = run.trials, run.settings
    if any(trials[id].origin is Origin.GENERALISING for id in trials.pending):
        return f"The run stopped with {answered} generalising vectors answered. Resume it for more."
    if answered:
        return f"Only {answered} of the generalising vectors got an answer."
    if settings.space.box() is None or not recommend.may_generalise(trials.objective):
        return (
            "Generalising vectors need real genes, and a minimised weighted sum of two errors "
            "with no gap or shrinkage."
        )
    if settings.space.is_named or getattr(settings.space, "constraints", None):
        return "Generalising vectors need plain weights, with no parameters or constraints."
    if settings.search.guide != "auto":
        return (
            f"With search.guide: {settings.search.guide} no generalising vectors are asked, as "
            "they are not bred. Resume with --set search.guide=auto to have them asked."
        )
    from ga_vector.search.guide.tradeoff import predict
    from ga_vector.search.surrogates.quadratic import coefficients

    is_trusted = predict(run.search, np.abs([trials.objective.weights])) is not None
    if is_trusted and run.stop is Stop.CONVERGED:
        return "The model promises no gain on unseen data, so no generalising vectors were asked."
    is_early = len(trials.ranked()) < coefficients(trials.candidates.shape[1]) + LEADERS
    if run.stop is not Stop.CONVERGED and (is_trusted or is_early):
        return (
            "The run has not got as far as generalising vectors, which come once it has found "
            "the optimum. Resume it."
        )
    return "There is no trusted model of both errors, so no generalising vectors were asked."
