"""A user's script as a run: its journal, and the gate that its queries pass."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ga_vector.assembly.spaces import outline_of
from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Batch, Origin
from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Rejected
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.gate.cancellation import Cancellation, Halt
from ga_vector.gate.gate import Gate
from ga_vector.loop.announcer import Announcer
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.settings.vector import VectorSettings
from ga_vector.store.folders import new_folder
from ga_vector.store.journal import Journal
from ga_vector.views.words import moment, printable

PROBLEM = Path("config", "problem.yaml")
WAIT_VARIABLE = "GA_VECTOR_WAIT"

log = logging.getLogger("ga_vector")


class ScriptRun:
    def __init__(self, project: Path, key: str) -> None:
        loaded = load(Settings, project / PROBLEM)
        section, space = loaded.settings.evaluator, loaded.settings.space
        if not isinstance(section, ErrorServerSettings) or not isinstance(space, VectorSettings):
            raise InputError(f"{project / PROBLEM}: client.py needs vectors and an error server.")
        self.start: list[float] = []
        self._cancellation = Cancellation()
        self._refusal: Halt | None = None
        self._gate: Gate | None = None
        self._gate_stack = ExitStack()
        with loaded.blame(), ExitStack() as stack:
            self._space = space.loaded()
            self._settings = loaded.settings.model_copy(update={"space": self._space})
            objective = self._settings.objective.build(section.names)
            self.server = stack.enter_context(section.open(outline_of(self._space), key))
            folder, stored = new_folder(project / "runs"), self._settings.model_dump(mode="json")
            journal = Journal.create(folder, stored, section.names, mock=section.is_mock)
            self._journal = stack.enter_context(journal)
            self._journal.load(objective)
            self._listener = Announcer(self._journal, _warn)
            self._journal.totals.stop = Stop.SCRIPT
            stack.callback(self.close_gate)
            self.open_gate()
            self.close = stack.pop_all().close
        if section.is_mock:
            _warn(f"These answers are the mock's. Name a real server in {project / PROBLEM}.")

    def open_gate(self) -> Gate:
        if self._gate is None:
            wait = os.environ.get(WAIT_VARIABLE) == "1"
            gate = Gate.open(
                self._journal,
                self.server,
                cancellation=self._cancellation,
                listener=self._listener,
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
        self._cancellation.interrupted_at, self._cancellation.abandoned = inf, False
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
            self._journal.keep_fact("settings", settings.model_dump(mode="json"))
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
        trials, gate = self._journal.trials, self.open_gate()
        if (id := trials.id_of(genes)) is None:
            [id] = self._journal.add(Batch.of("a script's query", genes[None], Origin.SCRIPT))
        self._listener.last_failure = None
        while id in trials.pending:
            gate.evaluate([id])
        if not trials.answered(id):
            cause = self._listener.last_failure or "it failed before"
            raise Rejected(f"This vector has no answer: {cause}")
        return list(trials.errors[id].tolist())


def _warn(text: str) -> None:
    log.warning("ga-vector: %s", printable(text))
