"""`learn`: a readable procedure that puts a list in the user's order."""

from functools import partial
from typing import Annotated

import typer

from ga_vector.cli.shell import Assignments, OutFolder, Seed


def learn(
    order: Annotated[
        str,
        typer.Argument(
            metavar="ORDER", help="An example (sorting, evens-first) or your own settings file."
        ),
    ],
    out: OutFolder,
    seed: Seed = None,
    assignments: Assignments = None,
) -> None:
    """Learn a readable procedure that arranges a list, by Q-learning."""
    from ga_vector.learn import outputs, view
    from ga_vector.learn.learner import NotLearned, learn_policy
    from ga_vector.learn.order import load_order
    from ga_vector.learn.settings import LearnSettings, find
    from ga_vector.settings.loading import load
    from ga_vector.views.live import LiveView, Screen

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
            with LiveView(Screen(stderr=True)) as live:
                learned = learn_policy(
                    settings.groups,
                    settings.training,
                    settings.seed,
                    lambda *moment: live.show(partial(frame, *moment)),
                )
        except NotLearned as failure:
            typer.echo(failure, err=True)
            raise typer.Exit(1) from None
        texts = outputs.files(learned.best.policy, learned.verification.met, target)
    outputs.write(out, texts)
    view.print_result(Screen(), learned, target, [out / name for name in texts])
