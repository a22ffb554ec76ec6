"""The peers' results. Those of the reporting half are also kept in `peers.csv`.

That has a row for each problem and a column for each peer. A cell holds the excess at each mark,
a bar, and the query that reached each target.
"""

import csv
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.queries import saved
from benchmarks.queries.entrants import entrants
from benchmarks.queries.problems.families import Case, cases
from benchmarks.queries.problems.kinds import Half, Kind
from benchmarks.queries.scores import Result, Score, complete

FILE = Path(__file__).with_name("peers.csv")
Results = defaultdict[str, dict[Case, Result]]
"""By peer and release, such as `COBYQA, unscaled (1.1.4)`."""


def peer_scores(chosen: Sequence[Case]) -> list[Score]:
    """Of the peers that have run on all of these."""
    scores = complete(_known(chosen), chosen)
    return [score._replace(name=score.name.rpartition(" (")[0]) for score in scores]


def write() -> None:
    """Add the saved runs of each peer that has finished a kind."""
    rows: dict[Case, dict[str, str]] = {}
    for kind in Kind:
        chosen = cases(kind, Half.REPORTING)
        for case in chosen:
            start = case.problem.cost(case.problem.start)
            rows[case] = {"family": case.family, "instance": case.instance, "start": f"{start:.8g}"}
        for score in complete(_known(chosen), chosen):
            for case, result in zip(chosen, score.results, strict=True):
                rows[case][score.name] = _cell(result)
    head = dict.fromkeys(column for row in rows.values() for column in row)
    with FILE.open("w", newline="") as file:
        writer = csv.DictWriter(file, head, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows.values())


def _known(chosen: Sequence[Case]) -> Results:
    results: Results = defaultdict(dict)
    with FILE.open(newline="") as file:
        for row in csv.DictReader(file):
            case = Case(row.pop("family"), int(row.pop("instance")))
            del row["start"]  # A test holds it against the problem of today.
            for name, cell in row.items():
                if cell:
                    results[name][case] = _result(cell)
    for case in chosen:
        for entrant in entrants(case.kind):
            if run := saved.load(str(entrant), case):
                results[f"{entrant} ({run.release})"][case] = Result.of(run, case)
    return results


def _cell(result: Result) -> str:
    excesses = " ".join(f"{excess:.2g}".replace("e-0", "e-") for excess in result.excesses)
    return f"{excesses}|{' '.join(map(str, result.reached))}"


def _result(cell: str) -> Result:
    excesses, reached = (part.split() for part in cell.split("|"))
    return Result(list(map(int, reached)), list(map(float, excesses)))
