"""Runs on disk, so that the benchmark can stop and go on. A changed problem has a new folder."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from benchmarks.queries.meter import Run
from benchmarks.queries.problems.families import Case

FOLDER = Path(os.environ.get("QUERIES_CACHE", Path(__file__).parents[2] / "build" / "queries"))


def load(who: str, case: Case) -> Run | None:
    path = _path(who, case)
    return Run(**json.loads(path.read_text())) if path.exists() else None


def save(who: str, case: Case, run: Run) -> None:
    path = _path(who, case)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(asdict(run)))
    draft.replace(path)


def _path(who: str, case: Case) -> Path:
    return FOLDER / f"{case} {case.problem.fingerprint}" / f"{who}.json"
