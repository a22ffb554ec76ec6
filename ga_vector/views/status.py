"""Runs and quotas in a few lines. Totals are read in place of trials, so it is quick."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ga_vector.core.account import canonical
from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.core.wording import MOST_NAMED
from ga_vector.store.folders import JOURNAL, LEDGER, LOCK, MOCK_LEDGER, is_held, users_ledger
from ga_vector.store.journal import Journal, stored_settings
from ga_vector.store.ledger import Allowance, allowances
from ga_vector.store.records import Totals
from ga_vector.views.advice import FINISHED
from ga_vector.views.words import GENES_SHOWN, NO_ANSWER, assigned, command_line, moment, number


@dataclass(frozen=True)
class RunStatus:
    folder: Path
    totals: Totals
    is_mock: bool
    began: float

    @classmethod
    def at(cls, folder: Path) -> "RunStatus":
        with Journal.read(folder) as journal:
            return cls(folder, journal.totals, bool(journal.fact("mock")), journal.fact("began"))

    @property
    def state(self) -> str:
        return "running" if is_held(self.folder / LOCK) else self.totals.stop or "cut off"

    @property
    def spent(self) -> str:
        budget = self.totals.budget
        return f"{self.totals.queries:,}" + (f" of {budget:,}" if budget else "")

    @property
    def best(self) -> str:
        return NO_ANSWER if self.totals.fitness is None else number(self.totals.fitness)


def all_runs(runs: Path) -> Iterator[str]:
    found, troubles = [], []
    for journal in runs.glob(f"*/{JOURNAL}"):
        try:
            found.append(RunStatus.at(journal.parent))
        except InputError as error:
            troubles.append(str(error))
    rows = [
        (each.folder.name, each.state, each.spent, each.best, _mock_quota(each))
        for each in sorted(found, key=lambda run: run.began)
    ]
    if rows:
        yield from _table([(f"run in {runs}/", "state", "queries", "best", ""), *rows])
    elif not troubles:
        yield f"There are no runs in {runs}."
    if notes := [*troubles, *quota_lines(_accounts(runs))]:
        yield from ["", *notes]


def one_run(folder: Path, program: str) -> Iterator[str]:
    run = RunStatus.at(folder)
    totals, state, errors = run.totals, run.state, run.totals.errors or {}
    settings = stored_settings(folder)
    url = settings.get("evaluator", {}).get("url", "")
    accounts = allowances(folder / MOCK_LEDGER)
    if url and not run.is_mock:
        accounts = _accounts(folder.resolve().parent)
    own = [each for each in accounts if f"{canonical(url)}/".startswith(f"{each.server}/")]
    rows = [
        ("run", str(folder)),
        ("began", moment(run.began)),
        ("state", state),
        ("queries", f"{run.spent}; {totals.failed:,} failed; {totals.reused:,} came free"),
        ("best", run.best),
        *(
            (f"  {name}", number(error))
            for name, error in errors.items()
            if len(errors) <= MOST_NAMED
        ),
        *(_parameters(folder) if settings.get("space", {}).get("parameters") else ()),
        *(("quota", line) for line in quota_lines(own)),
    ]
    if state == Stop.WAITING:
        rows.append(("go on", f"{program} ask {command_line(folder)}"))
    elif state not in ("running", *FINISHED):
        resume = f"{program} --resume {command_line(folder)}"
        rows.append(("go on", resume + " --budget N" * (state == Stop.BUDGET)))
    yield from _table(rows)


def _parameters(folder: Path) -> Iterator[tuple[str, str]]:
    """The best's, which the totals do not hold."""
    from ga_vector.results.saved import SavedRun

    run = SavedRun.open(folder)
    if run.best is not None:
        yield "at", assigned(run.scored(run.best).parameters or {}, GENES_SHOWN)


def _accounts(runs: Path) -> list[Allowance]:
    """The user's; and those of release 0.1.0, at servers that no run has taken them in for."""
    accounts = allowances(users_ledger())
    known = {account.server for account in accounts}
    return accounts + [each for each in allowances(runs / LEDGER) if each.server not in known]


def _mock_quota(run: RunStatus) -> str:
    if not run.is_mock:
        return ""
    left = next((each.left for each in allowances(run.folder / MOCK_LEDGER)), None)
    return "mock" if left is None else f"mock, quota left {left:,}"


def quota_lines(accounts: Sequence[Allowance]) -> Iterator[str]:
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
