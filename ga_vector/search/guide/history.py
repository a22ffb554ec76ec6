"""What a user's old log can be trusted to say.

Real logs hold rounded rows, and rows paired with another vector's errors. A robust quadratic fit
finds them, and the evaluator is asked for the best row before any is used.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Hints
from ga_vector.core.trials import State, Trials
from ga_vector.search import constants
from ga_vector.search.surrogates.quadratic import coefficients
from ga_vector.search.surrogates.robust import RobustQuadratics
from ga_vector.search.surrogates.rounding import rounding
from ga_vector.spaces.vector.space import VectorSpace


@dataclass(frozen=True)
class History:
    """The rows worth modelling, best first."""

    candidates: Floats
    errors: Floats
    noise: float
    fit: RobustQuadratics | None = None
    """Where one quadratic of each error explains the log."""
    agreeing: int = 0
    disagreeing: int = 0

    @classmethod
    def of(cls, candidates: Floats, errors: Floats, points: Floats) -> "History":
        """From rows that are sorted, best first."""
        most, enough = constants.HISTORY_ROWS, coefficients(points.shape[1])
        if (
            points.shape[1] <= constants.HISTORY_AXES
            and len(points) > enough + 2
            and np.abs(errors).max() < 1e150
        ):
            spread = np.linspace(0, len(points) - 1, min(len(points), most)).astype(np.intp)
            fit = RobustQuadratics(points[spread], errors[spread])
            agrees = fit.agrees(points, errors)
            if fit.noise < constants.TIGHT and agrees.sum() > enough + 2:
                sound = spread[agrees[spread]]
                telling = sound[fit.most_telling(points[sound], errors[sound])]
                rows = np.union1d(np.flatnonzero(agrees)[: enough // 2], telling)
                return cls(
                    candidates[rows],
                    errors[rows],
                    fit.noise,
                    fit,
                    int(agrees.sum()),
                    int((~agrees).sum()),
                )
        return cls(
            candidates[:most], errors[:most], max(constants.UNCHECKED_NOISE, rounding(errors))
        )

    def is_confirmed(self, row: int, answer: Floats) -> bool:
        tight = max(constants.DISAGREEING * self.noise, constants.SAME_COST)
        allowed = (tight if self.fit else constants.CONFIRMED_WITHIN) * np.abs(answer).sum()
        return bool(np.abs(answer - self.errors[row]).max() <= allowed)


@dataclass(frozen=True)
class Review:
    history: History | None = None
    """Once the evaluator has borne it out."""
    unconfirmed: Sequence[Floats] = ()
    """The row to ask for first, if any."""
    notices: Sequence[str] = ()

    @classmethod
    def of(
        cls, hints: Hints, trials: Trials, space: VectorSpace, known: dict[bytes, History]
    ) -> "Review":
        """A best row that proves wrong is dropped, and the rest judged again."""
        struck: list[Floats] = []
        while len(struck) < min(constants.STRIKES, len(hints.errors)):
            if (key := b"".join(each.tobytes() for each in struck)) not in known:
                known[key] = _without(hints, struck, trials, space)
            history = known[key]
            inside = np.flatnonzero(
                (space.repair(history.candidates) == history.candidates).all(axis=1)
            )
            if not len(inside):
                return cls(history)
            candidate = history.candidates[inside[0]] + 0.0
            if (id := trials.id_of(candidate)) is None or trials.states[id] == State.PENDING:
                return cls(unconfirmed=[candidate])
            if history.is_confirmed(inside[0], trials.errors[trials.standing_for(id)]):
                return cls(
                    history, notices=[_verdict(history, len(struck), len(hints.errors), space)]
                )
            struck.append(candidate)
        return cls(
            notices=["The evaluator contradicts the history's best rows, so it is not used."]
        )


def _without(hints: Hints, struck: list[Floats], trials: Trials, space: VectorSpace) -> History:
    order = np.argsort(trials.objective.costs(hints.errors, hints.candidates), kind="stable")
    for candidate in struck:
        is_other = (hints.candidates[order] != candidate).any(axis=1)
        order = order[is_other] if is_other.any() else order
    candidates = hints.candidates[order]
    return History.of(candidates, hints.errors[order], space.encoding.encode(candidates))


def _verdict(history: History, struck: int, rows: int, space: VectorSpace) -> str:
    if np.count_nonzero(space.encoding.box.width) > constants.MOST_AXES:
        return f"With over {constants.MOST_AXES} genes, only the history's best row is used."
    if history.fit:
        dropped = f"{history.disagreeing + struck:,} of {rows:,}"
        return f"The history fits one quadratic. Rows that disagree, and are left out: {dropped}."
    dropped = f" Rows that it contradicts, and that are left out: {struck}." * bool(struck)
    return f"The evaluator bears out the history's best row; the others cannot be checked.{dropped}"
