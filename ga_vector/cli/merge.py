"""`merge`: a teammate's paid answers and spent quota, into this user's ledger."""

from pathlib import Path
from typing import Annotated

import typer

from ga_vector.cli.shell import find_run
from ga_vector.core.errors import InputError
from ga_vector.core.wording import counted


def merge(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN", help="Each run's folder.")],
) -> None:
    """Take runs' paid answers and spent quota into your ledger. Needs their key; sends nothing."""
    from ga_vector.assembly.spaces import outline_of
    from ga_vector.evaluators.remote import RemoteSection
    from ga_vector.settings.loading import load
    from ga_vector.settings.run import Settings
    from ga_vector.store import merging
    from ga_vector.store.folders import users_ledger
    from ga_vector.store.journal import Journal, stored_settings
    from ga_vector.store.ledger import Ledger
    from ga_vector.views.status import quota_lines
    from ga_vector.views.words import printable

    # `runs/*` also names files, such as the ledger of release 0.1.0.
    for run in [run for run in map(find_run, runs) if not run.is_file()] or runs:
        settings = load(Settings, stored=stored_settings(run)).settings
        section = settings.evaluator
        if section.is_mock or not isinstance(section, RemoteSection):
            typer.echo(printable(f"{run}: paid for nothing, so there is nothing to take."))
            continue
        outline = outline_of(settings.space)
        with section.open(outline) as evaluator, Journal.read(run) as journal:
            account, payers = evaluator.account, merging.payers(journal)
            assert account
            if payers and not any(payer.is_of(account) for payer in payers):
                raise InputError(f"{run} was paid for with another key. Merge it under that one.")
            with Ledger.open(users_ledger(), account) as ledger:
                merging.take_in_run(ledger, journal, taken := merging.Taken())
                with ledger.transaction():
                    allowance = ledger.allowance()
        news = f"{counted(taken.answers, 'answer')} and {counted(taken.requests, 'request')}"
        for line in f"{run}: took in {news} new to your ledger.", *quota_lines([allowance]):
            typer.echo(printable(line))
