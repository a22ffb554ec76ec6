"""The saved optima of the problems that have no exact solver. `solvers` finds them."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from ga_vector.core.arrays import Floats

FILE = Path(__file__).with_name("optima.json")


@cache
def optima() -> dict[str, list[float]]:
    return json.loads(FILE.read_text())


def saved_optimum(case: str) -> Floats:
    if case not in optima():
        raise SystemExit(f"{case} has no saved optimum. Run `solve` first.")
    return np.array(optima()[case])


def save_optimum(case: str, vector: Floats) -> None:
    optima()[case] = vector.tolist()
    lines = (f"{json.dumps(name)}: {json.dumps(one)}" for name, one in sorted(optima().items()))
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
