"""What to do after a run: whether more queries should help, what to hand in, and the commands."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ga_vector.core.picks import Comparison, Pick
from ga_vector.core.progress import Scored
from ga_vector.core.stop import Stop
from ga_vector.core.trials import Trials
from ga_vector.core.wording import counted
from ga_vector.views.words import UNCONFIRMED, command_line, number, percentage, roughly

# Shares of the best fitness, or of the whole gain if that is less.
WORTHWHILE, NEGLIGIBLE = 1e-2, 1e-3
# The recent answers are the most of these: a share of all, a count, and some generations' worth.
RECENT_SHARE, LEAST_RECENT, RECENT_GENERATIONS = 0.2, 10, 6
# A search may rightly gain nothing in its first few answers for each gene.
EARLY_A_GENE, MOST_EARLY = 3, 300
FINISHED = (Stop.CONVERGED, Stop.EXHAUSTED, Stop.TARGET, Stop.SCRIPT)
"""After these there is nothing to go on with."""


def outlook(trials: Trials) -> str:
    """A verdict and its evidence, in a sentence each. Nothing before the first answer."""
    costs = trials.costs[trials.order]
    least = np.minimum.accumulate(costs[np.isfinite(costs)]) / 2  # halves cannot overflow
    if not len(least):
        return ""
    if len(least) < min(EARLY_A_GENE * trials.candidates.shape[1], MOST_EARLY) + 2:
        return f"More queries should help. With {counted(len(least), 'answer')}, it has only begun."
    generations = trials.generations[-RECENT_GENERATIONS:]
    lately = sum(len(trials.batches[place]) for place in generations)
    count = min(len(least) - 1, max(round(RECENT_SHARE * len(least)), LEAST_RECENT, lately))
    size, recent = abs(float(least[-1])), float(least[-1 - count] - least[-1])
    stake = _stake(size, whole_gain=float(least[0] - least[-1]))
    expected = float(np.nan_to_num(trials.findings.expected_gain)) / 2
    gained = f"The last {count:,} answers gained {_amount(recent, size)}"
    if expected > max(recent, NEGLIGIBLE * stake):
        gained += f", and the model expects up to {_amount(expected, size)} more"
    if max(recent, expected) > WORTHWHILE * stake:
        return f"More queries should help. {gained}."
    if max(recent, expected) > NEGLIGIBLE * stake:
        return f"More queries may help a little. {gained}."
    return f"More queries are unlikely to help much. {gained}."


def _stake(size: float, whole_gain: float) -> float:
    """What a gain is measured against. Near an optimum of 0, round-off must not look large."""
    # Capped, or one wild first answer would make every later gain look like round-off.
    round_off = sys.float_info.epsilon * min(whole_gain, 1)
    return max(min(size, whole_gain) or size or 1, round_off / NEGLIGIBLE)


def _amount(half: float, size: float) -> str:
    if not half:
        return "nothing"
    return percentage(half / size, 2) if half < size else f"{number(2 * half, 3)} in fitness"


def promise(comparison: Comparison) -> str:
    vectors = counted(comparison.generalising, "generalising vector")
    return (
        f"The run also had {vectors} answered. They fit the two known errors less well than the "
        f"best, but the model estimates {percentage(1 - comparison.promised_ratio, 2)} less "
        "error on unseen data. That is an average, and on any one problem they may do worse."
    )


def doubts(best: Scored, confirmed: bool, doubted: Scored | None) -> Iterator[str]:
    if best.standard_error is not None:
        yield (
            "The answers are noisy, so the best's figures are a model's estimate from all of them, "
            f"good to ± {roughly(best.standard_error)} (one standard error)."
        )
    if not confirmed:
        yield UNCONFIRMED
    if doubted:
        yield (
            f"One answer looks far better still (fitness {number(doubted.fitness)}). It is "
            "left out until a resume has checked it."
        )


def next_steps(folder: Path, stop: Stop | None, queries: int, program: str) -> dict[str, str]:
    """The commands that take a run further, by their purpose."""
    resume = f"{program} --resume {command_line(folder)}"
    if stop is Stop.WAITING:
        run = command_line(folder)
        return {"Ask": f"{program} ask {run} -n 5", "Tell": f"{program} tell {run} ID VALUE..."}
    if stop is Stop.BUDGET:
        return {"Go on": f"{resume} --budget {2 * max(queries, 1)}"}
    if stop is Stop.QUOTA:
        return {"Go on": resume, "Or wait": f"{resume} --wait"}
    return {} if stop in FINISHED else {"Go on": resume}


def export_command(folder: Path, pick: Pick, program: str) -> str:
    option = f" --pick {pick}" * (pick is not Pick.BEST)
    return f"{program} export {command_line(folder)} --out export{option}"
