"""One call to optimise a function or a server, through the same loop as the command line."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from ga_vector.api.arguments import Start, StrPath, as_values, function_section, given, loaded_from
from ga_vector.api.naming import primed
from ga_vector.api.result import Run, open_run
from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.progress import Observer, Outcome
from ga_vector.core.stop import Stop
from ga_vector.evaluators.base import Evaluator
from ga_vector.evaluators.error_server import ErrorServerSettings
from ga_vector.evaluators.function import Function, FunctionSettings
from ga_vector.gate.cancellation import Halt
from ga_vector.run import run
from ga_vector.settings.run import Settings
from ga_vector.store.folders import JOURNAL, new_folder
from ga_vector.store.journal import stored_settings
from ga_vector.views.words import printable

log = logging.getLogger("ga_vector")


def optimise(
    target: Callable[[Genes], object] | str | None = None,
    bounds: ArrayLike | None = None,
    start: Start | None = None,
    *,
    budget: int | None = None,
    seed: int | None = None,
    maximise: bool = False,
    errors: Sequence[str] | None = None,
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
        target: A function that returns a number, several, or a dict of them; or an error
            server's address, or "mock". Default: the evaluator of `config` or `settings`.
        bounds: `(low, high)` for all genes, or one such pair for each.
        start: One or more vectors, or a file of them. Default: zeros.
        budget: The run's total queries. Default: 200.
        seed: The same seed and the same answers give the same queries.
        maximise: Whether more is better.
        errors: The names of a function's errors. Default: learnt from its first answer.
        batch: Whether the function takes `(count, genes)` and answers for every row.
        workers: A number of threads, `{"processes": 4}`, or a Dask scheduler's address.
        key: An error server's key. Default: GA_VECTOR_KEY.
        wait: Sit out a spent quota.
        history: A log of earlier queries, to learn from.
        runs: Where runs and the ledger live.
        name: The run's folder. Default: the date.
        resume: Go on with the run of that name, if there is one.
        progress: Show the live view, on standard error.
        config: A settings file.
        settings: Any other settings, nested or dotted: `{"search.population": 20}`.

    Raises:
        InputError: For a mistake in the arguments.
        Halt: If the run stopped before it had any answer.
    """
    if resume and name is None:
        raise InputError("resume needs the name of the run.")
    folder = None if name is None else new_folder(Path(runs), name)
    stored = stored_settings(folder) if folder and (folder / JOURNAL).exists() else None
    if stored and not resume:
        raise InputError(f"{folder} already holds a run. Pass resume=True, or another name.")
    values = as_values(bounds, start, budget, seed, maximise, settings)
    values |= given({"workers": workers, "evaluator.batch": batch or None})
    if callable(target):
        values |= function_section(getattr(target, "__name__", "function"), errors)
    else:
        values |= given({"evaluator.url": target, "evaluator.errors": errors})
    loaded = loaded_from(config, values, stored)
    if stored and getattr(loaded.settings.space, "start", None) == "server":
        loaded = loaded_from(config, values | {"space.start": stored["space"]["start"]}, stored)

    with loaded.blame(), ExitStack() as stack:
        chosen = loaded.settings.loaded()
        evaluator: Evaluator | None = None
        if key is not None:
            if not isinstance(chosen.evaluator, ErrorServerSettings):
                raise InputError("key is for an error server.")
            evaluator = stack.enter_context(chosen.evaluator.open(key=key))
        elif callable(target):
            chosen, evaluator = _with_function(chosen, target)
        outcome = run(
            chosen,
            folder or new_folder(Path(runs)),
            resume=bool(stored),
            history=Path(history) if history else None,
            evaluator=evaluator,
            observer=_view(stack) if progress else _Warnings(),
            wait=wait,
        )
    return _result(outcome)


def _with_function(
    settings: Settings, function: Callable[[Genes], object]
) -> tuple[Settings, Function]:
    section = settings.evaluator
    assert isinstance(section, FunctionSettings)
    if "errors" in section.model_fields_set:
        return settings, Function(function, section.names, section.batch)
    evaluator = primed(function, settings, section.batch)
    section = section.model_copy(update={"errors": evaluator.names})
    return settings.model_copy(update={"evaluator": section}), evaluator


def _result(outcome: Outcome) -> Run:
    stopped = f"{outcome.folder} stopped: {outcome.reason}"
    if outcome.stop is Stop.INTERRUPTED:
        raise KeyboardInterrupt(stopped)
    if outcome.best is None:
        raise Halt(outcome.stop, stopped, outcome.frees_at)
    if outcome.unfinished:
        log.warning("%s Go on with name=%r, resume=True.", stopped, outcome.folder.name)
    return open_run(outcome.folder)


def _view(stack: ExitStack) -> Observer:
    from rich.console import Console

    from ga_vector.views.progress import RunView

    return stack.enter_context(RunView(Console(stderr=True)))


class _Warnings(Observer):
    def notice(self, text: str) -> None:
        log.warning("%s", printable(text))
