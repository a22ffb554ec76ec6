"""What a caller tells an `Optimiser`, checked, as arrays and as trials."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.errors import InputError
from ga_vector.core.objective import Objective
from ga_vector.core.secrets import brief
from ga_vector.core.trials import State, Trials
from ga_vector.evaluators.answers import errors_in, is_blank, names_in
from ga_vector.search import checks
from ga_vector.settings.objective import ObjectiveSettings
from ga_vector.settings.space import SpaceSettings
from ga_vector.settings.vector import VectorSettings


def paired(
    candidates: Any, answers: Any, space: SpaceSettings, trials: Trials
) -> tuple[Genes, list[object]]:
    """`(count, genes)` and an answer for each, from one candidate or from several."""
    rows = _rows(candidates, space)
    if rows.ndim == 1 and rows.size:
        rows, answers = rows[None], [answers]
    elif isinstance(answers, Mapping) or not isinstance(answers, Iterable):
        answers = [answers]
    if len(answers := list(answers)) != len(rows):
        raise InputError(f"tell got {len(rows)} candidates, and {len(answers)} answers.")
    if isinstance(space, VectorSettings):
        if any(trials.id_of(row) is None for row in rows):
            _check_within(space, rows)
        return rows, answers
    with np.errstate(invalid="ignore"):
        labels = rows.astype(trials.candidates.dtype)
    if (labels != rows).any() or len(trials.fresh(labels)):
        raise InputError("tell: only a vector space takes candidates that ask did not give.")
    return labels, answers


def errors_of(
    answers: Sequence[object], objective: Objective, section: ObjectiveSettings
) -> tuple[Floats, Objective]:
    """`(count, errors)`, and the objective: a new one if these are the first to name the errors."""
    answered = {row: answer for row, answer in enumerate(answers) if not is_blank(answer)}
    try:
        names = objective.names or next(map(names_in, answered.values()), ())
        errors = np.full((len(answers), len(names)), np.nan)
        for row, answer in answered.items():
            errors[row] = errors_in(answer, names)
    except ValueError as error:
        raise InputError(f"tell: {error}.") from None
    section.check_signs(names, errors)
    return errors, objective if names == objective.names else section.build(names, is_new=True)


def add_given(trials: Trials, rows: Genes) -> list[int]:
    """A pending trial for each row: the one that was proposed, or else one that is added now.

    A candidate that has an answer already gets a second, as it would from a check.
    """
    if len(fresh := trials.fresh(rows)):
        # To the strategy they are further answers since its last proposal, and no generation.
        batch = Batch.of("given by the caller", rows[fresh], Origin.GIVEN)
        if previous := trials.previous:
            batch = replace(batch, population=previous.population)
        trials.add(batch, len(trials.order) - len(trials.recent))
    ids: dict[int, None] = {}
    for row in rows:
        first = trials.id_of(row)
        assert first is not None
        group = trials.repeats.get(trials.first_of(first), [first])
        free = [id for id in group if trials.states[id] == State.PENDING and id not in ids]
        free = free or trials.add(checks.repeat(trials, first, "told again")).tolist()
        ids[free[0]] = None
    return list(ids)


def _rows(candidates: Any, space: SpaceSettings) -> Floats:
    def genes(each: Any) -> Any:
        return space.candidate(each) if isinstance(each, Mapping) else each

    try:
        is_plain = isinstance(candidates, Mapping) or hasattr(candidates, "__array__")
        rows = np.array(genes(candidates) if is_plain else list(map(genes, candidates)), float)
    except InputError as error:
        raise InputError(f"tell: {error}") from None
    except (TypeError, ValueError, OverflowError):
        rows = np.empty(())
    if rows.ndim not in (1, 2):
        raise InputError(
            f"tell takes one candidate or a list of them, as ask gives them, and got "
            f"{brief(candidates)}."
        )
    rows += 0.0  # which turns -0.0 into 0.0
    return rows


def _check_within(space: VectorSettings, rows: Floats) -> None:
    """They must be what a start must be."""
    if rows.shape[1] != (genes := len(space.box().low)):
        raise InputError(f"tell: a candidate has {rows.shape[1]} genes, and the space {genes}.")
    if fault := space.domain().first_fault(rows):
        raise InputError(f"tell: vector {fault[0] + 1}: {fault[1]}.")
