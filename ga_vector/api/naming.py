"""Learning what a function's errors are from its first answer, which the run then gets free."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ga_vector.assembly.searches import build_search
from ga_vector.core.arrays import Genes
from ga_vector.core.batch import Batch
from ga_vector.core.errors import InputError
from ga_vector.core.objective import Objective
from ga_vector.core.trials import Trials
from ga_vector.evaluators.answers import batch_errors_in, errors_in, is_blank, names_in
from ga_vector.evaluators.base import Rejected
from ga_vector.evaluators.function import Known, Primed, raised, users_copy
from ga_vector.gate.failures import SUSPECT_FIRST_REJECTIONS
from ga_vector.settings.run import Settings


def primed(function: Callable[[Genes], object], settings: Settings, batched: bool) -> Primed:
    """If the function only ever raises, that is a bug, and its own exception says so best."""
    known: Known = {}
    exceptions: list[Exception] = []
    tries = min(SUSPECT_FIRST_REJECTIONS, settings.budget or SUSPECT_FIRST_REJECTIONS)
    for candidate in islice(_candidates_while_all_fail(settings), tries):
        try:
            answer = function(users_copy(candidate[None] if batched else candidate))
        except Exception as error:
            exceptions.append(error)
            known[candidate.tobytes()] = raised(error)
            continue
        if not is_blank(answer):
            try:
                names, known[candidate.tobytes()] = _named(answer, batched)
            except ValueError as error:
                raise InputError(f"From the function, {error}.") from None
            return Primed(function, names, batched, known)
        known[candidate.tobytes()] = Rejected(f"the function returned {answer}")
    if exceptions:
        raise exceptions[0]
    raise InputError(f"The function returned {answer} for the first {len(known)} candidates.")


def _named(answer: object, batched: bool) -> tuple[tuple[str, ...], list[float]]:
    """The names and the errors in the answer for one candidate, or for a batch of one."""
    if not batched:
        names = names_in(answer)
        return names, errors_in(answer, names)
    names = names_in(answer[0] if isinstance(answer, list) and len(answer) == 1 else answer)
    return names, batch_errors_in(answer, names, 1)[0].tolist()


def _candidates_while_all_fail(settings: Settings) -> Iterator[Genes]:
    search = build_search(settings, Trials(Objective(("value",), (1.0,))))
    while isinstance(batch := search.ask(), Batch):
        yield from batch.candidates
        search.tell(search.trials.add(batch), np.full((len(batch), 1), np.nan))
