"""What a run's queries were spent on."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ga_vector.core.batch import Origin
from ga_vector.results.lineage import Lineage
from ga_vector.store.records import Fate, Purpose
from ga_vector.views.glossary import ORIGINS
from ga_vector.views.report.canvas import FAINT, ORIGIN_COLOURS

PURPOSES = {
    Purpose.EVALUATE: "other",
    Purpose.CHECK: ORIGINS[Origin.CHECK].name,
    Purpose.START: "fetching the start",
    Purpose.SUBMIT: "submission",
}


@dataclass
class Spending:
    colour: str = FAINT
    spent: int = 0
    failed: int = 0
    """Those of `spent` that brought no answer."""
    free: int = 0
    improvements: int = 0


def spending(lineage: Lineage) -> dict[str, Spending]:
    """By what each query was for. It includes any that `submit` sent outside the budget."""
    run, rows = lineage.run, defaultdict[str, Spending](Spending)
    # An unpaid query is on record as a request only if it failed.
    bought = [each.trial for each in run.requests if each.fate is Fate.ANSWERED]
    is_paid = bool(bought or run.totals.reused)
    unrequested = np.isfinite(run.trials.errors).sum(axis=1) > 0
    unrequested[[id for id in bought if id is not None]] = False
    for origin, colour in ORIGIN_COLOURS.items():
        own, row = lineage.origins == origin, rows[ORIGINS[origin].name]
        count = int(unrequested[own].sum())
        row.colour = colour
        row.free += count * is_paid
        row.spent += count * (not is_paid)
        row.improvements += int(own[lineage.improvements].sum())
    # A trial that a person has yet to score is charged only when it is told.
    uncharged = {Fate.UNSENT, None} if run.settings.evaluator.kind == "manual" else {Fate.UNSENT}
    for request in run.requests:
        if request.fate not in uncharged:
            trial = None if request.trial is None else run.trials[request.trial]
            row = rows[ORIGINS[trial.origin].name if trial else PURPOSES[request.purpose]]
            row.spent += 1
            row.failed += request.fate not in (Fate.ANSWERED, None)
    return {name: row for name, row in rows.items() if row.spent or row.free}
