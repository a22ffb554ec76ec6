"""Runs against a scripted error server, in this process or in a real one."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs
from uuid import uuid4

import numpy as np

from ga_vector.core.progress import Observer
from ga_vector.results.saved import SavedRun
from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.journal import stored_settings
from tests.support.service import service

ROOT = Path(__file__).parents[2]
KEY = "s3cret/key+of mine"
START = [1.0, -2.0, 3.0]


def truth(vector):
    genes = np.array(vector)
    return [float(((genes - 0.5) ** 2).sum() + 1), float(((genes + 0.5) ** 2).sum() + 2)]


def scaled(factor):
    """A script for a server whose data has changed."""
    return lambda number, vector: json.dumps([factor * error for error in truth(vector)])


class Scripted:
    """`script(number, vector)` returns a reply, or None for the true one. It may be replaced."""

    def __init__(self, script):
        self.script = script
        self.vectors = []
        self.paths = []
        self.times = []

    def __call__(self, request):
        vector = tuple(json.loads(parse_qs(request.body)["vector"][0]))
        self.vectors.append(vector)
        self.paths.append(request.path)
        self.times.append(time.time())
        reply = self.script and self.script(len(self.vectors), vector)
        return json.dumps(truth(vector)) if reply is None else reply


@contextmanager
def error_server(script=None):
    server = Scripted(script)
    with service(server) as listening:
        server.url = listening.url.removesuffix("/fitness")
        yield server


class Recorder(Observer):
    def __init__(self):
        self.updates, self.notices = [], []

    def update(self, progress):
        self.updates.append(progress)

    def notice(self, text):
        self.notices.append(text)


def _dotted(changes):
    return {key.replace("__", "."): value for key, value in changes.items()}


def settings_for(url, **changes):
    """A small plain GA. In a keyword, two underscores stand for a dot."""
    base = {
        "budget": 20,
        "space": {"start": START, "bounds": [-10, 10]},
        "evaluator": {"kind": "error-server", "url": url},
        "search": {"population": 5, "guide": "none"},
    }
    return load(Settings, stored=base, values=_dotted(changes)).settings


def begin(folder, url, observer=None, wait=False, history=None, **changes):
    return run(settings_for(url, **changes), folder, observer=observer, wait=wait, history=history)


def resume(folder, observer=None, wait=False, **changes):
    settings = load(Settings, stored=stored_settings(folder), values=_dotted(changes)).settings
    return run(settings, folder, resume=True, observer=observer, wait=wait)


def proposed(folder):
    """A run's answered candidates, without those that it asked again."""
    trials = SavedRun.open(folder).trials
    ids = trials.proposed[trials.answered(trials.proposed)]
    return list(map(tuple, trials.candidates[ids].tolist()))


def checks(folder):
    """How many of a run's trials ask a candidate again."""
    trials = SavedRun.open(folder).trials
    return len(trials) - len(trials.proposed)


def new_user(monkeypatch, folder):
    """From now on, runs have an empty ledger."""
    monkeypatch.setenv("GA_VECTOR_HOME", str(folder / f"home-{uuid4().hex}"))


def same_best(one, other):
    return one.best.candidate.tolist() == other.best.candidate.tolist()


def config_file(folder, url, **changes):
    path = folder / "settings.yaml"
    path.write_text(settings_for(url, **changes).model_dump_json())
    return path


def spawn(*arguments, environment=(), **options):
    return subprocess.Popen(
        [sys.executable, ROOT / "main.py", *map(str, arguments)],
        env=os.environ | {"GA_VECTOR_KEY": KEY, "OPENBLAS_NUM_THREADS": "1"} | dict(environment),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
    )


def finish(process):
    """The exit status, standard output and standard error."""
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    return process.returncode, out, err
