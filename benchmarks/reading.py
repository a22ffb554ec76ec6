"""Time reading a history in each common form: `python -m benchmarks.reading [ROWS]`."""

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
from ga_vector.settings.vector import VectorSettings

GENES = 11
HEADER = ",".join([*(f"w{gene}" for gene in range(GENES)), "train", "validation"]) + "\n"
FORMS = {
    "CSV with a header": (HEADER, lambda v, e: str(v + e)[1:-1]),
    "bare numbers": ("", lambda v, e: " ".join(map(str, v + e))),
    "vector : errors": ("", lambda v, e: f"{v} : {e}"),
    "JSON lines": ("", lambda v, e: json.dumps({"vector": v, "errors": e})),
    "indented JSON": ("", lambda v, e: json.dumps({"vector": v, "errors": e}, indent=1)),
    "labelled lines": ("", lambda v, e: f"Vector: {v}\nTrain: {e[0]}\nValidation: {e[1]}"),
}


def read(file):
    """The rows read, the CPU seconds, and this process's peak memory in MB."""
    space = VectorSettings(genes=GENES, bounds=(-10, 10)).loaded()
    began = time.process_time()
    rows = len(History(file, GENES, ("train", "validation"), space.box().holds).hints().errors)
    seconds = time.process_time() - began
    return rows, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(rows):
    rng = np.random.default_rng(1)
    vectors, errors = rng.normal(size=(rows, GENES)) * 1e-6, rng.uniform(1e9, 1e12, (rows, 2))
    with TemporaryDirectory() as folder:
        path = Path(folder, "history")
        for name, (title, write) in FORMS.items():
            with path.open("w") as file:
                file.write(title)
                for vector, answer in zip(vectors, errors, strict=True):
                    print(write(vector.tolist(), answer.tolist()), file=file)
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                count, seconds, memory = fresh.submit(read, path).result()
            size = path.stat().st_size / 1e6
            print(f"{name:18} {count:,} rows, {size:.0f} MB: {seconds:.1f} s, peak {memory:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
