"""Each genome through the real loop, journal and command line."""

import json
import runpy
import signal

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.inputs.tsplib import parse_tour
from ga_vector.results.saved import SavedRun
from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from tests.support.genomes import instance
from tests.support.runs import ROOT, finish, proposed, resume, same_best, spawn
from tests.support.service import service

EXAMPLE = runpy.run_path(ROOT / "configs" / "clusters.py")
# Kills its own process in the middle of a generation, when the environment asks it to.
FITNESS = """
import itertools, os, signal
import numpy as np

calls = itertools.count(1)

def cost(genes):
    if str(next(calls)) == os.environ.get("DIE_AT"):
        os.kill(os.getpid(), signal.SIGKILL)
    return np.abs(np.diff(genes)).sum()
"""


def settings_of(name, **values):
    return load(Settings, ROOT / "configs" / name, values=values).settings


@pytest.mark.parametrize(
    "space",
    [
        {"kind": "partition", "size": 20, "pieces": 4},
        {"kind": "permutation", "size": 20},
        {"kind": "tour", "cities": 300, "groups": 6, "merged_by": 6, "kicks": 10},
    ],
    ids=lambda space: space["kind"],
)
def test_a_killed_run_resumes_to_the_same_candidates(tmp_path, space):
    module = f"fatal_{space['kind']}"
    (tmp_path / f"{module}.py").write_text(FITNESS)
    config = tmp_path / "settings.yaml"
    evaluator = {"kind": "function", "function": f"{module}:cost"}
    config.write_text(json.dumps({"budget": 80, "space": space, "evaluator": evaluator}))
    whole = run(load(Settings, config).settings, tmp_path / "whole")

    arguments = "--config", config, "--runs", tmp_path, "--name", "killed"
    assert finish(spawn(*arguments, environment={"DIE_AT": "35"}))[0] == -signal.SIGKILL
    is_checked = SavedRun.open(tmp_path / "killed").best is not None  # if any answer was saved
    outcome = resume(tmp_path / "killed", budget=80 + is_checked)

    assert same_best(outcome, whole)
    assert proposed(tmp_path / "killed") == proposed(tmp_path / "whole")


def test_the_bundled_clusters_are_found(tmp_path):
    outcome = run(settings_of("partition.yaml", budget=500), tmp_path / "run")
    assert outcome.best.fitness == EXAMPLE["tightness"](EXAMPLE["CENTRE_OF"])
    centres = EXAMPLE["CENTRE_OF"][np.loadtxt(tmp_path / "run" / "pieces.txt", int)]
    assert sorted(centres.tolist()) == [[centre] * 10 for centre in range(5)]


def test_an_existing_partition_service_is_maximised(tmp_path):
    with service(lambda request: sum(request.genes("partition"))) as server:
        values = {"evaluator.url": server.url, "space.size": 3, "space.pieces": 3}
        outcome = run(settings_of("partition-http.yaml", **values), tmp_path / "run")
    assert (outcome.stop, outcome.best.candidate.tolist()) == (Stop.EXHAUSTED, [0, 1, 2])
    paths = [request.path for request in server.requests]
    assert (len(set(paths)), len(paths)) == (5, 6)  # the best is confirmed
    assert "/fitness?partition=%5B0%2C+1%2C+2%5D" in paths


def test_a_tour_is_written_and_its_run_needs_no_file(tmp_path):
    file = tmp_path / "square.tsp"
    corners = [(0, 0), (30, 40), (0, 40), (30, 0), (15, 0)]
    file.write_text(instance(corners).replace("\n5 ", "\n50 "))
    settings = settings_of("tsp.yaml", budget=1, **{"space.file": file})
    run(settings, tmp_path / "run")
    file.unlink()
    outcome = resume(tmp_path / "run", budget=100, space__threads=1)

    assert outcome.best.fitness == 140
    tour = tmp_path / "run" / "best.tour"
    assert parse_tour(tour.read_text(), tour) == [1, 3, 2, 4, 50]
    drawing = SavedRun.open(tmp_path / "run").settings.space.drawing(outcome.best.candidate)
    assert drawing.tolist() == [[0, 0], [0, 40], [30, 40], [30, 0], [15, 0], [0, 0]]

    files = {"space.file": tmp_path / "run" / "cities.tsp", "space.start": tour}
    again = run(settings_of("tsp.yaml", budget=1, **files), tmp_path / "again")
    assert same_best(again, outcome)


def test_tour_length_needs_a_tour_space(tmp_path):
    settings = settings_of("partition.yaml", evaluator={"kind": "tour-length"})
    with pytest.raises(InputError, match="needs cities"):
        run(settings, tmp_path / "run")
