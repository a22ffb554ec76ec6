"""One contract, which every kind of evaluator keeps."""

import json
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import pytest

from ga_vector import open_run, optimise
from ga_vector.assembly.spaces import outline_of
from ga_vector.evaluators.base import Rejected
from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import Faults, MockSettings, RegressionSurface
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from tests.support.fitness import PYTHON, is_running, logged, truth, wait_until, write_module
from tests.support.runs import new_user, proposed
from tests.support.service import service

MAIN = Path(__file__).parents[2] / "main.py"
NAMES = ["train", "validation"]


@dataclass
class Subject:
    evaluator: dict
    truth: Callable
    calls: Callable
    """The candidates that arrived, as the other side counts them."""
    paid: bool

    def settings(self, **more):
        space = {"start": [3, -2, 0.5], "bounds": [-10, 10]}
        search = {"population": 4, "guide": "none"}
        return {"space": space, "evaluator": self.evaluator, "search": search} | more

    def open(self):
        settings = load(Settings, values=self.settings()).settings
        stored = json.loads(settings.model_dump_json())
        settings = load(Settings, stored=stored).settings.loaded()
        assert list(settings.evaluator.names) == NAMES
        return settings.evaluator.open(outline_of(settings.space))


@contextmanager
def local(kind, folder):
    name = write_module(folder)
    evaluator = {
        "function": {"kind": "function", "function": f"{folder / name}:errors"},
        "batch": {"kind": "function", "function": f"{folder / name}:batch", "batch": True},
        "command": {"kind": "command", "command": [*PYTHON, f"{name}.py"], "folder": str(folder)},
    }[kind]
    yield Subject(evaluator | {"errors": NAMES}, truth, lambda: logged(folder), paid=False)


@contextmanager
def http(method):
    def answer(request):
        genes = request.genes()
        return (422, "out of range") if genes[0] > 9 else json.dumps(truth(genes))

    with service(answer) as server:
        evaluator = {"kind": "http", "url": server.url, "method": method, "errors": NAMES}
        yield Subject(evaluator, truth, lambda: [r.genes() for r in server.requests], paid=True)


@contextmanager
def error_server():
    surface, faults = RegressionSurface(genes=3), Faults(reject={"gene": 0, "between": [9, 10]})
    with MockServer(MockSettings(surface=surface, faults=faults)) as mock:
        evaluator = {"kind": "error-server", "url": mock.url}
        yield Subject(evaluator, surface.build(), lambda: [r.vector for r in mock.requests], True)


def subject_of(kind, folder):
    if kind in ("GET", "POST"):
        return http(kind)
    return error_server() if kind == "error-server" else local(kind, folder)


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", "a-key-for-tests")


@pytest.fixture(params=["function", "batch", "command", "GET", "POST", "error-server"])
def subject(request, tmp_path):
    with subject_of(request.param, tmp_path) as subject:
        yield subject


def test_opening_evaluates_nothing(subject):
    with subject.open() as evaluator:
        assert (evaluator.account is not None) == subject.paid
    assert subject.calls() == []


def test_genes_arrive_exactly_and_errors_return_in_order(subject):
    genes = [1 / 3, -1.8366977e-15, 5e-324]
    with subject.open() as evaluator:
        assert list(evaluator.evaluate(np.array(genes))) == list(subject.truth(genes))
    assert list(map(list, subject.calls())) == [genes]


def test_workers_at_once_each_get_their_own_answer(subject):
    candidates = np.random.default_rng(1).uniform(-5, 5, (6, 3))
    with subject.open() as evaluator, ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(evaluator.evaluate, candidates))
    assert list(map(list, answers)) == [list(subject.truth(row)) for row in candidates.tolist()]


def test_a_rejected_candidate_does_not_spoil_the_next(subject):
    with subject.open() as evaluator:
        with pytest.raises(Rejected):
            evaluator.evaluate(np.array([9.5, 0, 0]))
        assert list(evaluator.evaluate(np.ones(3))) == list(subject.truth([1.0, 1.0, 1.0]))


def test_the_budget_is_exact_and_only_paid_answers_outlive_a_run(subject, tmp_path):
    settings = subject.settings(budget=5) | {"search.batch": 1}
    first = optimise(settings=settings, runs=tmp_path, workers=3)
    assert first.queries == len(subject.calls()) == 5
    assert first.errors.tolist() == [list(subject.truth(row)) for row in first.candidates.tolist()]

    optimise(settings=settings, runs=tmp_path)
    distinct = set(map(tuple, subject.calls()))
    # Each paid run confirms its best, and the second checks one old answer too.
    assert (len(subject.calls()), len(distinct)) == (10, 7 if subject.paid else 5)


@pytest.mark.parametrize(
    ("kind", "workers"),
    [("function", {"processes": 2}), ("batch", 1), ("command", 2), ("GET", 2), ("error-server", 1)],
)
def test_a_killed_run_resumes_to_the_same_end(kind, workers, tmp_path, monkeypatch):
    with subject_of(kind, tmp_path) as subject:
        config, settings = (
            tmp_path / "settings.yaml",
            subject.settings(budget=None, workers=workers),
        )
        settings["search"] = settings["search"] | {"batch": 1}
        config.write_text(json.dumps(settings))
        command = [sys.executable, MAIN, "--config", config, "--runs", tmp_path, "--name", "cut"]
        with monkeypatch.context() as patch:
            patch.setenv("MODEL_SECONDS", "0.03")
            victim = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        with victim:
            try:
                wait_until(lambda: len(subject.calls()) >= 9)
                children = psutil.Process(victim.pid).children(recursive=True)
            finally:
                victim.kill()
        wait_until(lambda: not any(is_running(child.pid) for child in children))

        cut, before = open_run(tmp_path / "cut"), len(subject.calls())
        saved = int(np.isfinite(cut.fitness).sum())
        assert cut.stop is None
        assert saved > 0
        resumed = optimise(
            runs=tmp_path, name="cut", resume=True, budget=cut.queries + 8, workers=1
        )
        ours = proposed(tmp_path / "cut")
        assert len(subject.calls()) - before == 8
        assert len(ours) >= saved + 6  # but for the checks on resume and at the end
        assert len(set(map(tuple, subject.calls()[before:])) - set(ours[:saved])) >= 6

        new_user(monkeypatch, tmp_path)
        settings = subject.settings(budget=len(ours) + 1)
        unbroken = optimise(settings=settings, runs=tmp_path / "other")
        assert ours == proposed(unbroken.folder)[: len(ours)]
        assert resumed.errors.tolist() == [
            list(subject.truth(x)) for x in resumed.candidates.tolist()
        ]
