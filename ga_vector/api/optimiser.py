"""Ask and tell, for those who own the loop."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.api.arguments import Start, StrPath, as_values, function_section, loaded_from
from ga_vector.api.result import best_of
from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.facts import Brood
from ga_vector.core.progress import Scored
from ga_vector.core.stop import Stop
from ga_vector.evaluators.answers import UNNAMED, errors_in, is_blank, names_in
from ga_vector.evaluators.function import users_copy
from ga_vector.search.genetic import Search
from ga_vector.search.objective import Objective
from ga_vector.settings.run import Settings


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
        errors: Sequence[str] | None = None,
        config: StrPath | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        values = as_values(bounds, start, budget, seed, maximise, settings)
        loaded = loaded_from(config, values | function_section("tell", errors))
        with loaded.blame():
            self._settings = loaded.settings.loaded()
            section = self._settings.evaluator
            self._names = section.names if "errors" in section.model_fields_set else None
            self._search = search_for(self._settings, self._names)
        self._unnamed: list[Brood] = []
        """Broods that were told before any answer showed what the errors are."""
        self._asked: Brood | Stop | None = None
        self.queries = 0
        """The answers told so far, failures included."""

    @property
    def best(self) -> Scored:
        return best_of(self._search.archive)

    @property
    def stop(self) -> Stop | None:
        """Why `ask` gave nothing, once it has."""
        return self._asked if isinstance(self._asked, Stop) else None

    def ask(self) -> Genes:
        """`(count, genes)` candidates; none when the search is over. The same until `tell`."""
        if self._asked is None:
            self._asked = self._search.ask()
            if isinstance(self._asked, Brood) and not self._room:
                self._asked = Stop.BUDGET
        if isinstance(self._asked, Stop):
            return users_copy(self._search.archive.candidates[:0])
        return users_copy(self._asked.candidates[: min(self._room, len(self._asked))])

    def tell(self, answers: Iterable[object]) -> None:
        """For each candidate a number, several, or a dict of them; None or NaN if it failed."""
        if isinstance(answers, Mapping) or not isinstance(answers, Iterable):
            raise InputError("tell takes a list, with an answer for each candidate that ask gave.")
        brood, answers = self._asked, list(answers)
        if not isinstance(brood, Brood):
            raise InputError("There is nothing to tell. Call ask first.")
        if len(answers) != (count := min(self._room, len(brood))):
            raise InputError(f"ask gave {count} candidates, and tell got {len(answers)} answers.")
        answered = {row: answer for row, answer in enumerate(answers) if not is_blank(answer)}
        try:
            names = self._names or next(map(names_in, answered.values()), None)
            errors = np.full((len(brood), len(names or UNNAMED)), np.nan)
            for row, answer in answered.items():
                errors[row] = errors_in(answer, names or UNNAMED)
        except ValueError as error:
            raise InputError(f"tell: {error}.") from None
        errors[~np.isfinite(errors).all(axis=1)] = np.nan
        if names is None:
            self._unnamed.append(brood)
        elif self._names is None:
            self._search, self._names = search_for(self._settings, names), names
            for earlier in self._unnamed:
                self._search.tell(earlier, np.full((len(earlier), len(names)), np.nan))
        self._search.tell(brood, errors)
        self._asked = None if count == len(brood) else Stop.BUDGET
        self.queries += count

    @property
    def _room(self) -> int:
        budget = self._settings.budget
        return sys.maxsize if budget is None else budget - self.queries


def search_for(settings: Settings, names: Sequence[str] | None) -> Search:
    """Until the errors have names there are no answers, and so any objective will do."""
    objective = settings.objective.build(names) if names else Objective(UNNAMED, (1.0,))
    return settings.space.search(settings.search, objective, settings.seed)
