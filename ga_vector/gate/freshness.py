"""Whether earlier runs' answers still hold: a server's data can change behind its address."""

from collections.abc import Callable

import numpy as np

from ga_vector.evaluators.base import Rejected
from ga_vector.facts import Floats, Genes
from ga_vector.store.journal import Journal
from ga_vector.store.ledger import Answer, Ledger

# Two answers this close differ only by the order of the server's arithmetic.
EXACT = 1e-9
# So many of the oldest answers are looked through for one that can show a change.
SHORTLIST = 20


class Freshness:
    """One query a run, and only if it is about to reuse an answer older than itself."""

    def __init__(self, journal: Journal, ledger: Ledger, noise: float) -> None:
        self._ledger = ledger
        self._noise = noise
        self._run: str = journal.fact("id")
        self._began: float = journal.fact("began")
        with ledger.transaction():
            self._checked = self._run in ledger.changes()

    def doubts(self, answer: Answer) -> bool:
        return not self._checked and answer.run != self._run and answer.time < self._began

    def check(self, wanted: Answer, ask: Callable[[Genes], Floats]) -> str:
        """Ask an old question again, set the old answers aside if need be, and say what came."""
        ledger = self._ledger
        old = self._sample(wanted)
        try:
            errors = ask(old.candidate)
        except Rejected:
            errors = None
        change = _change(old.errors, errors)
        with ledger.transaction():
            # A server that has always repeated itself exactly has no noise to allow for.
            agreed = [seen for seen in ledger.changes().values() if seen <= self._noise]
            holds = change <= (EXACT if agreed and max(agreed) <= EXACT else self._noise)
            ledger.record_check(self._run, change)
            if not holds:
                ledger.set_aside(self._run, before=self._began)
                ledger.keep(self._run, old.candidate, errors)
        self._checked = True
        if not holds:
            return (
                f"The server's answers have changed (one by {change:.1%}), so those of earlier "
                "runs are set aside."
            )
        within = f" to within {change:.2%}, taken for noise" if change > EXACT else ""
        return f"One query shows that earlier runs' answers still hold{within}. They are reused."

    def _sample(self, wanted: Answer) -> Answer:
        """If the oldest answer holds, the later ones do. Zeros would hide a change of features."""
        with self._ledger.transaction():
            oldest = self._ledger.oldest(self._run, SHORTLIST)
        alike = (old for old in oldest if old.candidate.shape == wanted.candidate.shape)
        return next((old for old in alike if self.doubts(old) and old.candidate.any()), wanted)


def _change(old: Floats | None, new: Floats | None) -> float:
    """The largest difference in any error, as a share of the larger of its two values."""
    if old is None or new is None or old.shape != new.shape:
        return float(old is not new)
    size = np.maximum(np.abs(old), np.abs(new))
    size[size == 0] = 1
    return float(np.abs(new / size - old / size).max())
