"""The benchmark's command line."""

from collections.abc import Sequence
from fnmatch import fnmatch
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from benchmarks.queries import ours, plan, tuning
from benchmarks.queries.problems.families import FAMILIES, Family
from benchmarks.queries.scores import BUDGET

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Names = Annotated[list[str], typer.Argument(help="Families, groups or patterns such as 'bbob-0*'.")]


@app.callback()
def everything() -> None:
    """Compare."""


@app.command()
def peers() -> None:
    """Make the peers' runs that are not yet saved."""
    for line in plan.run_peers():
        print(line, flush=True)


@app.command()
def tune(
    names: Names,
    budget: Annotated[int, typer.Option(min=1, max=BUDGET)] = 200,
    instance: Annotated[list[int] | None, typer.Option("--instance", "-i")] = None,
    each: Annotated[bool, typer.Option(help="Add a line for each instance.")] = False,
    search: Annotated[str, typer.Option(help=" | ".join(ours.OURS))] = ours.DEFAULT,
) -> None:
    """Run ours alone on the tuning instances, beside the best of the peers' saved runs."""
    for line in tuning.compare(search, _families(names), instance or (), budget, each):
        print(line, flush=True)


def _families(names: Sequence[str]) -> list[Family]:
    chosen = []
    for name in names:
        matches = [f for f in FAMILIES.values() if f.group == name or fnmatch(f.name, name)]
        if not matches:
            raise typer.BadParameter(f"{name} matches none of: {', '.join(FAMILIES)}")
        chosen += matches
    return chosen


if __name__ == "__main__":
    with threadpool_limits(1):
        app()
