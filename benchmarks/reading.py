"""Time reading a history in each common form: `python -m benchmarks.reading [ROWS GENES DIGITS]`.

A million rows fit the limit of 100 MB as `1000000 3 4`.
"""

import json
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ga_vector.inputs.history import History

NAMES = ("train", "validation")
FORMS = {
    "CSV with a header": lambda v, e: ",".join(map(str, v + e)),
    "bare numbers": lambda v, e: " ".join(map(str, v + e)),
    "vector : errors": lambda v, e: f"{v} : {e}",
    "labelled lines": lambda v, e: f"Vector: {v}\nTrain: {e[0]}\nValidation: {e[1]}",
    "JSON lines": lambda v, e: json.dumps({"vector": v, "errors": e}),
    "one JSON list": lambda v, e: json.dumps({"vector": v, "errors": e}),
}


def write(file, form, rows, genes, digits):
    rng = np.random.default_rng(1)
    vectors, errors = rng.uniform(-9, 9, (rows, genes)), rng.uniform(100, 900, (rows, len(NAMES)))
    pairs = zip(vectors.round(digits).tolist(), errors.round(digits).tolist(), strict=True)
    lines = [FORMS[form](*pair) for pair in pairs]
    if form == "CSV with a header":
        lines.insert(0, ",".join([*(f"w{gene}" for gene in range(genes)), *NAMES]))
    file.write_text("[" + ",\n".join(lines) + "]" if form == "one JSON list" else "\n".join(lines))


def read(file, genes):
    """The rows read, the CPU seconds, and this process's peak memory in MB."""
    began = time.process_time()
    rows = len(History(file, genes, NAMES, lambda vectors: abs(vectors) <= 10).errors)
    seconds = time.process_time() - began
    return rows, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def in_a_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(function, *arguments).result()


def main(rows=100_000, genes=11, digits=17):
    with TemporaryDirectory() as folder:
        file = Path(folder, "history")
        for form in FORMS:
            in_a_new_process(write, file, form, rows, genes, digits)
            count, seconds, memory = in_a_new_process(read, file, genes)
            size = file.stat().st_size / 1e6
            print(f"{form:18} {count:,} rows, {size:.0f} MB: {seconds:.1f} s, peak {memory:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
