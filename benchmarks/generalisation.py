"""Test error of the generalising ten, over that of the exact minimiser of train + validation.

python -m benchmarks.generalisation [--rows 15 30 60 150] [--problems 40] [--first 0] [--noise 0]
python -m benchmarks.generalisation --search [--only polynomial diabetes]
python -m benchmarks.generalisation --shrinkage 0.001 0.01 0.1

The quadratics are exact, or with `--search` those that the default search fits in 199 queries.
Cells are geometric means. At 15 rows, sets of 40 polynomials range from 0.26 to 0.62, so quote 400.
The method was tuned on seeds from 1000 up. The real tables need scikit-learn.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import lsq_linear
from scipy.stats import gmean

from ga_vector.assembly.searches import build_search
from ga_vector.core.arrays import Floats
from ga_vector.core.batch import Batch
from ga_vector.core.trials import Trials
from ga_vector.mock.regressions import polynomial_regression, scaled_regression, table_regression
from ga_vector.mock.surfaces import Surface, squared_error
from ga_vector.search import recommend
from ga_vector.search.generalisation import SplitError, SplitErrors, generalise
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.spaces.vector.box import Box

PRESET = Path(__file__).parents[1] / "configs/sbx.yaml"
WIDE = 1e6
"""Bounds that leave a table's weights free."""


@dataclass(frozen=True)
class Problem:
    surface: Surface
    box: Box
    weights: tuple[float, float] = (1.0, 1.0)

    @classmethod
    def within(cls, limit: float, surface: Surface) -> "Problem":
        high = np.full(len(surface.start), float(limit))
        return cls(surface, Box(-high, high))

    @cached_property
    def pooled(self) -> Floats:
        """Rows whose squared error is the weighted sum of the two errors."""
        a, b = np.sqrt(self.weights)
        return np.vstack([a * self.surface.train, b * self.surface.validation])

    def minimiser(self, shrinkage: float = 0) -> Floats:
        """The exact best vector within the bounds, for that `objective.shrinkage`."""
        features, target = self.pooled[:, :-1], self.pooled[:, -1]
        sizes = _lengths(features)
        matrix = np.vstack([features / sizes, np.sqrt(shrinkage) * np.eye(len(sizes))])
        bounds = self.box.low * sizes, self.box.high * sizes
        fit = lsq_linear(
            matrix, np.pad(target, (0, len(sizes))), bounds, "bvls", 1e-14, max_iter=999
        )
        return self.box.clamp(fit.x / sizes)

    def errors(self, noise: float = 0, seed: int = 0) -> SplitErrors:
        """What a search would know at its end, with each coefficient off by about `noise`."""
        rng, centre = np.random.default_rng(seed), self.minimiser()
        features, quadratics = np.sqrt(2) * self.pooled[:, :-1], []
        lengths = _lengths(features)
        _, singular, directions = np.linalg.svd(features / lengths, full_matrices=False)
        singular[singular < 1e-13] = 1
        whitener = singular[:, None] * directions * lengths
        for split in self.surface.train, self.surface.validation:
            whitened = split[:, :-1] / lengths @ directions.T / singular
            rows = np.column_stack([whitened, split @ np.append(centre, -1)])
            moments, sizes = rows.T @ rows, np.linalg.norm(rows, axis=0)
            wrong = noise * rng.normal(size=moments.shape) * np.outer(sizes, sizes)
            moments += (wrong + wrong.T) / np.sqrt(2)
            quadratics.append(
                SplitError(moments[-1, -1], 2 * moments[-1, :-1], 2 * moments[:-1, :-1])
            )
        return SplitErrors(centre, whitener, *quadratics, self.weights, self.box)

    def searched(self, seed: int) -> Trials:
        """The trials of the default preset, which sees only the two errors of each vector."""
        values = {
            "seed": seed,
            "space.start": self.box.clamp(self.surface.start).tolist(),
            "space.bounds": np.column_stack([self.box.low, self.box.high]).tolist(),
        }
        settings = load(Settings, PRESET, values=values).settings.loaded()
        trials = Trials(settings.objective.build(settings.evaluator.names))
        search = build_search(settings, trials)
        while len(trials) < settings.budget and isinstance(batch := search.ask(), Batch):
            room = settings.budget - len(trials)
            ids = trials.add(batch)[:room]
            search.tell(ids, np.array([self.surface(row) for row in trials.candidates[ids]]))
        return trials

    def ratio(self, vectors: Floats) -> float:
        """The vectors' mean test error over the minimiser's."""
        test = partial(squared_error, self.surface.test)
        return float(np.mean([test(vector) for vector in vectors]) / test(self.minimiser()))


def _lengths(columns: Floats) -> Floats:
    return np.where(columns.any(axis=0), np.linalg.norm(columns, axis=0), 1)


