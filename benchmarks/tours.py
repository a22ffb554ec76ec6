"""Check and time tours on a folder of TSPLIB files with their solutions.txt.

python -m benchmarks.tours read FOLDER
python -m benchmarks.tours race FOLDER [NAME:SECONDS]...

A race runs the whole command with nothing compiled beforehand, then fast-tsp with the same
limit and cores. A NAME that is a number stands for that many scattered cities.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.speed.measure import ROOT, Cost, reap
from ga_vector.inputs.tsplib import parse_tour
from ga_vector.settings.tour import TourSettings

RACES = ["rl11849:15", "rl11849:60", "pcb3038:30", "4000:30"]
PEER = """
import os, sys, fast_tsp, numpy as np
from ga_vector.settings.tour import TourSettings
cities = TourSettings(file=sys.argv[1]).loaded().geometry()
everyone = np.arange(len(cities))
matrix = np.empty((len(cities), len(cities)), np.uint32)
for city in everyone:
    matrix[city] = cities.between(city, everyone)
tour = fast_tsp.find_tour(matrix, float(sys.argv[2]), max_threads=os.cpu_count())
print(cities.length(np.array(tour)))
"""


def optima(folder):
    lines = (folder / "solutions.txt").read_text().splitlines()
    return {line.split()[0]: int(line.split(":")[1].split()[0]) for line in lines if ":" in line}


def length_of(instance, tour):
    cities = TourSettings(file=instance, start=tour).loaded().geometry()
    return cities.length(np.array(parse_tour(tour.read_text(), tour)) - 1)


def read(folder):
    wrong = 0
    for file in sorted(folder.glob("*.tsp")):
        line = f"{file.stem}: {len(TourSettings(file=file).loaded().geometry())} cities"
        if (tour := file.with_suffix(".opt.tour")).exists():
            length, listed = length_of(file, tour), optima(folder)[file.stem]
            line += f"; its optimal tour scores {length:.0f}, listed {listed}"
            wrong += length != listed
        print(line)
    return wrong


def measured(arguments, **environment):
    """A Python command's output, and what it cost."""
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
        cwd=ROOT,
    ) as process:
        output = process.stdout.read()
        cost = reap(process, began)
    return output, Cost(*cost, output) if cost else "failed"


def race(folder, name, seconds):
    def scored(length):
        best = optima(folder).get(name)
        return f"{length:,.0f}" + (f" (+{100 * (length / best - 1):.2f}%)" if best else "")

    space = f"space.cities={name}" if name.isdigit() else f"space.file={folder / name}.tsp"
    with TemporaryDirectory() as runs:
        command = ["main.py", "--config", "configs/tsp.yaml", "--runs", runs, "--json"]
        command += ["--set", space, "--set", f"seconds={seconds}"]
        output, effort = measured(command, NUMBA_CACHE_DIR=f"{runs}/.compiled")
        run = Path(json.loads(output)["run"])
        length = length_of(run / "cities.tsp", run / "best.tour")
        stored = sum(file.stat().st_size for file in run.iterdir()) / 1e6
        print(f"{name} ga-vector: {scored(length)}, {effort}, {stored:.0f} MB on disk", flush=True)
        output, effort = measured(["-c", PEER, run / "cities.tsp", seconds])
        print(f"{name} fast-tsp: {scored(float(output)) if output else 'none'}, {effort}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("part", choices=["read", "race"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("races", nargs="*", default=RACES)
    given = parser.parse_args()
    if given.part == "read":
        sys.exit(read(given.folder))
    for entry in given.races:
        race(given.folder.resolve(), *entry.split(":"))
