"""The guide's plan: survey the genes, descend on a model, breed, then stop or start again."""

from dataclasses import replace

import numpy as np
from threadpoolctl import ThreadpoolController

from ga_vector.facts import Brood, Hints, Indices, Origin
from ga_vector.search.archive import Archive
from ga_vector.search.breeding import Nursery
from ga_vector.search.guide.descent import Descent
from ga_vector.search.guide.history import History
from ga_vector.search.guide.notes import Notes, Shape, Stage
from ga_vector.search.guide.sample import cost_weights
from ga_vector.search.guide.screening import screened
from ga_vector.search.guide.survey import Findings, Survey
from ga_vector.search.guide.trust import begin, refit
from ga_vector.spaces.vector.space import VectorSpace
from ga_vector.stop import Stop

# More genes than one model can hold are tuned a block at a time.
MOST_GENES, BLOCK_GENES, BLOCK_QUERIES = 120, 30, 150
# A run has gathered when this many of its vectors are within this share of the best cost.
GATHERED, NEAR = 10, 0.01
SPOT_CHECKS = 3
CHILDREN, LEAST_BRED, MOST_BRED = 3, 3, 12
# Descents from different origins that must end at the same cost, for it to count as the least.
AGREEING = 3
BLINDING = 1e-8
# New descents start this many scales from the best, in turn. Infinity is anywhere in the bounds.
KICKS = (np.inf, 0.3, np.inf, 1.0)


