"""Submitting a run's first generalising vector, or its best once that is borne out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ga_vector.core.agreement import Scrutiny
from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.picks import Pick
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.gate.cancellation import Cancellation
from ga_vector.gate.gate import Gate
from ga_vector.loop.announcer import Announcer
from ga_vector.loop.checking import make_check
from ga_vector.results.picks import picked
from ga_vector.results.saved import SavedRun
from ga_vector.search import checks, recommend
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.journal import Journal
from ga_vector.store.records import Purpose


@dataclass(frozen=True)
class Receipt:
    candidate: Genes
    server: str
    text: str


def submit_pick(folder: Path, pick: Pick, wait: bool, say: Callable[[str], None]) -> Receipt:
    cancellation = Cancellation()
    wanted = picked(SavedRun.open(folder), pick) if pick is Pick.GENERALISING else None
    with Journal.resume(folder) as journal, cancellation.catching_signals():
        settings = load(Settings, stored=journal.fact("settings")).settings
        section, trials = settings.evaluator, journal.load(settings.objective.build(journal.names))
        if not isinstance(section, ErrorServerSettings):
            raise InputError(
                f"{folder} has no error server to submit to. Use export for its result."
            )
        if trials.lowest is None:
            raise InputError(f"{folder} has no answer yet, and so no best vector. Resume it first.")
        listener = Announcer(journal, say)
        with (
            section.open() as server,
            Gate.open(
                journal, server, cancellation=cancellation, listener=listener, wait=wait
            ) as gate,
        ):
            with gate.outside_budget():
                make_check(gate, None)
                if wanted and len(ids := recommend.generalising(trials)):
                    chosen: int | None = ids[0]
                else:
                    if wanted:
                        say(f"{wanted.shortfall} The best goes instead.".lstrip())
                    chosen = _confirmed_best(gate, section.scrutiny, say)
            if chosen is None:
                raise InputError(
                    f"None of the answers of {folder} holds any more. Resume it first."
                )
            candidate = trials.candidates[chosen]
            text = gate.request(Purpose.SUBMIT, partial(server.submit, candidate))
    return Receipt(
        candidate, "The mock server (not a real one)" if section.is_mock else section.url, text
    )


def _confirmed_best(gate: Gate, scrutiny: Scrutiny, say: Callable[[str], None]) -> int | None:
    """A run that was cut short, or written by release 0.1.0, has not confirmed its best."""
    trials = gate.journal.trials
    if checks.closing_check(trials, scrutiny):
        say("Confirming the best answer first, which costs a query if it holds.")
    while check := checks.closing_check(trials, scrutiny):
        make_check(gate, check)
    return recommend.best(trials)