def served(table: Floats, rows: int, seed: int) -> Surface:
    """The mock's surface for a CSV of three splits' worth of the table's rows."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "table.csv"
        np.savetxt(file, np.random.default_rng(seed).permutation(table)[: 3 * rows], delimiter=",")
        return table_regression(file, seed)


@cache
def bundled(name: str, **options: bool) -> Floats:
    from sklearn import datasets

    return np.column_stack(getattr(datasets, f"load_{name}")(return_X_y=True, **options))


def real(
    table: Callable[[], Floats], intercept: bool, rows: int, seed: int, limit: float = WIDE
) -> Problem:
    columns = np.insert(table(), 0, 1, axis=1) if intercept else table()
    return Problem.within(limit, served(columns, rows, seed))


def made_up(genes: int, used: int, rows: int, seed: int) -> Problem:
    """Independent features, of which `used` matter. Noise is a fifth of the target's variance."""
    rng = np.random.default_rng([seed, genes, used])
    features, weights = rng.normal(size=(3 * rows, genes)), rng.normal(size=genes)
    weights[rng.permutation(genes)[used:]] = 0
    target = features @ weights / np.linalg.norm(weights) + 0.5 * rng.normal(size=3 * rows)
    return Problem.within(10, served(np.column_stack([features, target]), rows, seed))


def wine() -> Floats:
    """Alcohol, which is far from zero, from the next ten measurements."""
    return bundled("wine")[:, [*range(1, 11), 0]]


def breast_cancer() -> Floats:
    """Benign or not, from the ten mean measurements."""
    return bundled("breast_cancer")[:, [*range(10), -1]]


raw_diabetes, scaled_diabetes = (partial(bundled, "diabetes", scaled=s) for s in (False, True))

FAMILIES: dict[str, Callable[[int, int], Problem]] = {
    "Degree-10 polynomial": lambda *draw: Problem.within(10, polynomial_regression(10, *draw)),
    "Diabetes, raw": partial(real, raw_diabetes, False),
    "Diabetes, raw, intercept": partial(real, raw_diabetes, True),
    "Diabetes, scaled": partial(real, scaled_diabetes, False),
    "Diabetes, scaled, intercept": partial(real, scaled_diabetes, True),
    "Diabetes, raw, intercept, held by ±10": partial(real, raw_diabetes, True, limit=10),
    "Sparse weights": partial(made_up, 11, 3),
    "Dense weights": partial(made_up, 11, 11),
    "Sparse weights, 20 genes": partial(made_up, 20, 5),
    "The mock's regression": lambda *draw: Problem.within(10, scaled_regression(11, 12, *draw)),
    "Wine, intercept": partial(real, wine, True),
    "Breast cancer, intercept": partial(real, breast_cancer, True),
}
"""Each makes a problem from the rows in a split, and a seed. Wine has 59 at most, diabetes 147."""


def from_quadratics(problem: Problem, seed: int, noise: float) -> tuple[Floats, float]:
    """The vectors to hand in, and the promised ratio. With no offer, they are the best and 1."""
    pick = generalise(problem.errors(noise, seed))
    return (pick.vectors, pick.ratio) if pick else (problem.minimiser()[None], 1)


def from_search(problem: Problem, seed: int) -> tuple[Floats, float]:
    trials = problem.searched(seed)
    if len(ids := recommend.generalising(trials)):
        return trials.candidates[ids], trials.findings.promised_ratio
    return trials.candidates[recommend.leaders(trials)], 1


def generalising(problems: list[Problem], pick: Callable[..., tuple[Floats, float]]) -> str:
    vectors, promises = zip(
        *(pick(problem, seed) for seed, problem in enumerate(problems)), strict=True
    )
    ratios, offered = np.array(list(map(Problem.ratio, problems, vectors))), np.less(promises, 1)
    harmful = np.sum(offered & (ratios > 1))
    return f"{gmean(ratios):.3f} ({gmean(promises):.2f}; {offered.sum()}; {harmful})"


def shrunk(problems: list[Problem], shrinkages: list[float]) -> str:
    ratios = [[p.ratio(p.minimiser(shrinkage)[None]) for shrinkage in shrinkages] for p in problems]
    return " / ".join(f"{mean:.2f}" for mean in gmean(ratios))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[15, 30, 60, 150])
    parser.add_argument("--problems", type=int, default=40)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--noise", type=float, default=0)
    parser.add_argument("--search", action="store_true")
    parser.add_argument("--shrinkage", type=float, nargs="+")
    parser.add_argument("--only", nargs="+", default=[""], help="Words in the families' names.")
    given = parser.parse_args()
    if given.shrinkage:
        print("Ratio at a shrinkage of", " / ".join(map(str, given.shrinkage)))
        cell = partial(shrunk, shrinkages=given.shrinkage)
    else:
        print("Ratio (the promised ratio; problems with an offer; offers that did harm)")
        pick = from_search if given.search else partial(from_quadratics, noise=given.noise)
        cell = partial(generalising, pick=pick)
    print("| Rows a split |", " | ".join(map(str, given.rows)), "|")
    print("|---" * (1 + len(given.rows)) + "|")
    seeds = range(given.first, given.first + given.problems)
    for name, family in FAMILIES.items():
        if any(word.lower() in name.lower() for word in given.only):
            cells = [cell([family(rows, seed) for seed in seeds]) for rows in given.rows]
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
