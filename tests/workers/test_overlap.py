"""A guided run whose evaluations overlap, on each kind of worker."""

import json
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest

from ga_vector import Stop, open_run, optimise
from ga_vector.results.saved import SavedRun
from tests.support.fitness import logged, truth, write_module
from tests.support.runs import ROOT
from tests.support.service import service

pytestmark = pytest.mark.filterwarnings("ignore:Port 8787")

# It is killed as the twelfth answer is shown. Answers come in pairs, a moment apart.
KILLED = """
import cloudpickle, json, os, signal, sys, time
from ga_vector import optimise
model, workers, shown = __import__(sys.argv[1]), json.loads(sys.argv[2]), []
cloudpickle.register_pickle_by_value(model)

def slow(genes):
    time.sleep(0.2 - time.time() % 0.1)
    return model.errors(genes)

def show(answer, best):
    model.note("shown", answer.candidate.tolist())
    shown.append(answer)
    if len(shown) == 12 and not sys.argv[3:]:
        os.kill(os.getpid(), signal.SIGKILL)

optimise(slow, (-5, 5), [3, 4, -2], budget=24, errors=2, workers=workers, callback=show,
         name="run", resume=True)
"""


@pytest.fixture(params=["threads", "processes", "dask"])
def workers(request):
    if request.param == "dask":
        return request.getfixturevalue("scheduler")
    return 2 if request.param == "threads" else {"processes": 2}


def test_one_stuck_evaluation_holds_up_no_generation(tmp_path, workers):
    def loss(genes):
        with (tmp_path / "calls").open("a") as calls:
            calls.write(".")
        if genes.tolist() == [4, -3]:
            deadline = time.monotonic() + 60
            while (tmp_path / "calls").stat().st_size < 12 and time.monotonic() < deadline:
                time.sleep(0.01)
        return float(((genes - 1) ** 4).sum())

    run = optimise(
        loss, (-5, 5), [[3, 2], [4, -3]], budget=20, errors=1, workers=workers, runs=tmp_path
    )
    stuck = run.candidates.tolist().index([4, -3])
    order = SavedRun.open(run.folder).trials.order.tolist()
    assert order.index(run.ids[stuck]) >= 10
    assert run.queries == 20


def test_the_guide_proposes_only_for_a_worker_that_is_free(tmp_path, workers):
    def note(answer, best):
        (folder,) = tmp_path.iterdir()
        pending.append(len(SavedRun.open(folder).trials.pending))

    def loss(genes):
        time.sleep(0.06)
        return float(((genes - 1) ** 4).sum())

    pending, options = [], {"budget": 12, "errors": 1, "runs": tmp_path}
    optimise(loss, (-5, 5), [3, 2, 4, -1], workers=workers, callback=note, **options)
    assert max(pending) == 1


def test_a_kill_and_a_resume_lose_no_answer(tmp_path, workers, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    command = [sys.executable, "-c", KILLED, write_module(tmp_path), json.dumps(workers)]
    assert subprocess.run(command, cwd=tmp_path).returncode == -signal.SIGKILL
    shown = logged(tmp_path, "shown")
    assert sorted(open_run(tmp_path / "runs/run").candidates.tolist()) == sorted(shown)

    subprocess.run([*command, "to the end"], cwd=tmp_path, check=True)
    run = open_run(tmp_path / "runs/run")
    assert (run.stop, run.queries) == (Stop.BUDGET, 24)
    assert run.errors.tolist() == list(map(truth, run.candidates.tolist()))
    calls = Counter(map(tuple, logged(tmp_path)))
    again = calls - Counter(map(tuple, run.candidates.tolist()))
    assert again.total() <= 2  # those that the workers had
    assert not again.keys() & set(map(tuple, shown))


@pytest.mark.parametrize("batch", [None, 4])
def test_paid_queries_go_one_at_a_time_unless_a_batch_is_asked_for(tmp_path, batch):
    waiting, crowds = [], []

    def answer(request):
        waiting.append(request)
        time.sleep(0.03)
        crowds.append(len(waiting))
        waiting.pop()
        return sum((gene - 1) ** 4 for gene in request.genes())

    with service(answer) as server:
        settings = {"evaluator": {"kind": "http", "url": server.url}, "search.batch": batch}
        optimise(None, (-5, 5), [3, 2], budget=20, workers=4, runs=tmp_path, settings=settings)
    assert (max(crowds) > 1) == bool(batch)