class VectorGuide:
    def __init__(self, space: VectorSpace, hints: Hints | None) -> None:
        self._space, self._box, self._hints = space, space.box, hints
        self._movable = np.flatnonzero(space.box.width > 0)
        self._threads = ThreadpoolController()
        self._history: History | None = None

    def advise(self, nursery: Nursery) -> Brood | Stop | None:
        archive = nursery.archive
        if not len(self._movable) or (len(archive) and archive.best is None):
            return None
        notes = Notes.recall(archive.memory) or self._first_notes(archive)
        # Threads only slow matrices this small, and would make the queries depend on the machine.
        with self._threads.limit(limits=1), np.errstate(all="ignore"):
            if self._hints is not None and self._history is None:
                self._history = History.of(self._hints, archive.objective)
            advice = self._plan(nursery, notes)
        if not isinstance(advice, Brood):
            return advice
        memory = notes.memory()
        if self._hints is not None and self._history:
            distrusted = (
                self._history.disagreeing if notes.hints_trusted else len(self._hints.errors)
            )
            memory["disagreeing"] = np.array([distrusted], float)
        return replace(advice, memory=memory)

    def _plan(self, nursery: Nursery, notes: Notes) -> Brood | Stop:
        archive = nursery.archive
        if not len(archive):
            return self._starts(archive)
        if notes.stage == Stage.SURVEY and (probes := self._survey(nursery, notes)):
            return probes
        try:
            model = refit(archive, self._box, notes, self._history)
            if max(model.sample.size, notes.faintest) < BLINDING and model.sample.size:
                # The origin was so poor that it hid what some gene does. Measure again from here.
                notes.stage, notes.origin = Stage.SURVEY, -1
                return self._plan(nursery, notes)
            descent = Descent(archive, self._box, notes, model)
            if notes.stage == Stage.DESCENT and not self._is_over(archive, notes, descent):
                notes.bred = 0
                if brood := descent.brood(nursery.rng):
                    return brood
            if children := self._breed(nursery, notes, descent):
                return children
            if notes.shape == Shape.EXACT and descent.finished and self._whole(notes):
                return Stop.CONVERGED
        except np.linalg.LinAlgError:
            pass  # Answers too wild for double precision: a new descent measures afresh.
        return self._restart(nursery, notes)

    def _first_notes(self, archive: Archive) -> Notes:
        notes = Notes(self._space.scales, np.zeros(len(self._box.low)), genes=self._block(0))
        if not self._whole(notes):
            notes.first, notes.hints_trusted = len(archive), False
        return notes

    def _starts(self, archive: Archive) -> Brood:
        """The user's starts, and the best row of their log, which only the server can confirm."""
        starts = self._space.starts
        if self._history:
            starts = np.vstack([starts, self._box.clamp(self._history.vectors[:1])])
        return Brood.of("asking the start", starts[archive.fresh(starts)], Origin.START)

    def _survey(self, nursery: Nursery, notes: Notes) -> Brood | None:
        """The next probes of the survey, or None once the descent can begin."""
        archive = nursery.archive
        if notes.origin < 0:
            self._settle_origin(archive, notes)
        known = {}
        if (
            self._history
            and self._history.fit
            and notes.hints_trusted
            and notes.shape <= Shape.EXACT
        ):
            notes.shape, notes.noise = Shape.EXACT, self._history.noise
            known = self._history.fit.parabolas(
                archive.candidates[notes.origin], notes.weights / notes.level
            )
        survey = Survey(archive, self._box, notes)
        findings = survey.run(known, batch=max(3, len(notes.genes) // 4))
        if survey.shape == Shape.IRREGULAR and notes.shape != Shape.IRREGULAR:
            # A bold probe may have landed on a plateau that is low but leads nowhere.
            notes.shape, notes.noise, notes.first = survey.shape, survey.noise, len(archive)
        if not isinstance(findings, Findings):
            probes = findings[archive.fresh(findings)]
            return Brood.of("measuring each gene's scale", probes, Origin.PROBE, notes.origin)
        notes.shape, notes.power, notes.noise = survey.shape, survey.power, survey.noise
        unmeasured = (notes.stiffness[notes.genes] == 0) | (notes.descents == 0)
        genes, curvatures = notes.genes[unmeasured], findings.curvatures[unmeasured]
        notes.scales = notes.scales.copy()
        notes.scales[genes] = np.minimum(curvatures**-0.5, self._box.width[genes])
        notes.stiffness[genes] = notes.level * curvatures
        archive.stiffen(notes.stiffness)
        begin(notes, findings, archive, self._box, len(known))
        return None

    def _settle_origin(self, archive: Archive, notes: Notes) -> None:
        assert archive.best is not None
        answered = archive.ranked(np.arange(notes.first, len(archive)))
        notes.origin = int(answered[0]) if len(answered) and self._whole(notes) else archive.best
        notes.weights = cost_weights(archive)
        notes.level = float(np.abs(notes.weights * archive.errors[notes.origin]).sum()) or 1.0
        if self._history and notes.hints_trusted:
            asked = archive.number_of(self._box.clamp(self._history.vectors[0]))
            notes.hints_trusted = asked is None or self._history.confirmed_by(archive.errors[asked])

    def _is_over(self, archive: Archive, notes: Notes, descent: Descent) -> bool:
        if not self._whole(notes):
            return descent.finished or len(archive) >= notes.first + BLOCK_QUERIES
        # A later descent is dropped once it plainly cannot catch up with an earlier one.
        assert archive.best is not None
        behind = archive.costs[descent.model.sample.number] - archive.costs[archive.best]
        hope = 1000 * descent.hope * notes.level
        return descent.finished or (notes.descents > 0 and behind > hope)

    def _breed(self, nursery: Nursery, notes: Notes, descent: Descent) -> Brood | None:
        """Gather the population near the model's optimum. Each child also tests the model."""
        archive = nursery.archive
        assert archive.best is not None
        best = archive.costs[archive.best]
        near = best + NEAR * max(abs(best), 1e-9 * notes.level)
        gathered = (archive.costs <= near).sum() >= GATHERED
        behind = descent.model.sample.number != archive.best or not self._whole(notes)
        if behind or notes.bred >= 1 + (LEAST_BRED if gathered else MOST_BRED):
            return None
        notes.bred += 1
        if notes.shape == Shape.EXACT and notes.bred == 1:
            return self._spot_checks(nursery, descent)
        # An exact model stays under review: a surprise, or a new objective, resumes the descent.
        notes.stage = Stage.DESCENT if notes.shape == Shape.EXACT else Stage.BREEDING
        space = self._space.scaled(notes.scales * np.sqrt(descent.model.sample.size))
        return screened(nursery, space, descent.model, CHILDREN)

    def _spot_checks(self, nursery: Nursery, descent: Descent) -> Brood:
        """An optimum is the only one only if the quadratic holds all over the bounds."""
        vectors = self._space.random(nursery.rng, SPOT_CHECKS)
        vectors = vectors[nursery.archive.fresh(vectors)]
        brood = Brood.of("checking the model far from its optimum", vectors, Origin.RANDOM)
        return replace(brood, predicted=descent.model.errors(vectors))

    def _restart(self, nursery: Nursery, notes: Notes) -> Brood | Stop:
        archive, rng = nursery.archive, nursery.rng
        assert archive.best is not None
        if notes.record >= 0:
            ended = archive.costs[notes.first :].min(initial=np.inf)
            tolerance = max(1e-9, 3 * notes.noise) * max(abs(ended), 1e-9 * notes.level)
            agrees = abs(ended - archive.costs[notes.record]) <= tolerance < np.inf
            notes.agreeing = notes.agreeing + 1 if agrees else 0
        if notes.agreeing >= max(AGREEING, notes.descents - 1) and self._whole(notes):
            return Stop.CONVERGED

        kick = KICKS[notes.descents % len(KICKS)]
        notes.descents += 1
        notes.stage, notes.genes = Stage.SURVEY, self._block(notes.descents)
        notes.first, notes.origin, notes.record = len(archive), -1, archive.best
        notes.hints_trusted = notes.hints_trusted and self._whole(notes)
        if not self._whole(notes):
            return self._survey(nursery, notes) or nursery.strangers()
        origin = self._space.random(rng, 1)
        if np.isfinite(kick):
            noise = kick * np.minimum(notes.scales, self._box.width / 5)
            origin = self._box.clamp(rng.normal(archive.candidates[[archive.best]], noise))
        return Brood.of("starting again elsewhere", origin[archive.fresh(origin)], Origin.RANDOM)

    def _whole(self, notes: Notes) -> bool:
        """Whether one descent moves every gene that can move."""
        return len(notes.genes) == len(self._movable)

    def _block(self, descents: int) -> Indices:
        if len(self._movable) <= MOST_GENES:
            return self._movable
        blocks = np.array_split(self._movable, len(self._movable) // BLOCK_GENES)
        return blocks[descents % len(blocks)]
