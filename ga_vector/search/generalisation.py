"""Vectors that should beat the minimiser of two mean squared errors on rows that neither saw.

The two quadratics hold all that a linear regression needs but the number of rows, and how much they
differ tells that. The fit is a Bayesian average of ridge regressions on subsets of the genes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear
from scipy.special import comb, softmax

from ga_vector.core.arrays import Floats, Indices
from ga_vector.spaces.vector.box import Box

COUNT = 10
SPACING = 1e-5  # between the vectors, as a share of the way to the minimiser
WORTHWHILE = 0.98  # the highest promised ratio that is offered
FLAT = 0.02  # a smaller curvature in z may be the coefficients' noise
# A gene whose whole range moves the predictions by a smaller share of the residuals cannot help,
# and a search has had no reason to measure its curvature.
FAINT = 0.03
EQUAL = 0.005  # curvatures that differ by a smaller share may be equal
EXACT = 1e12  # a fit that leaves less than one part in this many has no noise to remove
PENALTIES = np.logspace(-14, 0.5, 30)
# A direction of singular value s keeps s^POWER / (s^POWER + penalty) of its fit. Plain ridge has 2,
# which takes too much from the differences between features that are far from zero.
POWER = 1.5
DAMPING = 1e-4  # makes the nearest vector within the bounds unique


@dataclass(frozen=True)
class SplitError:
    """A split's mean squared error, `value + slope · z + ½ zᵀ curvature z`."""

    value: float
    slope: Floats
    curvature: Floats


@dataclass(frozen=True)
class SplitErrors:
    """Both errors in `z = whitener @ (w − centre)`, where the weighted sum's Hessian is near I."""

    centre: Floats
    """The minimiser of the weighted sum, within the bounds."""
    whitener: Floats
    """`(coordinates, genes)`."""
    train: SplitError
    validation: SplitError
    weights: tuple[float, float]
    box: Box


@dataclass(frozen=True)
class Generalising:
    vectors: Floats
    """`(COUNT, genes)`: distinct, nearly equal and within the bounds, the best guess first."""
    ratio: float
    """Their expected test error over the centre's."""


def generalise(errors: SplitErrors) -> Generalising | None:
    """None if no real gain is promised, or if the errors cannot be means of squares."""
    centre, whitener, box = errors.centre, errors.whitener, errors.box
    weights, splits = np.array(errors.weights), (errors.train, errors.validation)
    least = weights @ [split.value for split in splits]
    if not (weights.min() >= 0 and least > 0):
        return None
    # Each split's Gram matrix of the features and the centre's residuals, all of about unit size.
    unit = np.sqrt(2 * least)
    matters = box.width * np.linalg.norm(whitener, axis=0) > FAINT * unit
    span = np.linalg.qr(whitener[:, matters])[0]
    whitener = span.T @ whitener
    grams = weights.sum() * np.array([_gram(split, span, unit) for split in splits])
    if not np.isfinite(grams).all() or any(e[0] < -FLAT * e[-1] for e in np.linalg.eigvalsh(grams)):
        return None
    shares = weights / weights.sum()
    rows = _rows_a_split(grams) / (shares @ shares)  # Kish's effective sample size

    # A few rows that have the pooled error of all the real ones.
    values, directions = np.linalg.eigh(np.tensordot(shares, grams, 1))
    root = np.sqrt(values.clip(0))[:, None] * directions.T
    features = root[:, :-1] @ whitener / unit
    sizes = np.linalg.norm(features, axis=0)
    live = matters & (sizes * unit > np.sqrt(FLAT) * np.linalg.norm(whitener, axis=0))
    sizes, axes = sizes[live], whitener[:, live]
    features, start = features[:, live] / sizes, centre[live] * sizes
    target = features @ start - root[:, -1]
    if not live.any() or target @ target > EXACT:
        return None
    curvatures = np.einsum("ig,sij,jg->sg", axes, grams[:, :-1, :-1], axes)
    mean, freedom = _fit(features, target, rows, curvatures)

    # Of the vectors within the bounds, take the one whose predictions are nearest.
    matrix = np.vstack([features, DAMPING * np.eye(len(mean))])
    bounds = box.low[live] * sizes - mean, box.high[live] * sizes - mean
    step = lsq_linear(matrix, np.zeros(len(matrix)), bounds, "bvls", tol=1e-14).x
    best = centre.copy()
    best[live] = (mean + step) / sizes

    # A miss costs more on new rows than on the fitted ones, by the mean of an inverse Wishart.
    noise = np.sum((features @ mean - target) ** 2) * rows / max(rows - freedom, 1)
    misses = np.sum((np.array([step, start - mean]) @ features.T) ** 2, axis=1)
    ours, theirs = noise + (rows * misses + noise * freedom) / max(rows - len(mean) - 1, 1)
    if not ours < WORTHWHILE * theirs:
        return None
    vectors = best + np.outer(SPACING * np.arange(COUNT), centre - best)
    return Generalising(box.clamp(vectors), float(ours / theirs))


