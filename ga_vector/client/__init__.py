"""The course client's three functions, through the gate, for a user's own GA script.

A script's queries are recorded as a run, beside the ledger that it shares with all other runs.
"""

import atexit
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from math import inf
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.core.arrays import Floats
from ga_vector.core.errors import InputError
from ga_vector.core.facts import Brood, Origin
from ga_vector.core.progress import Wait
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Failure, Rejected
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.gate.cancellation import Cancellation, Halt
from ga_vector.gate.gate import Gate
from ga_vector.gate.listener import Listener
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.settings.vector import VectorSettings
from ga_vector.store.folders import ledger_path, new_folder
from ga_vector.store.journal import Journal
from ga_vector.store.records import Generation, Purpose
from ga_vector.views.words import moment, printable

PROBLEM = Path("config", "problem.yaml")
WAIT_VARIABLE = "GA_VECTOR_WAIT"

log = logging.getLogger("ga_vector")
_turn = Lock()
# By key and process, since a forked child must not write through its parent's connections.
_records: dict[tuple[str, int], "_Record"] = {}


def get_errors(id: str, vector: ArrayLike) -> list[float]:
    """`[train, validation]`. A vector that any run has paid for is free."""
    with _record_of(id) as record:
        return record.errors(record.checked(vector))


def submit(id: str, vector: ArrayLike) -> str:
    """Hand in a vector, and return the server's receipt. It costs a query."""
    with _record_of(id) as record:
        request = partial(record.server.submit, record.checked(vector))
        return record.open_gate().request(Purpose.SUBMIT, request)


def get_overfit_vector(id: str) -> list[float]:
    """The server's start vector. Only a script's first call costs a query."""
    with _record_of(id) as record:
        record.start = record.start or record.open_gate().request(
            Purpose.START, record.server.start
        )
        return record.start.copy()


@contextmanager
def _record_of(key: str) -> Iterator["_Record"]:
    with _turn:
        owner = key, os.getpid()
        if owner not in _records:
            _records[owner] = _Record(_project(), key)
        with _records[owner].guarded():
            yield _records[owner]


@atexit.register
def _close() -> None:
    for owner in [owner for owner in _records if owner[1] == os.getpid()]:
        _records.pop(owner).close()


def _before_fork() -> None:
    """A child that inherits an open ledger would take its parent's locks for its own."""
    _turn.acquire()
    for record in _records.values():
        record.close_gate()


if sys.platform != "win32":
    os.register_at_fork(
        before=_before_fork, after_in_parent=_turn.release, after_in_child=_turn.release
    )


def _project() -> Path:
    """The folder with config/ in it: the script's, the working folder, or that of client.py."""
    files = [getattr(sys.modules.get(name), "__file__", None) for name in ("__main__", "client")]
    script, client = (Path(file or "-").absolute().parent for file in files)
    for folder in script, Path.cwd(), client:
        if (folder / PROBLEM).is_file():
            return folder
    raise InputError(f"There is no {PROBLEM} in {script}. Write one: ga-vector init {script}")


