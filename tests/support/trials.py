"""Trials of one gene and one error, made by hand."""

import numpy as np

from ga_vector.core.batch import Batch, Origin
from ga_vector.core.objective import Objective
from ga_vector.core.trials import State, Trials
from ga_vector.search import checks

VALUE = Objective(("value",), (1.0,))


def propose(trials, *genes, predicted=None):
    batch = Batch.of("testing", np.array(genes, float)[:, None], Origin.SEED)
    predicted = None if predicted is None else np.array(predicted, float).reshape(len(genes), -1)
    return trials.add(
        Batch(batch.activity, batch.candidates, batch.origins, batch.parents, None, predicted)
    )


def answer(trials, id, value):
    """None is a failure."""
    if value is None:
        trials.settle([id], State.FAILED)
    else:
        trials.settle([id], State.ANSWERED, np.array([value], float).reshape(1, -1))


def trials_of(*values, objective=VALUE):
    """Each trial's gene is its id."""
    trials = Trials(objective)
    for id, value in zip(propose(trials, *range(len(values))), values, strict=True):
        answer(trials, id, value)
    return trials


def ask_again(trials, id, *values):
    """With no verdict."""
    for value in values:
        answer(trials, trials.add(checks.repeat(trials, id, "checking"))[0], value)
    return trials


def having(trials, state):
    return np.flatnonzero(trials.states == state).tolist()
