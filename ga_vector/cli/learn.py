"""`learn`: a readable procedure that puts a list in the user's order."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer


def learn(
    order: Annotated[
        str,
        typer.Argument(
            metavar="ORDER", help="An example (sorting, evens-first) or your own settings file."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    seed: Annotated[int | None, typer.Option(metavar="N", help="The random seed.")] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a setting.")
    ] = None,
) -> None:
    """Learn a readable procedure that arranges a list, by Q-learning."""
    from rich.console import Console

    from ga_vector.learn import outputs, view
    from ga_vector.learn.learner import NotLearned, learn_policy
    from ga_vector.learn.order import load_order
    from ga_vector.learn.settings import LearnSettings, find
    from ga_vector.settings.loading import load
    from ga_vector.views.live import LiveView

    file = find(order)
    loaded = load(
        LearnSettings, file, flags={"--seed": ("seed", seed)}, assignments=assignments or ()
    )
    settings = loaded.settings
    with loaded.blame():
        target = load_order(settings)
        outputs.check_folder(out)
        frame = partial(view.frame, f"Learning {file.stem}", settings.training.attempts)
        try:
            with LiveView(Console(stderr=True)) as live:
                learned = learn_policy(
                    settings.groups,
                    settings.training,
                    settings.seed,
                    lambda *moment: live.show(partial(frame, *moment)),
                )
        except NotLearned as failure:
            typer.echo(failure, err=True)
            raise typer.Exit(1) from None
        texts = outputs.files(learned.best.policy, learned.verdict.met, target)
    outputs.write(out, texts)
    view.print_result(Console(), learned, target, [out / name for name in texts])