class _Record(Listener):
    def __init__(self, project: Path, key: str) -> None:
        loaded = load(Settings, project / PROBLEM)
        section, space = loaded.settings.evaluator, loaded.settings.space
        if not isinstance(section, ErrorServerSettings) or not isinstance(space, VectorSettings):
            raise InputError(f"{project / PROBLEM}: client.py needs vectors and an error server.")
        self.start: list[float] = []
        self._asked: dict[bytes, Generation] = {}
        self._cancellation, self._least_cost = Cancellation(), inf
        self._refusal: Halt | None = None
        self._failure: Failure | None = None
        self._wait: Wait | None = None
        self._gate: Gate | None = None
        self._gate_stack = ExitStack()
        with loaded.blame(), ExitStack() as stack:
            self._space = space.loaded()
            self._settings = loaded.settings.model_copy(update={"space": self._space})
            self._objective = self._settings.objective.build(section.names)
            self.server = stack.enter_context(section.open(self._space, key))
            folder, stored = new_folder(project / "runs"), self._settings.model_dump(mode="json")
            journal = Journal.create(folder, stored, section.names, mock=section.is_mock)
            self._journal = stack.enter_context(journal)
            self._journal.totals.stop = Stop.SCRIPT
            stack.callback(self.close_gate)
            self.open_gate()
            self.close = stack.pop_all().close
        if section.is_mock:
            self.notice(f"These answers are the mock's. Name a real server in {project / PROBLEM}.")

    def open_gate(self) -> Gate:
        if self._gate is None:
            ledger = ledger_path(self._journal.folder, self._settings.evaluator.is_mock)
            wait = os.environ.get(WAIT_VARIABLE) == "1"
            gate = Gate.open(
                self._journal,
                self.server,
                ledger,
                cancellation=self._cancellation,
                listener=self,
                wait=wait,
            )
            self._gate = self._gate_stack.enter_context(gate)
        return self._gate

    def close_gate(self) -> None:
        self._gate = None
        self._gate_stack.close()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """One call: saved whatever ends it, and never made after a refusal."""
        if self._refusal:
            raise self._refusal
        self._cancellation.interrupted_at = inf
        try:
            with self._cancellation.catching_signals():
                yield
        except Halt as halt:
            if halt.stop is Stop.REFUSED:
                self._refusal = halt
            if halt.until:
                advice = f"It frees at {moment(halt.until)}; {WAIT_VARIABLE}=1 waits for it."
                raise Halt(halt.stop, f"{halt} {advice}", halt.until) from None
            raise
        finally:
            self._journal.commit()
            if self._cancellation.interrupted:
                raise KeyboardInterrupt from None

    def checked(self, vector: ArrayLike) -> Floats:
        """The vector as floats, if it is worth a query."""
        genes: Floats = np.array(vector, float).ravel() + 0.0
        if self._space.start == "server":  # so only the script knows the number of genes
            self._space = self._space.model_copy(update={"start": genes.tolist()}).loaded()
            settings = self._settings.model_copy(update={"space": self._space})
            self._journal.note("settings", settings.model_dump(mode="json"))
        box = self._space.box()
        if len(genes) != len(box.low):
            raise InputError(f"The vector has {len(genes)} genes, and {PROBLEM} {len(box.low)}.")
        for gene in np.flatnonzero(~box.holds(genes)):
            raise InputError(
                f"Gene {gene} is {genes[gene]}, outside the bounds "
                f"[{box.low[gene]:g}, {box.high[gene]:g}] of {PROBLEM}."
            )
        return genes

    def errors(self, genes: Floats) -> list[float]:
        if genes.tobytes() not in self._asked:
            brood = Brood.of("a script's query", genes[None], Origin.SCRIPT)
            self._asked[genes.tobytes()] = self._journal.begin(brood)
        generation, self._failure = self._asked[genes.tobytes()], None
        self.open_gate().evaluate(generation)
        if np.isnan(generation.errors).any():
            raise Rejected(f"This vector has no answer: {self._failure or 'it failed before'}")
        return list(generation.errors[0].tolist())

    def answered(self, generation: Generation, rows: list[int]) -> None:
        objective, totals = self._objective, self._journal.totals
        [cost] = objective.costs(generation.errors, generation.brood.candidates)
        if cost < self._least_cost:
            self._least_cost, totals.fitness = cost, float(objective.sign * cost)
            totals.errors = dict(zip(objective.names, generation.errors[0].tolist(), strict=True))

    def failed(self, failure: Failure) -> None:
        self._failure = failure

    def idle(self, wait: Wait | None) -> None:
        if wait and wait != self._wait:
            self.notice(f"Waiting until {moment(wait.until)}: {wait.reason}")
        self._wait = wait

    def notice(self, text: str) -> None:
        log.warning("ga-vector: %s", printable(text))
