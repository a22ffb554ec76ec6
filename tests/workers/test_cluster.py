"""Against a real scheduler, whose workers are processes of their own."""

import os
import signal
import socket
import subprocess
import sys
import time
from importlib import import_module

import numpy as np
import pytest
from distributed import LocalCluster

from ga_vector import Halt, InputError, Stop, optimise
from ga_vector.evaluators.base import Unsent
from ga_vector.workers import cluster as cluster_module
from ga_vector.workers import open_pool
from tests.support.fitness import logged, wait_until, write_module

SETTINGS = {"space": {"start": [3, 4], "bounds": [-5, 5]}, "search.guide": "none", "budget": 30}
# A scheduler and a worker, on a machine that lacks this package.
BARE_CLUSTER = """
import sys
sys.modules["ga_vector"] = None
from distributed import LocalCluster
cluster = LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1",
                       dashboard_address=None)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""
pytestmark = pytest.mark.filterwarnings("ignore:Port 8787")


def small_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
    )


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
    settings = SETTINGS | {"search.batch": 1}
    alone = optimise(lambda genes: genes @ genes, settings=settings, runs=tmp_path)
    fatal, killed = alone.candidates[12].tolist(), tmp_path / "killed"

    def sphere(genes):
        if genes.tolist() == fatal and not killed.exists():
            killed.write_text(f"{os.getpid()}\n")
            os.kill(os.getpid(), signal.SIGKILL)
        return genes @ genes

    shared = optimise(sphere, settings=settings, workers=scheduler, runs=tmp_path)
    assert len(logged(tmp_path, "killed")) == 1
    np.testing.assert_array_equal(shared.candidates, alone.candidates)
    np.testing.assert_array_equal(shared.errors, alone.errors)


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            optimise(sum, settings=SETTINGS, workers=address, runs=tmp_path)


def test_a_job_comes_back_while_there_is_no_worker_and_runs_once_one_joins():
    with small_cluster(1) as cluster, open_pool(cluster.scheduler_address, paid=False) as pool:
        cluster.scale(0)
        wait_until(lambda: not cluster.scheduler.workers)
        with pytest.raises(Unsent, match="no Dask worker is left"):
            pool.executor.submit(len, "abc").result(60)
        cluster.scale(1)
        wait_until(lambda: not pool.executor.submit(len, "abc").exception(60))
        assert pool.executor.submit(len, "abc").result() == 3


def test_a_run_whose_last_worker_leaves_says_so_and_keeps_its_limit(tmp_path, caplog, monkeypatch):
    connect = cluster_module.Cluster.__init__

    def connect_and_lose_the_worker(*arguments):
        connect(*arguments)
        cluster.scale(0)
        wait_until(lambda: not cluster.scheduler.workers)

    monkeypatch.setattr(cluster_module.Cluster, "__init__", connect_and_lose_the_worker)
    settings = SETTINGS | {"evaluator.errors": "value", "seconds": 4}
    with small_cluster(1) as cluster, pytest.raises(Halt) as halt:
        optimise(sum, settings=settings, workers=cluster.scheduler_address, runs=tmp_path)
    assert halt.value.stop is Stop.TIME
    assert "no Dask worker is left" in caplog.text


def test_the_wait_for_a_first_worker_is_announced_and_keeps_the_limit(caplog):
    with (
        small_cluster(0) as cluster,
        pytest.raises(InputError, match="has no workers"),
        open_pool(cluster.scheduler_address, paid=False, seconds=0.2),
    ):
        pass
    assert "Waiting up to 0.2 s for a Dask worker" in caplog.text


def test_a_scheduler_that_lacks_the_package_is_named(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", BARE_CLUSTER], **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        with pytest.raises(InputError, match=r"Dask scheduler at .* cannot import ga-vector"):
            optimise(sum, settings=SETTINGS, workers=address, runs=tmp_path)


def test_a_module_that_the_workers_lack_is_named(scheduler, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    name = write_module(tmp_path, "def loss(genes): return 1")
    with pytest.raises(InputError, match=f"worker cannot load the evaluator.*{name}"):
        optimise(import_module(name).loss, settings=SETTINGS, workers=scheduler, runs=tmp_path)


def test_the_key_is_masked_though_no_worker_has_it(scheduler, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("GA_VECTOR_KEY", "hush-4Fq8zzR1mW0pLx7")

    def failing(genes):
        raise ValueError("no access for hush-4Fq8zzR1mW0pLx7")

    settings = SETTINGS | {"evaluator.errors": "value", "budget": 2}
    with pytest.raises(Halt):
        optimise(failing, settings=settings, workers=scheduler, runs=tmp_path)
    assert "no access for ***" in caplog.text
    assert not any(b"hush" in path.read_bytes() for path in tmp_path.rglob("*.*"))
