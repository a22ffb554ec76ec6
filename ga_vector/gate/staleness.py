"""Whether earlier runs' answers still hold: a server's data can change behind its address."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ga_vector.core.arrays import Floats, Genes
from ga_vector.evaluators.base import Rejected
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Answer, Ledger

# Two answers this close differ only by the order of the server's arithmetic.
EXACT = 1e-9
# A change is noise if it is within so many times the scatter, of which one sample may be small.
SCATTER_MARGIN = 5
# So many of the oldest answers are looked through for one that can show a change.
SHORTLIST = 20


class StalenessCheck:
    """One check a run, and only if it is about to reuse an answer older than itself.

    It takes one query. A small difference takes a second, unless the server is known to be that
    noisy: only two fresh answers can tell noise from a slight change of data.
    """

    def __init__(self, journal: Journal, ledger: Ledger, noise: float) -> None:
        self._ledger = ledger
        self._noise = noise
        self._run: str = journal.fact("id")
        self._began: float = journal.fact("began")
        with ledger.transaction():
            self._checked = ledger.has_checked(self._run)

    def doubts(self, answer: Answer) -> bool:
        return not self._checked and answer.run != self._run and answer.time < self._began

    def check(self, wanted: Answer, ask: Callable[[Genes], Floats]) -> str:
        """Ask an old question again, set the old answers aside if need be, and say what came."""
        ledger, old = self._ledger, self._sample(wanted)
        with ledger.transaction():
            known = ledger.scatter()
        errors = _answer(ask, old.candidate)
        change, scatter = _change(old.errors, errors), None
        if self._tolerance(known) < change <= self._noise:
            scatter = _change(errors, _answer(ask, old.candidate))
        holds = change <= self._tolerance(known if scatter is None else scatter)
        with ledger.transaction():
            ledger.record_check(self._run, change, scatter)
            if not holds:
                ledger.set_aside(self._run, before=self._began)
                ledger.keep(self._run, old.candidate, errors)
        self._checked = True
        if not holds:
            return (
                f"The server's answers have changed (one by {100 * change:.3g}%), so those of "
                "earlier runs are set aside."
            )
        within = ", within the server's noise" * (change > EXACT)
        return f"A check shows that earlier runs' answers still hold{within}. They are reused."

    def _tolerance(self, scatter: float) -> float:
        return max(EXACT, min(self._noise, SCATTER_MARGIN * scatter))

    def _sample(self, wanted: Answer) -> Answer:
        """If the oldest answer holds, the later ones do. Zeros would hide a change of features."""
        with self._ledger.transaction():
            oldest = self._ledger.oldest(self._run, SHORTLIST)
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
