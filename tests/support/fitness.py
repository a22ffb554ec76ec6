"""A user's own model, as a function and as a command. It logs every call beside itself."""

import json
import sys
import time
from itertools import count

import psutil

MODEL = """
import json, os, sys, time

def note(name, line):
    with open(os.path.join(os.path.dirname(__file__), name), "a") as log:
        log.write(json.dumps(line) + "\\n")

def errors(genes):
    genes = [float(gene) for gene in genes]
    note("calls", genes)
    time.sleep(float(os.environ.get("MODEL_SECONDS", 0)))
    if genes[0] > 9:
        raise ValueError("out of range")
    return [sum((gene - 1) ** 2 for gene in genes), sum(abs(gene - 2) for gene in genes)]

def batch(rows):
    return [errors(row) for row in rows]

if __name__ == "__main__":
    print(*errors(sys.argv[1:]))
"""
PYTHON = [sys.executable, "-I", "-S"]

_numbers = count()


def truth(genes):
    return [sum((gene - 1) ** 2 for gene in genes), sum(abs(gene - 2) for gene in genes)]


def write_module(folder, text=MODEL):
    """Returns a name that no other test has imported."""
    name = f"users_fitness_{next(_numbers)}"
    (folder / f"{name}.py").write_text(text)
    return name


def logged(folder, name="calls"):
    log = folder / name
    return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []


def wait_until(condition):
    """Its first true value. The limit is only there so that a failing test ends."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
    return value


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
