"""Ask and tell, for those who own the loop."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.api.arguments import Start, StrPath, as_values, function_section, loaded_from
from ga_vector.api.result import best_of
from ga_vector.assembly.searches import build_search
from ga_vector.core.arrays import Floats, Genes
from ga_vector.core.errors import InputError
from ga_vector.core.progress import Scored
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.evaluators.answers import errors_in, is_blank, names_in
from ga_vector.evaluators.function import users_copy
from ga_vector.search import checks, recommend


class Optimiser:
    """The search alone: it evaluates nothing and records nothing.

    The arguments are those of `optimise`, and lead to the same candidates.
    """

    def __init__(
        self,
        bounds: ArrayLike | None = None,
        start: Start | None = None,
        *,
        budget: int | None = None,
        seed: int | None = None,
        maximise: bool = False,
        maximize: bool = False,
        residuals: bool = False,
        errors: Sequence[str] | int | None = None,
        config: StrPath | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        values = as_values(bounds, start, budget, seed, maximise or maximize, residuals, settings)
        loaded = loaded_from(config, values | function_section("tell", errors))
        with loaded.blame():
            self._settings = loaded.settings.loaded()
            section = self._settings.evaluator
            names = section.names if "errors" in section.model_fields_set else ()
            self._trials = Trials(self._settings.objective.build(names, is_new=True))
            self._search = build_search(self._settings, self._trials)
        self._asked: list[int] = []
        self.stop: Stop | None = None
        """Why `ask` gave nothing, once it has."""
        self.queries = 0
        """The answers told so far, failures included."""

    @property
    def best(self) -> Scored:
        return self._settings.space.naming().named(
            best_of(self._trials, recommend.best(self._trials))
        )

    @property
    def aim(self) -> str:
        """Such as "minimise loss + 0.1·size"."""
        return str(self._trials.objective)

    def ask(self) -> Genes:
        """`(count, genes)` candidates; none when the search is over. The same until `tell`."""
        self._asked = self._asked or self._next()
        return users_copy(self._trials.candidates[self._asked])

    def tell(self, answers: Iterable[object]) -> None:
        """For each candidate a number, several, or a dict of them; None or NaN if it failed."""
        if isinstance(answers, Mapping) or not isinstance(answers, Iterable):
            raise InputError("tell takes a list, with an answer for each candidate that ask gave.")
        ids, answers = self._asked, list(answers)
        if not ids:
            raise InputError("There is nothing to tell. Call ask first.")
        if len(answers) != len(ids):
            raise InputError(
                f"ask gave {len(ids)} candidates, and tell got {len(answers)} answers."
            )
        self._search.tell(ids, self._errors(answers))
        self._asked = []
        self.queries += len(ids)

    def _next(self) -> list[int]:
        """As in a run, the budget's last query is kept for a check if one is due."""
        search, trials, budget = self._search, self._trials, self._settings.budget
        room = sys.maxsize if budget is None else budget - self.queries
        count, last = self._settings.search.batch or 1, room == 1
        batch = search.check(last=last) if trials.pending else search.ask(count, last=last)
        if isinstance(batch, Stop) or not room:
            self.stop = batch if isinstance(batch, Stop) else Stop.BUDGET
            return []
        if batch:
            trials.add(batch)
        return (
            trials.pending[-1:] if checks.is_checking(trials) else trials.pending[: room - 1 or 1]
        )

    def _errors(self, answers: Sequence[object]) -> Floats:
        answered = {row: answer for row, answer in enumerate(answers) if not is_blank(answer)}
        known, section = self._trials.objective.names, self._settings.objective
        try:
            names = known or next(map(names_in, answered.values()), ())
            errors = np.full((len(answers), len(names)), np.nan)
            for row, answer in answered.items():
                errors[row] = errors_in(answer, names)
        except ValueError as error:
            raise InputError(f"tell: {error}.") from None
        section.check_signs(names, errors)
        if names != known:
            self._trials.rescore(section.build(names, is_new=True))
        return errors


Optimizer = Optimiser
