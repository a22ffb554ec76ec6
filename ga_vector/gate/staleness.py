"""Whether earlier runs' answers still hold: a server's data can change behind its address."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ga_vector.core.agreement import EXACT, SCATTER_MARGIN
from ga_vector.core.arrays import Floats, Genes
from ga_vector.evaluators.base import Rejected
from ga_vector.store.ledger import Ledger
from ga_vector.store.records import Answer

# So many of the oldest answers are looked through for one that can show a change.
SHORTLIST = 20


class StalenessCheck:
    """One check, before a run first reuses an answer that was in the ledger when it opened.

    It takes one query. A small difference takes a second, unless the server is known to be that
    noisy: only two fresh answers can tell noise from a slight change of data.
    """

    def __init__(self, run: str, ledger: Ledger) -> None:
        self._run = run
        self._ledger = ledger
        with ledger.transaction():
            self._checked, self._newest = ledger.answers.checked(run), ledger.answers.newest()

    def doubts(self, answer: Answer) -> bool:
        return answer.run != self._run and self._checked < answer.id <= self._newest

    def revoke(self) -> None:
        """The server has changed since the last check."""
        with self._ledger.transaction():
            self._ledger.answers.revoke_checks(self._run)
            self._checked, self._newest = 0, self._ledger.answers.newest()

    def check(self, wanted: Answer, ask: Callable[[Genes], Floats]) -> str:
        """Ask an old question again, set the old answers aside if need be, and say what came."""
        ledger, answers, old = self._ledger, self._ledger.answers, self._sample(wanted)
        with ledger.transaction():
            known = answers.scatter()
        errors = _answer(ask, old.candidate)
        change, scatter = _change(old.errors, errors), None
        if self._tolerance(known) < change <= ledger.account.noise:
            scatter = _change(errors, _answer(ask, old.candidate))
        holds = change <= self._tolerance(known if scatter is None else scatter)
        with ledger.transaction():
            answers.record_check(self._run, change, scatter, self._newest)
            if not holds:
                answers.outdate(self._run, self._newest)
                if errors is not None:
                    answers.keep(self._run, old.candidate, errors)
        self._checked = self._newest
        if not holds:
            return (
                f"The server's answers have changed (one by {100 * change:.3g}%), so those of "
                "earlier runs are set aside."
            )
        within = ", within the server's noise" * (change > EXACT)
        return f"A check shows that earlier runs' answers still hold{within}. They are reused."

    def _tolerance(self, scatter: float) -> float:
        return max(EXACT, min(self._ledger.account.noise, SCATTER_MARGIN * scatter))

    def _sample(self, wanted: Answer) -> Answer:
        """If the oldest answer holds, the later ones do. Zeros would hide a change of features."""
        with self._ledger.transaction():
            oldest = self._ledger.answers.oldest(self._run, self._checked, SHORTLIST)
        alike = (old for old in oldest if old.candidate.shape == wanted.candidate.shape)
        return next((old for old in alike if self.doubts(old) and old.candidate.any()), wanted)


def _answer(ask: Callable[[Genes], Floats], candidate: Genes) -> Floats | None:
    with suppress(Rejected):
        return ask(candidate)
    return None


def _change(old: Floats | None, new: Floats | None) -> float:
    """The largest difference in any error, as a share of the larger of its two values."""
    if old is None or new is None or old.shape != new.shape:
        return float(old is not new)
    size = np.maximum(np.abs(old), np.abs(new))
    size[size == 0] = 1
    return float(np.abs(new / size - old / size).max())
