"""The default run against a mock that misbehaves, counted at the server.

python -m benchmarks.faults [--seeds 20]    # one reply in eight is broken
python -m benchmarks.faults --wrong 0.5     # one is well-formed, but times this, in each place
"""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import lsq_linear

from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import Faults, MockSettings
from ga_vector.mock.surfaces import Surface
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


@dataclass
class OnceWrong:
    surface: Surface
    place: int
    factor: float

    @property
    def start(self):
        return self.surface.start

    def __call__(self, vector):
        self.place -= 1
        return tuple(error * (1 if self.place else self.factor) for error in self.surface(vector))


def default_run(mock, seed):
    with TemporaryDirectory() as runs:
        os.environ["GA_VECTOR_HOME"] = runs
        values = {"seed": seed, "evaluator.url": mock.url, "evaluator.timeout": 0.5}
        return run(load(Settings, CONFIG, values=values).settings, Path(runs) / "run")


def with_a_wrong_reply(place, factor):
    """The queries spent, and whether the best is within 0.1% and its reported errors are true."""
    with MockServer() as mock:
        surface = mock.service.surface
        mock.service.surface = OnceWrong(surface, place, factor)
        best = default_run(mock, seed=1).best
    truth = surface(best.candidate)
    is_right = tuple(best.errors.values()) == truth and sum(truth) < 1.001 * least(surface)
    return len(mock.requests), is_right


def sweep(factor):
    honest, _ = with_a_wrong_reply(1, 1)
    spent, right = zip(
        *(with_a_wrong_reply(place + 1, factor) for place in range(honest)), strict=True
    )
    print(
        f"One reply times {factor:g}: {sum(right)} of {honest} places end right, after a median of "
        f"{median(spent):g} queries, and at worst {max(spent)} (place {np.argmax(spent) + 1})"
    )


def queries_to_target(seed):
    faults = Faults(seed=seed, retry_after=0, **dict.fromkeys(KINDS, 1 / 8 / len(KINDS)))
    with MockServer(MockSettings(faults=faults)) as mock:
        outcome = default_run(mock, seed)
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
    parser.add_argument("--wrong", type=float, metavar="FACTOR")
    arguments = parser.parse_args()
    os.environ["GA_VECTOR_KEY"] = "benchmark"
    if arguments.wrong is not None:
        sweep(arguments.wrong)
        return
    counts = [queries_to_target(seed) for seed in range(1, arguments.seeds + 1)]
    print(f"Ratio {RATIO}: median {median(counts):g} queries, worst {max(counts):g}")


if __name__ == "__main__":
    main()
