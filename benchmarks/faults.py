"""The default run against a mock that breaks one reply in eight, counted at the server.

python -m benchmarks.faults [--seeds 20]
"""

import argparse
import os
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import lsq_linear

from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import Faults, MockSettings
from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings

CONFIG = Path(__file__).parents[1] / "configs" / "sbx.yaml"
KINDS = "throttle", "error", "drop", "stall", "truncate", "junk"
RATIO = 1.01


def least(surface):
    """The least train + validation within ±10, by bounded least squares on scaled columns."""
    rows = np.vstack([surface.train, surface.validation])
    sizes = np.linalg.norm(rows[:, :-1], axis=0)
    fit = lsq_linear(rows[:, :-1] / sizes, rows[:, -1], (-10 * sizes, 10 * sizes), method="bvls")
    return sum(surface(fit.x / sizes))


def queries_to_target(seed):
    faults = Faults(seed=seed, retry_after=0, **dict.fromkeys(KINDS, 1 / 8 / len(KINDS)))
    with MockServer(MockSettings(faults=faults)) as mock, TemporaryDirectory() as runs:
        os.environ["GA_VECTOR_HOME"] = runs
        values = {"seed": seed, "evaluator.url": mock.url, "evaluator.timeout": 0.5}
        outcome = run(load(Settings, CONFIG, values=values).settings, Path(runs) / "run")
    surface = mock.service.surface
    target = RATIO * least(surface)
    good = (
        each.outcome == "answer" and sum(surface(each.vector)) <= target for each in mock.requests
    )
    reached = next((number for number, is_good in enumerate(good, 1) if is_good), np.inf)
    print(
        f"seed {seed}: ratio {RATIO} after {reached}; {outcome.stop} after {len(mock.requests)} "
        f"({outcome.queries} charged, {outcome.failed} failed)",
        flush=True,
    )
    return reached


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    os.environ["GA_VECTOR_KEY"] = "benchmark"
    counts = [queries_to_target(seed) for seed in range(1, parser.parse_args().seeds + 1)]
    print(f"Ratio {RATIO}: median {median(counts):g} queries, worst {max(counts):g}")


if __name__ == "__main__":
    main()
