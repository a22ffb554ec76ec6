"""The numbers of the vector guide and its surrogates, each with its source or its reason.

"Tuned" means chosen on the benchmark's tuning half, where `python -m benchmarks.queries ablate`
shows what each rule is worth.
"""

import numpy as np

# --- Double precision

ROUND_OFF = 1e-15
JITTER = 1e-14
"""The least that is added to a correlation matrix's diagonal."""
RANK_TOLERANCE = 1e-13
WORST_CONDITION = 1e11
"""Beyond this a metric's weakest direction is lost among the others."""
PRECISION = 1e-10
"""The share of the cost below which a gain is not worth a query."""
BOUNDLESS = 1e12
"""A bound this many times farther than the start's size is as good as none."""

# --- Sizes, which keep the time to choose a query level over a long run

WINDOW = 2000
"""The newest trials that any model may see."""
ROWS = (30, 600)
"""The least and most rows of a fit, which otherwise has twice a quadratic's coefficients."""
NOISY_ROWS = 150
"""The least under noise, which only many answers average out."""
NEIGHBOURS = 9
"""The nearest answers, which tell the size and the rounding of the cost at the centre."""
MANY_ROWS = 250
"""With more, a fit re-estimates its amplitudes only once."""
BOX_ROWS = 150
QUADRATIC_SIZES = (4, 20)
"""With fewer coordinates the local process is as quick, and with more the exact fit is slow."""
MOST_AXES, BLOCK_AXES, BLOCK_TRIALS = 120, 30, 150
"""More coordinates than the first are tuned in blocks of the second, for so many trials each."""
AXES_A_QUERY = 32
"""One fit chooses a query for each so many coordinates, since one answer hardly changes it."""
LITTER, INFORMATIVE_LITTER, SCREENED_LITTER = 60, 200, 3000
"""Children for each choice: beside steps, to fix a quadratic, and in place of steps."""

# --- Scaling. Changes of the cost are in units of its size at the start

RANGE_SHARE = 0.2
"""The longest probe. Tuned; BOBYQA's usual first radius is 0.1 to 0.3 of the range."""
START_SHARE = 0.5
"""A first probe where the start tells the scale. Tuned."""
TELLING_BOUNDS = 0.1
"""A start of this share of the range, as a random one is, shows that the bounds were chosen."""
NEGLIGIBLE_START = 1e-3
"""A start below this share of its range may only be unused, and says nothing of the scale."""
WIDE = 1e4
"""A wider range was not chosen to say anything, and the first probe from zero is 1."""
EDGE = 0.01
"""A start within this share of the range from a bound is on a scale of its own."""
USEFUL, ABSURD, ABSENT = 0.1, 10.0, 1e-4
"""The change that a probe aims at, and those above and below which it is made again. Tuned."""
EXTRAPOLATION = 0.75
"""A step lengthens by this power of its shortfall: between a line's 1 and a parabola's ½."""
AFTER_FAILURE = 0.2
"""A probe that first fails is made again this much shorter, the other way."""
PROBE_FACTOR = 2.0
"""How much one coordinate's probe lengthens or shortens the next one's."""
BLINDING = 1e-8
"""A probe cannot measure a coordinate that does less than this share of the cost."""
MOST_PROBES = 6
TWIN = 1e-9
"""A step of so many units changes no answer but by noise."""

# --- The local process

AMPLITUDES = np.array([0.25, 0.01, 0.1, 0.03, 1e-4, 1e-4, 0, 1e-3, 1e-7, 0, 0])
"""Of each `Kernel`, at first: mostly a quadratic. The answers soon overrule them."""
CURVATURE_DOUBT = 0.25
"""The metric was learned from the same answers, so it is never trusted more than this."""
SLOPE_SPREAD = 1.5
"""The prior on the slope is this many times as wide as the nearest answers need."""
REESTIMATIONS, BOX_REESTIMATIONS = 2, 6
"""Rounds for each fit. The local process goes on from the last fit's amplitudes."""
INERTIA = 0.5
"""The weight of an amplitude's last value, in answers."""
OUTLYING = 5.0
"""Standard deviations above its prediction at which an answer loses its say."""
POWERS: tuple[float, ...] = (0, 0.25, 0.5, 0.7, 1, 1.4, 2)
"""Box and Cox's (1964): 0 suits an exponential, ½ a quartic, and 2 a cone."""
STRETCHES = (1 / 4, 16)
"""How far one fit may flatten or steepen the metric."""
LOCAL_SPAN = 1e4
"""Rows this many times farther than the nearest ones have nothing to say about the centre."""
WILD = 100.0
"""A rise of this many times the usual counts as a failure, as a penalty or a glitch should."""
LEAST_CURVATURE = 0.3
"""At first a coordinate that changed little is taken to curve by this share of the median."""

# --- The trust region. Radii are in scales

