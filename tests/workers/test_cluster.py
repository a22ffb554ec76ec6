"""Against a real scheduler, whose workers are processes of their own."""

import os
import signal
import socket
import time

import numpy as np
import pytest
from distributed import LocalCluster

from ga_vector import InputError, optimise
from ga_vector.workers import cluster as cluster_module
from tests.support.fitness import logged, write_module

SETTINGS = {"space": {"start": [3, 4], "bounds": [-5, 5]}, "search.guide": "none", "budget": 30}


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address


def test_a_function_edited_between_runs_is_read_again(scheduler, tmp_path):
    name = write_module(tmp_path, "def loss(genes): return 1")
    settings = SETTINGS | {"evaluator": {"kind": "function", "function": f"{tmp_path / name}:loss"}}
    assert set(optimise(settings=settings, workers=scheduler, runs=tmp_path).fitness) == {1}
    (tmp_path / f"{name}.py").write_text("def loss(genes): return 22")
    assert set(optimise(settings=settings, workers=scheduler, runs=tmp_path).fitness) == {22}


def test_every_worker_takes_a_share(scheduler, tmp_path):
    def meet_another_worker(genes):
        (tmp_path / f"{os.getpid()}.pid").touch()
        deadline = time.monotonic() + 120
        while len(list(tmp_path.glob("*.pid"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        return os.getpid()

    settings = SETTINGS | {"evaluator.errors": "pid"}
    run = optimise(meet_another_worker, settings=settings, workers=scheduler, runs=tmp_path)
    assert len(set(run.fitness[:10]) - {os.getpid()}) == 2


def test_a_killed_worker_changes_nothing(scheduler, tmp_path):
    alone = optimise(lambda genes: genes @ genes, settings=SETTINGS, runs=tmp_path)
    fatal, killed = alone.candidates[12].tolist(), tmp_path / "killed"

    def sphere(genes):
        if genes.tolist() == fatal and not killed.exists():
            killed.write_text(f"{os.getpid()}\n")
            os.kill(os.getpid(), signal.SIGKILL)
        return genes @ genes

    shared = optimise(sphere, settings=SETTINGS, workers=scheduler, runs=tmp_path)
    assert len(logged(tmp_path, "killed")) == 1
    np.testing.assert_array_equal(shared.candidates, alone.candidates)
    np.testing.assert_array_equal(shared.errors, alone.errors)


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            optimise(sum, settings=SETTINGS, workers=address, runs=tmp_path)
