import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Rejected, Unusable
from ga_vector.evaluators.function import Function
from ga_vector.workers import Processes, open_pool
from tests.support.fitness import is_running, logged, wait_until

OWNER = """
import os, time
from ga_vector.workers.processes import ProcessPool

def stuck(evaluator):
    with open("pids", "a") as pids:
        print(os.getpid(), file=pids)
    sum(range(10**15))  # holds the interpreter, so no thread of its own could end this worker

ProcessPool(1).submit(stuck, "evaluator").result()
"""


def test_a_worker_keeps_its_evaluator_and_is_replaced_when_it_dies(capfd):
    calls = []

    def closure(genes):
        calls.append(genes)
        print("chatter")
        if genes[0] == 1:
            os._exit(5)
        return os.getpid(), len(calls) / int(genes[0] + 2)

    evaluator = Function(closure, ("pid", "calls"))
    with open_pool(Processes(processes=1), paid=False) as pool:

        def evaluate(gene):
            return pool.executor.submit(Function.evaluate, evaluator, np.array([gene])).result()

        first, _ = evaluate(-1)
        assert evaluate(-1) == [first, 2]
        with pytest.raises(Rejected, match="ZeroDivisionError"):
            evaluate(-2)
        with pytest.raises(Unusable, match="exited with status 5"):
            evaluate(1)
        second, count = evaluate(-1)
    assert len({os.getpid(), first, second}) == 3
    assert count == 1
    assert not is_running(int(second))
    printed = capfd.readouterr()
    assert (printed.out, printed.err.count("chatter")) == ("", 5)


def test_a_function_that_cannot_travel_is_named():
    lock = threading.Lock()
    with (
        open_pool(Processes(processes=1), paid=False) as pool,
        pytest.raises(InputError, match="cannot be sent to another process"),
    ):
        pool.executor.submit(Function.evaluate, Function(lambda genes: lock, ("value",)))


def test_a_killed_run_leaves_no_worker(tmp_path):
    with subprocess.Popen([sys.executable, "-c", OWNER], cwd=tmp_path) as owner:
        [worker] = wait_until(lambda: logged(tmp_path, "pids"))
        assert is_running(worker)
        owner.kill()
    wait_until(lambda: not is_running(worker))


@pytest.mark.parametrize("workers", [Processes(processes=2), "tcp://127.0.0.1:8786"])
def test_paid_queries_stay_on_threads(workers):
    with pytest.raises(InputError, match="stay on threads"), open_pool(workers, paid=True):
        pass
