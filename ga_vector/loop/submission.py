"""Submitting a run's best, once its answer is borne out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.gate.cancellation import Cancellation
from ga_vector.gate.gate import Gate
from ga_vector.loop.announcer import Announcer
from ga_vector.loop.checking import make_check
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


def submit_best(folder: Path, wait: bool, say: Callable[[str], None]) -> Receipt:
    cancellation = Cancellation()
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
            # A run that was cut short, or written by release 0.1.0, has not confirmed its best.
            with gate.outside_budget():
                make_check(gate, None)
                if checks.closing_check(trials, section.scrutiny):
                    say("Confirming the best answer first, which costs a query if it holds.")
                while check := checks.closing_check(trials, section.scrutiny):
                    make_check(gate, check)
            if (best := recommend.best(trials)) is None:
                raise InputError(
                    f"None of the answers of {folder} holds any more. Resume it first."
                )
            candidate = trials.candidates[best]
            text = gate.request(Purpose.SUBMIT, partial(server.submit, candidate))
    return Receipt(
        candidate, "The mock server (not a real one)" if section.is_mock else section.url, text
    )