FIRST_RADIUS, RESTART_RADIUS = 1.5, 0.75
"""Tuned."""
GROWTH, DECAY, SHRINKAGE, IDLE_SHRINKAGE = 1.6, 0.8, 0.7, 0.92
"""A gain sets the radius by its step's length, or lets it decay; a loss shrinks it. Tuned."""
OVERSHOOT = 1.5
"""A child or a rounded step may end so many radii away."""
RELEVANCE_RATE, CURVATURE_RATE = 0.15, 0.03
"""The most that one fit changes the log of a scale, for either reason. Tuned."""
FLATTEST = 1e-3
"""No curvature counts as less than this, in the metric, when a step is chosen."""
STEP_SHARES = (2, 1.4, 1, 0.7, 0.5, 0.3, 0.1)
NEWTON_SHARES, ASIDE_SHARES = (1, 0.5, 0.2), (1, 0.3, 0.1)
"""The lengths along each kind of step at which the whole model is consulted."""

# --- Valleys

VALLEY_AFTER, VALLEY_CONDITION = 3.0, 10.0
"""After so many times n + 3 trials, a metric this much longer than wide shows a valley. Tuned."""
VALLEY_DOUBT, VALLEY_RIPPLES = 4.0, 1e-4
"""There the least amplitude of the curvature, and the first of the ripples. Tuned."""
VALLEY_ODDS = 1.5
"""And a step must gain this many times its regret, or the query goes to information. Tuned."""

# --- Acquisition

OPTIMISM = 2.0
"""Standard deviations in the lower confidence bound. Tuned; it is also GP-UCB's usual value."""
CHILD_BONUS = 1.1
"""A child wins over a step that is worth no more than this many times as much."""
CROSSING_BONUS = 2.0
"""Likewise a child of two parents over that of one, when the aim is information."""
ROUGH = 2.0
"""Standard deviations below which a gain is hidden by roughness. Tuned."""
INFORMATIVE_LENGTH = 3.0
"""There a query for information goes this many times as far as the minimiser is in doubt. Tuned."""
REACH, NOISY_REACH, SCREENED_REACH = 5.0, 100.0, 2.0
"""How far a quadratic's children spread: to fix it, to do so above noise, and to step on it."""

# --- Failures

WALL_SHARES = (0.0, 0.7)
"""Where in the gap between answers and failures a step may end. Most should be answered."""
WALL_FAILURES, WALL_ROWS = 3, 8
"""A wall needs so many failures, and is fitted to so many rows a coordinate on each side."""

# --- The exact quadratic

QUADRATIC_WITHIN = 1e-7
"""A smooth function that is no quadratic misses by more than this share, over a probe's length."""
MISFIT = 5.0
"""Standard deviations of noise at which answers contradict a fit."""
METRIC_ROUNDS, SETTLED = 40, 0.3
"""The metric is refined until it has every curvature right to within this share."""
TRUSTED_WITHIN = 0.02
"""A prediction is offered only if its standard deviation is below this share of it."""
TELLING_RISE = 1000.0
"""Answers must differ by so many times their noise, for a fit to show that they are quadratic."""
FIXED = 0.01
"""A quadratic is fixed once its standard deviation is below this share of the cost."""
PALTRY, PALTRY_WHEN_FIXED = 0.05, 0.004
"""While coordinates are still to join, a step must promise this share of the cost. Tuned."""
BETWEEN_STEPS = 2
"""Children after each step, so that most queries are bred."""
NEWCOMER = 0.03
"""The share of its scale by which a coordinate first moves: too little to spoil a step's gain."""
UNUSED = 1e-4
"""A coordinate whose start is below this share of its scale joins last."""
INQUIRIES = 4
"""Queries that may go to finding out which one answer is wrong."""

# --- Restarts and stopping

STALLED = 1e-3
"""A descent may end once it hopes for this share of its gain."""
PATIENCE = 3
"""And ends anyway after so many idle answers for each coordinate. Tuned."""
EXPLORED_UNITS = 10.0
"""The model of the whole box reaches this far, which is all the way where probes were bold."""
HILL_LENGTHS, CURVE_LENGTH = (1.0, 0.3), 0.12
"""Its Matérn kernels' lengths, in a box of ±1. Tuned."""
APART, ELSEWHERE = 0.02, 0.3
"""In that box, points nearer than the first count as one, and farther than the second as apart."""
AGREEING, SAME_COST = 3, 1e-6
"""So many descents must end within this share of one cost, for it to count as the least."""
SPOT_CHECKS, LEAST_EVIDENCE = 3, 90
"""A quadratic must hold at so many far vectors, and convergence needs so many answers."""
NEAR = 0.01
"""A converged run has a full hand-in within this share of its best."""

# --- The history

HISTORY_ROWS, HISTORY_AXES = 2000, 30
"""A longer log is judged by an even spread of its rows, and a wider one is not judged."""
DISAGREEING, SIGNIFICANT = 6.0, 30.0
"""Standard deviations at which a row is off the fit, and at which a curvature is measured."""
REWEIGHTINGS = 18
"""Rounds of each robust fit."""
TIGHT = 0.003
"""A log whose relative misfit is below this comes from one quadratic."""
UNCHECKED_NOISE, CONFIRMED_WITHIN = 1e-4, 0.05
"""Of any other log: the noise assumed at first, and how near the evaluator's answer must be."""
STRIKES = 3
"""After so many of its best rows have proved wrong, a log is dropped."""
