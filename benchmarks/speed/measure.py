"""Running one process, and reading what it cost."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).parents[2]
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.cpu:.2f}), {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class Bench:
    folder: Path
    """Where every process runs, and so which disk is measured."""

    def command(self, *arguments):
        return self._measure(ROOT / "main.py", *arguments)

    def job(self, name, *arguments):
        return self._measure("-m", "benchmarks.speed.jobs", name, json.dumps(arguments))

    def result(self, name, *arguments):
        """What a job returns."""
        return json.loads(self.job(name, *arguments).output)

    def start(self, *arguments, **options):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "GA_VECTOR_KEY": "benchmark"}
        environment["GA_VECTOR_HOME"] = str(self.folder / "home")
        command = [sys.executable, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=environment, **options)

    def _measure(self, *arguments):
        with TemporaryFile("w+") as output, TemporaryFile("w+") as complaints:
            began = time.perf_counter()
            cost = reap(self.start(*arguments, stdout=output, stderr=complaints), began)
            output.seek(0)
            complaints.seek(0)
            if cost is None:
                sys.exit(f"{' '.join(map(str, arguments))} failed:\n{complaints.read()}")
            return Cost(*cost, output.read())


def reap(process, began, expected=0):
    """Seconds, CPU seconds and peak megabytes; None if it failed."""
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != expected:
        return None
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * PEAK_UNIT / 1e6


def table(heading, rows):
    """Markdown. Each row is printed as it comes, since some take minutes."""
    lines = []
    for cells in chain([heading, ["---"] * len(heading)], rows):
        lines.append(f"| {' | '.join(map(str, cells))} |")
        print(lines[-1], flush=True)
    print()
    return "\n".join(lines)
