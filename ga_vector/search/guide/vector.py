"""The guide's plan: survey the genes, descend on a model, breed, then stop or start again."""

from dataclasses import replace

import numpy as np
from threadpoolctl import ThreadpoolController

from ga_vector.core.facts import Brood, Hints, Origin
from ga_vector.core.stop import Stop
from ga_vector.search.archive import Archive
from ga_vector.search.breeding import Nursery
from ga_vector.search.guide import closing, opening
from ga_vector.search.guide.descent import Descent
from ga_vector.search.guide.history import History
from ga_vector.search.guide.notes import Notes, Shape, Stage
from ga_vector.search.guide.trust import refit
from ga_vector.search.guide.turn import Turn, block
from ga_vector.spaces.vector.space import VectorSpace

# A survey cannot see a gene that does less than this share of the cost at its origin.
BLINDING = 1e-8


class VectorGuide:
    def __init__(self, space: VectorSpace, hints: Hints | None, batch: int) -> None:
        self._space, self._hints, self._batch = space, hints, batch
        self._threads = ThreadpoolController()
        self._history: History | None = None

    def advise(self, nursery: Nursery) -> Brood | Stop | None:
        archive = nursery.archive
        if not self._space.box.width.any() or (len(archive) and archive.best is None):
            return None
        # Threads only slow matrices this small, and would make the queries depend on the machine.
        with self._threads.limit(limits=1), np.errstate(all="ignore"):
            if self._hints and not self._history:
                self._history = History.of(self._hints, archive.objective)
            turn = self._turn(nursery)
            advice = _plan(turn) if len(archive) else self._starts(archive)
        if isinstance(advice, Stop):
            return advice
        memory = turn.notes.memory()
        if self._hints and self._history:
            rows = (
                self._history.disagreeing if turn.notes.hints_trusted else len(self._hints.errors)
            )
            memory["disagreeing"] = np.array([rows], float)
        return replace(advice, memory=memory)

    def _turn(self, nursery: Nursery) -> Turn:
        archive, space, objective = nursery.archive, self._space, nursery.archive.objective
        aim = np.array([objective.sign, objective.gap, objective.shrinkage, *objective.weights])
        notes = Notes.recall(archive.memory)
        if notes is None:
            notes = Notes(
                space.scales.copy(), np.zeros_like(space.scales), aim, genes=block(space, 0)
            )
        turn = Turn(nursery, space, notes, self._history, self._batch)
        if not turn.whole:
            # A model of one block can use no answer in which other genes differ.
            turn = replace(turn, history=None)
            notes.first = notes.first if notes.level else len(archive)
        if not np.array_equal(aim, notes.aim):
            # An exact model holds for any objective; a local one only near the old optimum.
            notes.aim, notes.agreeing, notes.bred = aim, 0, 0
            if notes.shape != Shape.EXACT and notes.stage != Stage.SURVEY:
                turn.start_descent(turn.best)
        return turn

    def _starts(self, archive: Archive) -> Brood:
        """The user's starts, and the best row of their log, which only the server can confirm."""
        starts = self._space.starts
        if self._history:
            starts = np.vstack([starts, self._space.box.clamp(self._history.vectors[:1])])
        return Brood.of("asking the start", starts[archive.fresh(starts)], Origin.START)


def _plan(turn: Turn) -> Brood | Stop:
    if turn.notes.stage == Stage.SURVEY and (probes := opening.survey(turn)):
        return probes
    try:
        advice = _descend(turn)
    except np.linalg.LinAlgError:
        advice = None  # The answers are too wild for double precision. Measure afresh.
    if advice:
        return advice
    if closing.descents_agree(turn):
        return Stop.CONVERGED
    if turn.whole:
        return closing.elsewhere(turn)
    turn.start_descent(turn.best)
    return opening.survey(turn) or turn.nursery.strangers()


def _descend(turn: Turn) -> Brood | Stop | None:
    """The descent's next brood, or None if it is over and proves nothing."""
    notes, box = turn.notes, turn.space.box
    model = refit(turn.archive, box, notes, turn.history)
    if model.sample.size and max(model.sample.size, notes.faintest) < BLINDING:
        # The origin was so poor that it hid what some gene does. Measure again from here.
        notes.stage, notes.origin, notes.level = Stage.SURVEY, model.sample.number, 0.0
        return _plan(turn)
    descent = Descent(turn.archive, box, notes, model)
    if notes.stage == Stage.DESCENT and not closing.is_over(turn, descent):
        notes.bred = 0
        if brood := descent.brood(turn.nursery.rng, turn.batch):
            return brood
    if children := closing.breed(turn, model):
        return children
    proven = notes.shape == Shape.EXACT and descent.finished and turn.whole
    return Stop.CONVERGED if proven else None
