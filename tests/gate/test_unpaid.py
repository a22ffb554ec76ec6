"""Free evaluators: no ledger, shared commits, and the same budget and resume."""

import threading
import time

import numpy as np
import pytest

from ga_vector.core.stop import Stop
from ga_vector.core.trials import State
from ga_vector.evaluators.base import Evaluator, Rejected, Unusable
from ga_vector.gate.job import JOB_SECONDS
from ga_vector.results.saved import SavedRun
from ga_vector.run import run
from ga_vector.store.journal import COMMIT_SECONDS
from tests.support.runs import Recorder, same_best, settings_for, truth


class Free(Evaluator):
    def __init__(self, script=lambda number, candidate: None, batched=False):
        self.script, self.batched = script, batched
        self.calls, self.batches = [], []

    def evaluate(self, candidate):
        self.calls.append(tuple(candidate))
        return self.script(len(self.calls), candidate) or truth(candidate)

    def evaluate_batch(self, candidates):
        self.batches.append(len(candidates))
        return np.array([self.evaluate(candidate) for candidate in candidates])


def go(folder, evaluator, resume=False, observer=None, **changes):
    section = {"kind": "function", "function": "unused:errors", "errors": ["train", "validation"]}
    settings = settings_for("http://unused", evaluator=section, **changes)
    return run(settings, folder, resume=resume, evaluator=evaluator, observer=observer)


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize("workers", [1, 3])
def test_any_workers_and_batches_evaluate_the_same_candidates(tmp_path, workers, batched):
    plain, other = Free(), Free(batched=batched)
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    one = go(tmp_path / "a", plain, budget=205, search__population=30)
    many = go(
        tmp_path / "b", other, budget=205, search__population=30, search__batch=1, workers=workers
    )

    assert sorted(other.calls) == sorted(plain.calls)
    assert many.queries == len(other.calls) == 205
    assert same_best(one, many)
    assert max(other.batches, default=None) == (30 // workers if batched else None)
    saved = SavedRun.open(tmp_path / "a")
    assert saved.queries_at[saved.trials.order].tolist() == list(range(1, 206))
    assert not list(tmp_path.rglob("*ledger*"))
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


def test_a_slow_functions_answers_are_on_disk_before_its_next_call(tmp_path):
    on_disk, threads = [], set()

    def slow(number, candidate):
        on_disk.append(SavedRun.open(tmp_path / "a").totals.queries)
        threads.add(threading.current_thread())
        time.sleep(COMMIT_SECONDS + JOB_SECONDS)

    go(tmp_path / "a", Free(slow), budget=7)

    assert on_disk == list(range(7))
    assert threads == {threading.current_thread()}


def test_a_failure_to_answer_is_final_and_a_lost_worker_is_not(tmp_path):
    def script(number, candidate):
        if number == 6:
            raise Unusable("the worker was lost")
        return {2: [np.nan, 0], 3: [0], 4: [-np.inf, 0]}.get(number)

    evaluator, recorder = Free(script), Recorder()
    outcome = go(tmp_path / "a", evaluator, observer=recorder, budget=11)

    assert np.flatnonzero(SavedRun.open(tmp_path / "a").trials.states == State.FAILED).tolist() == [
        1,
        2,
        3,
    ]
    assert evaluator.calls[5] == evaluator.calls[6]
    assert (outcome.failed, len(set(evaluator.calls)), len(recorder.notices)) == (4, 10, 3)


def test_a_function_that_breaks_stops_the_run_but_a_hostile_region_does_not(tmp_path):
    def breaks(number, candidate):
        if number > 10:
            raise Rejected("no licence")

    def hostile(number, candidate):
        if number > 10 and tuple(candidate) not in choosy.calls[:10]:
            raise Rejected("not there")

    choosy = Free(hostile)
    broken = go(tmp_path / "a", Free(breaks), budget=100)

    assert (broken.stop, broken.queries) == (Stop.FAILING, 31)
    assert "no licence" in broken.reason
    assert go(tmp_path / "b", choosy, budget=100).stop == Stop.BUDGET


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_run_resumes_exactly_after_an_exception_in_its_evaluator(tmp_path, error):
    def script(number, candidate):
        if number == 13:
            raise error

    try:
        assert go(tmp_path / "a", Free(script), budget=30).stop == Stop.INTERRUPTED
    except ZeroDivisionError:
        assert error is ZeroDivisionError
    assert SavedRun.open(tmp_path / "a").totals.queries >= 10

    resumed = go(tmp_path / "a", Free(), resume=True, budget=31)
    assert same_best(resumed, go(tmp_path / "b", Free(), budget=30))


def test_a_slow_evaluation_does_not_hold_the_other_workers_up(tmp_path):
    enough = threading.Event()

    def script(number, candidate):
        if number == 30:
            enough.set()
        if number == 7:
            assert enough.wait(60)

    evaluator = Free(script)
    outcome = go(tmp_path / "a", evaluator, budget=40, workers=3)

    trials = SavedRun.open(tmp_path / "a").trials
    settled = trials.order.tolist()
    assert outcome.queries == len(evaluator.calls) == len(settled) == 40
    assert settled != sorted(settled)
    assert trials.errors[settled].tolist() == list(map(truth, trials.candidates[settled]))
