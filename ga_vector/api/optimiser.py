"""Ask and tell, for those who own the loop."""

import logging
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from ga_vector.api.arguments import (
    Bounds,
    Start,
    StrPath,
    as_values,
    function_section,
    given,
    given_names,
    loaded_from,
    log_file,
)
from ga_vector.api.result import best_of
from ga_vector.api.telling import add_given, errors_of, paired
from ga_vector.assembly.searches import build_search, late_opening, read_hints
from ga_vector.core.arrays import users_copy
from ga_vector.core.batch import Hints
from ga_vector.core.errors import InputError
from ga_vector.core.progress import Scored
from ga_vector.core.secrets import brief
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.loop.announcer import as_answered
from ga_vector.loop.proposals import hand_out
from ga_vector.loop.target import at_target
from ga_vector.search import checks, recommend
from ga_vector.views.words import printable

Candidates = Any
"""A `(count, genes)` array; or for a space with named parameters, a list of dicts."""
ABSENT: Any = object()

log = logging.getLogger("ga_vector")


@dataclass(frozen=True, kw_only=True)
class Told(Scored):
    """A candidate with what was told of it. The errors and the fitness of a failure are NaN."""

    origin: str
    """Why it was proposed, or `given` if it never was."""
    state: str
    """`answered` or `failed`; or `wrong` or `stale` once checks have set it aside."""


class Optimiser:
    """The search alone: it evaluates nothing and records nothing, but it can be pickled.

    The arguments are those of `optimise`, and lead to the same candidates.
    """

    def __init__(
        self,
        bounds: Bounds | None = None,
        start: Start | None = None,
        *,
        constraints: Sequence[str] | None = None,
        budget: int | None = None,
        target: float | None = None,
        seed: int | None = None,
        maximise: bool | None = None,
        maximize: bool | None = None,
        residuals: bool | None = None,
        errors: Sequence[str] | int | None = None,
        history: StrPath | None = None,
        config: StrPath | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self._log = log_file(history)
        maximise = maximize if maximise is None else maximise
        values = as_values(bounds, start, constraints, budget, seed, maximise, residuals, settings)
        values |= given({"target": target}) | function_section("tell", errors)
        loaded = loaded_from(config, values)
        with loaded.blame():
            self._settings = loaded.settings.loaded()
            names = given_names(self._settings.evaluator)
            self._trials = Trials(self._settings.objective.build(names, is_new=True))
            self._search = build_search(self._settings, self._trials, self._hints(names))
        for note in self._settings.space.notes:
            log.warning("%s", printable(note))
        self._naming = self._settings.space.naming()
        self._out: set[int] = set()
        """The trials that `ask` gave, and that are not yet told."""
        self._latest: list[int] = []
        """Those of them that it gave last."""
        self._spent = 0
        self.stop: Stop | None = None
        """Why the last `ask` gave nothing, if it did."""
        self.queries = 0
        """The answers told so far, failures included."""

    @property
    def best(self) -> Scored:
        return self._naming.named(best_of(self._trials, recommend.best(self._trials)))

    @property
    def aim(self) -> str:
        """Such as "minimise loss + 0.1·size"."""
        return str(self._trials.objective)

    @property
    def pending(self) -> Candidates:
        """What `ask` gave, and is not yet told."""
        return self._candidates(sorted(self._out))

    @property
    def history(self) -> list[Told]:
        """All that was told, in that order."""
        trials = self._trials
        return [
            Told(
                **vars(self._naming.named(as_answered(trials, trial.id))),
                origin=trial.origin.value,
                state=trial.state.name.lower(),
            )
            for trial in map(trials.__getitem__, trials.order.tolist())
        ]

    def ask(self, n: int | None = None) -> Candidates:
        """`n` new candidates; fewer once the budget or the search is at its end.

        Without `n`: a generation, whose size varies, and the same again until it is told.
        """
        if n is None:
            ids, stop = (sorted(self._out), None) if self._out else self._generation()
        elif isinstance(n, int | np.integer) and not isinstance(n, bool):
            out, add = self._out, self._trials.add
            ids, stop = hand_out(
                self._search, self._settings, int(n), told=self._spent, out=out, add=add
            )
        else:
            raise InputError(f"ask takes a number of candidates, and got {brief(n)}.")
        self._out.update(ids)
        self._latest, self.stop = ids, None if ids else stop
        return self._candidates(ids)

    @overload
    def tell(self, answers: Iterable[object]) -> None: ...
    @overload
    def tell(self, candidates: object, answers: object) -> None: ...
    def tell(self, candidates: Any = ABSENT, answers: Any = ABSENT) -> None:  # type: ignore[misc]
        """Answer one candidate or several, proposed or not. Without them, those of the last `ask`.

        An answer is a number, several, or a dict of them; None or NaN if the candidate failed.
        A call that raises `InputError` changes nothing.
        """
        trials, ids, rows = self._trials, self._latest, None
        if candidates is ABSENT or answers is ABSENT:
            answers = self._for_latest(candidates if answers is ABSENT else answers)
        else:
            rows, answers = paired(candidates, answers, self._settings.space, trials)
        errors, objective = errors_of(answers, trials.objective, self._settings.objective)
        hints = None
        if objective is not trials.objective:
            hints = self._hints(objective.names)
            trials.rescore(objective)
        if rows is not None:
            ids = add_given(trials, rows)
        self._search.tell(ids, errors)
        self.queries += len(ids)
        self._spent += len(self._out.intersection(ids))
        self._out.difference_update(ids)
        self._latest = [id for id in self._latest if id in self._out]
        if hints:
            if opening := late_opening(self._settings, self._search, hints):
                trials.add(opening)
            self._search = build_search(self._settings, trials, hints)

    def _generation(self) -> tuple[list[int], Stop | None]:
        """As in a run, the budget's last query is kept for a check if one is due."""
        search, trials, settings = self._search, self._trials, self._settings
        room = sys.maxsize if settings.budget is None else settings.budget - self._spent
        count, last = settings.search.batch or 1, room == 1
        batch = at_target(trials, search.scrutiny, settings.target) or (
            search.check(last=last) if trials.pending else search.ask(count, last=last)
        )
        if isinstance(batch, Stop) or not room:
            return [], batch if isinstance(batch, Stop) else Stop.BUDGET
        if batch:
            trials.add(batch)
        pending = trials.pending
        return pending[-1:] if checks.is_checking(trials) else pending[: room - 1 or 1], None

    def _for_latest(self, answers: object) -> list[object]:
        if isinstance(answers, Mapping) or not isinstance(answers, Iterable):
            raise InputError("tell takes a list, with an answer for each candidate that ask gave.")
        listed, count = list(answers), len(self._latest)
        if not count:
            raise InputError("There is nothing to tell. Call ask first, or name the candidates.")
        if len(listed) != count:
            raise InputError(f"ask gave {count} candidates, and tell got {len(listed)} answers.")
        return listed

    def _candidates(self, ids: list[int]) -> Candidates:
        rows, naming = self._trials.candidates[ids], self._naming
        return list(map(naming.values, rows)) if naming.is_named else users_copy(rows)

    def _hints(self, names: Sequence[str]) -> Hints | None:
        """A log cannot be read until the errors have names."""
        if not (self._log and names):
            return None
        hints, note = read_hints(self._settings, self._log, names)
        log.warning("%s", printable(note))
        return hints


Optimizer = Optimiser
