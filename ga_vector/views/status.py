"""Runs and quotas in a few lines. Only totals are read, so a run's length does not matter."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ga_vector.errors import InputError
from ga_vector.stop import Stop
from ga_vector.store.folders import JOURNAL, LEDGER, LOCK, MOCK_LEDGER, is_held, ledger_path
from ga_vector.store.journal import Journal, stored_settings
from ga_vector.store.ledger import Allowance, allowances
from ga_vector.store.records import Standing
from ga_vector.views.words import NO_ANSWER, moment, number


@dataclass(frozen=True)
class Glance:
    folder: Path
    standing: Standing
    is_mock: bool
    began: float

    @classmethod
    def at(cls, folder: Path) -> "Glance":
        with Journal.read(folder) as journal:
            return cls(folder, journal.standing, bool(journal.fact("mock")), journal.fact("began"))

    @property
    def state(self) -> str:
        return "running" if is_held(self.folder / LOCK) else self.standing.stop or "cut off"

    @property
    def spent(self) -> str:
        budget = self.standing.budget
        return f"{self.standing.queries:,}" + (f" of {budget:,}" if budget else "")

    @property
    def best(self) -> str:
        return NO_ANSWER if self.standing.fitness is None else number(self.standing.fitness)


def all_runs(runs: Path) -> Iterator[str]:
    glances, troubles = [], []
    for journal in runs.glob(f"*/{JOURNAL}"):
        try:
            glances.append(Glance.at(journal.parent))
        except InputError as error:
            troubles.append(str(error))
    rows = [
        (each.folder.name, each.state, each.spent, each.best, _mock_quota(each))
        for each in sorted(glances, key=lambda glance: glance.began)
    ]
    if rows:
        yield from _table([(f"run in {runs}/", "state", "queries", "best", ""), *rows])
    elif not troubles:
        yield f"There are no runs in {runs}."
    if notes := [*troubles, *_quotas(allowances(runs / LEDGER))]:
        yield from ["", *notes]


def one_run(folder: Path, program: str) -> Iterator[str]:
    glance = Glance.at(folder)
    standing, state = glance.standing, glance.state
    url = stored_settings(folder)["evaluator"].get("url", "")
    accounts = allowances(ledger_path(folder, glance.is_mock))
    own = [each for each in accounts if f"{url}/".startswith(f"{each.server}/")]
    rows = [
        ("run", str(folder)),
        ("began", moment(glance.began)),
        ("state", state),
        ("queries", f"{glance.spent}; {standing.failed:,} failed; {standing.reused:,} came free"),
        ("best", glance.best),
        *((f"  {name}", number(error)) for name, error in (standing.errors or {}).items()),
        *(("quota", line) for line in _quotas(own)),
    ]
    if state not in ("running", Stop.CONVERGED, Stop.EXHAUSTED, Stop.SCRIPT):
        resume = f"{program} --resume {shlex.quote(str(folder))}"
        rows.append(("go on", resume + " --budget N" * (state == Stop.BUDGET)))
    yield from _table(rows)


def _mock_quota(glance: Glance) -> str:
    if not glance.is_mock:
        return ""
    left = next((each.left for each in allowances(glance.folder / MOCK_LEDGER)), None)
    return "mock" if left is None else f"mock, quota left {left:,}"


def _quotas(accounts: Sequence[Allowance]) -> Iterator[str]:
    keys, seen = Counter(account.server for account in accounts), Counter[str]()
    for account in accounts:
        seen[account.server] += 1
        key = f", key {seen[account.server]}" * (keys[account.server] > 1)
        if account.left is None:
            left = f"no quota; {account.used:,} requests in the last day"
        else:
            left = f"{account.left:,} of {account.quota.daily:,} left in the quota"
        frees = f"; the next may go at {moment(account.frees_at)}" if account.frees_at else ""
        yield f"{account.server}{key}: {left}{frees}"


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