def _gram(split: SplitError, span: Floats, unit: float) -> Floats:
    slope, curvature = split.slope[None] @ span / unit, span.T @ split.curvature @ span
    return np.block([[curvature, slope.T], [slope, 2 * split.value / unit**2]])


def _rows_a_split(grams: Floats) -> float:
    """If N Gaussian rows of d columns are halved, E|whitened G₁ − G₂|² is about d(d+1)/(N+1)."""
    values, directions = np.linalg.eigh(grams.sum(axis=0))
    axes = directions[:, values > FLAT] / np.sqrt(values[values > FLAT])
    difference, columns = axes.T @ (grams[0] - grams[1]) @ axes, axes.shape[1]
    return float(columns * (columns + 1) / max(np.sum(difference**2), 1e-9) - 1) / 2


def _fit(features: Floats, target: Floats, rows: float, curvatures: Floats) -> tuple[Floats, float]:
    """Weights and their degrees of freedom. An intercept, if there is one, is not shrunk."""
    # A constant has one mean square in both splits. So may a binary feature, but it explains less.
    gaps = np.abs(curvatures[0] - curvatures[1]) / curvatures.mean(axis=0)
    gene = np.argmax((gaps < EQUAL) * (target @ features) ** 2 / gaps.clip(1e-7))
    if gaps[gene] >= EQUAL:
        return _average(features, target, rows)
    constant = features[:, gene]
    centred = features - np.outer(constant, constant @ features)
    spreads = np.linalg.norm(centred, axis=0)
    varies = spreads > 1e-9
    rest = target - constant * (constant @ target)
    fitted, freedom = _average(centred[:, varies] / spreads[varies], rest, rows - 1)
    weights = np.zeros(len(spreads))
    weights[varies] = fitted / spreads[varies]
    weights[gene] = constant @ (target - features @ weights)
    return weights, freedom + 1


def _average(features: Floats, target: Floats, rows: float) -> tuple[Floats, float]:
    """Average over the penalties and over every subset that forward selection tries.

    Half of the prior is on keeping every gene, and the rest is even over the smaller counts.
    """
    genes, kept, models = features.shape[1], np.empty(0, np.intp), []
    for count in range(genes + 1):
        others = np.setdiff1d(np.arange(genes), kept)
        subsets = np.array([[*kept, gene] for gene in others]) if count else kept[None]
        evidence, weights, freedom = _ridges(features, target, rows, subsets)
        kept = subsets[np.argmax(np.logaddexp.reduce(evidence, axis=1))]
        prior = -np.log(genes * comb(genes, count)) if count < genes else 0
        models.append(np.dstack([evidence + prior, freedom, weights]).reshape(-1, genes + 2))
    table = np.vstack(models)
    mean = softmax(table[:, 0]) @ table[:, 1:]
    return mean[1:], float(mean[0])


def _ridges(
    features: Floats, target: Floats, rows: float, subsets: Indices
) -> tuple[Floats, Floats, Floats]:
    """Log marginal likelihood, weights and degrees of freedom, each by subset and by penalty."""
    left, singular, right = np.linalg.svd(features.T[subsets].mT, full_matrices=False)
    along, singular = (target @ left)[:, None], singular[:, None].clip(1e-30)
    signal = singular**POWER / PENALTIES[:, None]
    outside = np.sum((target - along @ left.mT) ** 2, axis=2)
    misfit = outside + np.sum(along**2 / (1 + signal), axis=2)
    evidence = -(np.log1p(signal).sum(axis=2) + rows * np.log(misfit.clip(1e-30))) / 2
    keep = signal / (1 + signal)
    weights = (keep * along / singular) @ right @ np.eye(features.shape[1])[subsets]
    return evidence, weights, keep.sum(axis=2)
