"""The guide's plan: survey the genes, descend on a model, breed, then stop or start again."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from threadpoolctl import ThreadpoolController

from ga_vector.core.batch import Batch, Findings, Origin
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.search.genetic.algorithm import GeneticAlgorithm
from ga_vector.search.genetic.breeding import Breeder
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
    def __init__(self, genetic: GeneticAlgorithm) -> None:
        assert isinstance(genetic.space, VectorSpace)
        self._genetic, self._space, self._hints = genetic, genetic.space, genetic.hints
        self._threads = ThreadpoolController()
        self._history: History | None = None

    def propose(self, trials: Trials, count: int, rng: Generator) -> Batch | Stop:
        if not self._space.box.width.any() or (len(trials) and trials.lowest is None):
            return self._genetic.propose(trials, count, rng)
        breeder, self._batch = self._genetic.breeder(trials, rng), count
        # Threads only slow matrices this small, and would make the queries depend on the machine.
        with self._threads.limit(limits=1), np.errstate(all="ignore"):
            if self._hints and not self._history:
                self._history = History.of(self._hints, trials.objective)
            turn = self._turn(breeder)
            advice = _plan(turn) if len(trials) else self._starts(trials)
        if isinstance(advice, Stop):
            return advice
        memory = turn.notes.memory()
        if self._hints and self._history:
            rows = (
                self._history.disagreeing if turn.notes.hints_trusted else len(self._hints.errors)
            )
            memory["disagreeing"] = np.array([rows], float)
        return replace(
            advice, state=memory, findings=Findings(turn.notes.scales, turn.notes.stiffness)
        )

    def _turn(self, breeder: Breeder) -> Turn:
        trials, space, objective = breeder.trials, self._space, breeder.trials.objective
        aim = np.array([objective.sign, objective.gap, objective.shrinkage, *objective.weights])
        notes = Notes.recall(trials.state)
        if notes is None:
            notes = Notes(
                space.scales.copy(), np.zeros_like(space.scales), aim, genes=block(space, 0)
            )
        turn = Turn(breeder, space, notes, self._history, self._batch)
        if not turn.whole:
            # A model of one block can use no answer in which other genes differ.
            turn = replace(turn, history=None)
            notes.first = notes.first if notes.level else len(trials)
        if not np.array_equal(aim, notes.aim):
            # An exact model holds for any objective; a local one only near the old optimum.
            notes.aim, notes.agreeing, notes.bred = aim, 0, 0
            if notes.shape != Shape.EXACT and notes.stage != Stage.SURVEY:
                turn.start_descent(turn.best)
        return turn

    def _starts(self, trials: Trials) -> Batch:
        """The user's starts, and the best row of their log, which only the server can confirm."""
        starts = self._space.starts
        if self._history:
            starts = np.vstack([starts, self._space.box.clamp(self._history.vectors[:1])])
        return Batch.of("asking the start", starts[trials.fresh(starts)], Origin.START)


def _plan(turn: Turn) -> Batch | Stop:
    if turn.notes.stage == Stage.SURVEY and (probes := opening.survey(turn)):
        return probes
    try:
        advice = _descend(turn)
    except (np.linalg.LinAlgError, OverflowError):
        advice = None  # The answers are too wild for double precision. Measure afresh.
    if advice:
        return advice
    if closing.descents_agree(turn):
        return Stop.CONVERGED
    if turn.whole:
        return closing.elsewhere(turn)
    turn.start_descent(turn.best)
    return opening.survey(turn) or turn.breeder.immigrants()


def _descend(turn: Turn) -> Batch | Stop | None:
    """The descent's next batch_, or None if it is over and proves nothing."""
    notes, box = turn.notes, turn.space.box
    model = refit(turn.trials, box, notes, turn.history)
    if model.sample.size and max(model.sample.size, notes.faintest) < BLINDING:
        # The origin was so poor that it hid what some gene does. Measure again from here.
        notes.stage, notes.origin, notes.level = Stage.SURVEY, model.sample.number, 0.0
        return _plan(turn)
    descent = Descent(turn.trials, box, notes, model)
    if notes.stage == Stage.DESCENT and not closing.is_over(turn, descent):
        notes.bred = 0
        if batch_ := descent.batch_(turn.breeder.rng, turn.batch):
            return batch_
    if children := closing.breed(turn, model):
        return children
    proven = notes.shape == Shape.EXACT and descent.finished and turn.whole
    return Stop.CONVERGED if proven else None
