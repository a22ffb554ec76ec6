"""One call to optimise a function or a server, through the same loop as the command line."""

import inspect
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ga_vector.api.arguments import (
    Bounds,
    Start,
    StrPath,
    as_values,
    function_section,
    given,
    given_names,
    loaded_from,
    log_file,
)
from ga_vector.api.result import Run, open_run
from ga_vector.assembly.spaces import outline_of
from ga_vector.core.errors import InputError
from ga_vector.core.objective import Objective
from ga_vector.core.progress import Callback, Observer, Outcome, Progress
from ga_vector.core.stop import Stop
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.evaluators.function import Function, FunctionSettings
from ga_vector.gate.cancellation import Halt
from ga_vector.run import run
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings
from ga_vector.store.folders import JOURNAL, new_folder, remove_if_empty, remove_run
from ga_vector.store.journal import Journal, stored_settings
from ga_vector.views.words import UNCONFIRMED, printable

Target = Callable[[Any], object] | str

log = logging.getLogger("ga_vector")


def optimise(
    evaluator: Target | None = None,
    bounds: Bounds | None = None,
    start: Start | None = None,
    *,
    constraints: Sequence[str] | None = None,
    budget: int | None = None,
    target: float | Target | None = None,
    callback: Callback | None = None,
    seed: int | None = None,
    maximise: bool | None = None,
    maximize: bool | None = None,
    residuals: bool | None = None,
    errors: Sequence[str] | int | None = None,
    batch: bool = False,
    workers: int | str | Mapping[str, int] | None = None,
    key: str | None = None,
    wait: bool = False,
    history: StrPath | None = None,
    runs: StrPath = "runs",
    name: str | None = None,
    resume: bool = False,
    progress: bool = False,
    config: StrPath | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Run:
    """Search for the best candidate, recording every evaluation in `runs/name`.

    Args:
        evaluator: A function that returns a number, several, or a dict of them; or an error
            server's address, or "mock". Default: the evaluator of `config` or `settings`.
        bounds: `(low, high)` for all genes, or one such pair for each. None is no limit. Or
            scipy's `Bounds`; or `Float`, `Int` and `Choice` by name, and the function gets a dict.
        start: One or more vectors or dicts, or a file of them. Default: zeros or, with names or
            constraints, the middle.
        constraints: Linear, such as `["sum == 1", "k3 <= 2 * k1"]`. No query breaks one.
        budget: The run's total queries. Default: 200.
        target: A fitness that is good enough to stop at. A function or an address is `evaluator`.
        callback: Gets each answer and the best so far. It returns True to stop the run.
        seed: The same seed and the same answers give the same queries.
        maximise: Whether more is better.
        maximize: The same.
        residuals: Whether the errors are residuals, whose sum of squares is minimised.
        errors: The names of a function's errors, or their count. Default: from its first answer.
        batch: Whether the function takes `(count, genes)` and answers for every row.
        workers: A number of threads, `{"processes": 4}`, or a Dask scheduler's address.
        key: An error server's key. Default: GA_VECTOR_KEY.
        wait: Sit out a spent quota.
        history: A log of earlier queries, to learn from.
        runs: Where runs live.
        name: The run's folder. Default: the date.
        resume: Go on with the run of that name, if there is one.
        progress: Show the live view, on standard error.
        config: A settings file.
        settings: Any other settings, nested or dotted: `{"search.population": 20}`.

    Raises:
        InputError: For a mistake in the arguments.
        Halt: If the run stopped before it had any answer.
        Exception: The function's own, if it was given no `errors` and never answered.
    """
    if resume and name is None:
        raise InputError("resume needs the name of the run.")
    if evaluator is None and (callable(target) or isinstance(target, str)):
        evaluator, target = target, None
    if callback is not None:
        _check_callback(callback)
    folder = None if name is None else new_folder(Path(runs), name)
    stored = stored_settings(folder) if folder and (folder / JOURNAL).exists() else None
    if stored and not resume:
        raise InputError(f"{folder} already holds a run. Pass resume=True, or another name.")
    maximise = maximize if maximise is None else maximise
    values = as_values(bounds, start, constraints, budget, seed, maximise, residuals, settings)
    values |= given({"target": target, "workers": workers, "evaluator.batch": batch or None})
    if callable(evaluator):
        values |= function_section(getattr(evaluator, "__name__", "function"), errors)
    else:
        values |= given({"evaluator.url": evaluator, "evaluator.errors": errors})
    loaded = loaded_from(config, values, stored)
    if stored and getattr(loaded.settings.space, "start", None) == "server":
        loaded = loaded_from(config, values | {"space.start": stored["space"]["start"]}, stored)

    with loaded.blame(), ExitStack() as stack:
        earlier = stored and load(Settings, stored=stored).settings
        chosen = loaded.settings.following(earlier) if earlier else loaded.settings.loaded()
        section, server = chosen.evaluator, None
        if key is not None and not isinstance(section, ErrorServerSettings):
            raise InputError("key is for an error server.")
        if section.is_mock:
            unused = " The key is not used." * (key is not None)
            log.warning("These answers are the mock's. Give a real server's address.%s", unused)
        folder = folder or new_folder(Path(runs))
        search = partial(
            run,
            chosen,
            folder,
            resume=bool(stored),
            history=None if stored else log_file(history or None),
            observer=_Log(_view(stack) if progress else None),
            callback=callback,
            wait=wait,
        )
        if callable(evaluator):
            assert isinstance(section, FunctionSettings)
            names = given_names(section)
            if stored:
                with Journal.read(folder) as journal:
                    names = journal.names
            function = Function(evaluator, names, section.batch, chosen.space.naming())
            outcome = search(evaluator=function) if names else _unnamed(search, function, folder)
            return _result(outcome)
        if isinstance(section, ErrorServerSettings):
            stack.callback(remove_if_empty, folder)
            server = stack.enter_context(section.open(outline_of(chosen.space), key))
        return _result(search(evaluator=server))


optimize = optimise


def _check_callback(callback: Callback) -> None:
    """Before a query is spent on finding out."""
    try:
        with suppress(ValueError):  # a builtin that has no signature
            inspect.signature(callback).bind(None, None)
    except TypeError:
        raise InputError("callback should take two arguments: an answer, and the best.") from None


def _unnamed(search: Callable[..., Outcome], function: Function, folder: Path) -> Outcome:
    """A mistake that the first answer shows, or the lack of one, leaves no run in the way."""
    try:
        outcome = search(evaluator=function)
    except InputError:
        with suppress(InputError):
            if np.isfinite(open_run(folder).fitness).sum() <= 1:
                remove_run(folder)
        raise
    if function.names or outcome.stop is not Stop.FAILING:
        return outcome
    remove_run(folder)
    raise function.exception or InputError(outcome.reason)


def _result(outcome: Outcome) -> Run:
    stopped = f"{outcome.folder} stopped: {outcome.reason}"
    if outcome.stop is Stop.INTERRUPTED:
        raise KeyboardInterrupt(stopped)
    if outcome.best is None:
        raise Halt(outcome.stop, stopped, outcome.frees_at)
    if outcome.unfinished:
        log.warning("%s Go on with name=%r, resume=True.", stopped, outcome.folder.name)
    if not outcome.confirmed:
        log.warning("%s", UNCONFIRMED)
    return open_run(outcome.folder)


def _view(stack: ExitStack) -> Observer:
    from rich.console import Console

    from ga_vector.views.progress import RunView

    return stack.enter_context(RunView(Console(stderr=True)))


class _Log(Observer):
    """Notices go to the live view if there is one, and otherwise to the log."""

    def __init__(self, view: Observer | None) -> None:
        self._view = view

    def aim(self, objective: Objective) -> None:
        # Several errors may be added up in a way that the caller did not mean.
        level = logging.WARNING if len(objective.names) > 1 else logging.INFO
        log.log(level, "The aim: %s.", printable(str(objective)))

    def update(self, progress: Progress) -> None:
        if self._view:
            self._view.update(progress)

    def notice(self, text: str) -> None:
        if self._view:
            self._view.notice(text)
        else:
            log.warning("%s", printable(text))
