"""`tell`: a score that a person has fetched."""

from typing import Annotated

import typer
from typer import Argument, Option

from ga_vector.cli.shell import Run, find_run
from ga_vector.core.errors import InputError
from ga_vector.core.stop import Stop
from ga_vector.core.wording import some_of

# So that -0.5 is a value, and no unknown option.
PARSING = {"ignore_unknown_options": True}


def tell(
    run: Run,
    id: Annotated[int, Argument(metavar="ID", help="The trial's number, as ask gave it.")],
    values: Annotated[
        list[str] | None,
        Argument(metavar="VALUE...", help="A number for each of evaluator.errors, in that order."),
    ] = None,
    failed: Annotated[bool, Option("--failed", help="The trial has no score.")] = False,
    correct: Annotated[
        bool, Option("--correct", help="Replace what was told of this trial before.")
    ] = False,
) -> None:
    """Record the score of a manual run's trial, in any order and on any day."""
    from ga_vector.loop.by_hand import ManualRun
    from ga_vector.search import recommend
    from ga_vector.views.words import HEADLINES, number

    numbers = [_number(value) for value in values or ()]
    if failed and numbers:
        raise InputError("Give either a score or --failed.")
    with ManualRun.open(find_run(run)) as manual:
        is_news = manual.tell(id, None if failed else numbers, correct=correct)
        pending, totals = manual.pending, manual.totals
    sentences = [
        f"Trial {id} {'is' if is_news else 'was already'} recorded{' as failed' * failed}."
    ]
    if (best := recommend.best(manual.trials)) is not None:
        fitness = number(recommend.scored(manual.trials, best).fitness)
        sentences.append(f"The best is trial {best}, with {fitness}.")
    if pending:
        sentences.append(f"Still pending: {some_of([str(each) for each in pending])}.")
    if totals.stop and totals.stop is not Stop.WAITING:
        sentences.append(f"{HEADLINES[totals.stop]}.")
    typer.echo(" ".join(sentences))


def _number(text: str) -> float:
    from ga_vector.core.secrets import brief

    try:
        return float(text.replace("−", "-"))  # as a web page may print it
    except ValueError:
        if text.startswith("--"):
            raise InputError(f"tell has no option {brief(text)}. See tell --help.") from None
        raise InputError(
            f"{brief(text)} is not a number. Write each score like 0.85 or -1.2e-3, with spaces "
            "between them. For a trial that has none, give --failed."
        ) from None
