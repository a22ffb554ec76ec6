"""The benchmark's command line."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.progress import track
from threadpoolctl import threadpool_limits

from benchmarks.queries import ours, pace, plan, served, tables, tuning
from benchmarks.queries.problems.families import FAMILIES, Family
from benchmarks.queries.scores import BUDGET
from benchmarks.queries.standings import Standing

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Named = TypeVar("Named")
Names = Annotated[list[str], typer.Argument(help="Families, groups or patterns such as 'bbob-0*'.")]


@app.callback(invoke_without_command=True)
def everything(
    context: typer.Context,
    out: Annotated[Path, typer.Option(help="Where the tables and the plot go.")] = ours.ROOT
    / "docs",
    saved_peers: Annotated[
        bool, typer.Option("--saved-peers", help="Take the peers' runs as far as they have got.")
    ] = False,
) -> None:
    """With no command: make every run that is not yet saved, and write the tables and the plot."""
    if context.invoked_subcommand:
        return
    from benchmarks.queries.plot import draw

    if not saved_peers:
        peers()
    standings = [Standing.of(family) for family in track(FAMILIES.values(), "Our runs")]
    out.mkdir(parents=True, exist_ok=True)
    plot, page = out / "benchmark-results.png", out / "benchmark-results.md"
    draw(standings, plot)
    page.write_text(tables.page(standings, plot.name), encoding="utf-8")
    print(f"Wrote {page} and {plot}.")


@app.command()
def peers() -> None:
    """Make the peers' runs that are not yet saved."""
    _show(plan.run_peers())


@app.command()
def tune(
    names: Names,
    budget: Annotated[int, typer.Option(min=1, max=BUDGET)] = 200,
    instance: Annotated[list[int] | None, typer.Option("--instance", "-i")] = None,
    each: Annotated[bool, typer.Option(help="Add a line for each instance.")] = False,
    search: Annotated[str, typer.Option(help=" | ".join(ours.OURS))] = ours.DEFAULT,
) -> None:
    """Run ours alone on the tuning instances, beside the best of the peers' saved runs."""
    _show(tuning.compare(search, _families(names), instance or (), budget, each))


@app.command("served")
def count_at_server(
    names: Annotated[list[str] | None, typer.Argument(help="Cases or patterns.")] = None,
    history: Annotated[
        Path | None,
        typer.Option(exists=True, help="A CSV log of the real surface: genes, then both errors."),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1)] = 20,
) -> None:
    """Run main.py against the mock through HTTP, and count its queries in the server's log."""
    possible = {case.name: case for case in served.CASES if history or case.mispaired is None}
    cases = [case for name in names or ["*"] for case in _matching(name, possible)]
    _show(tables.lines(served.rows(cases, seeds, history)))


@app.command("pace")
def time_queries(
    genes: Annotated[int | None, typer.Option(min=2, help="Default: 11, 100 and 1,000.")] = None,
    queries: Annotated[int, typer.Option(min=pace.PARTS, help="With --genes.")] = 3000,
) -> None:
    """Our CPU time to choose a query, early and late in a long run, with peak memory."""
    _show(tables.lines(pace.rows([(genes, queries)] if genes else pace.RUNS)))


def _show(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)


def _families(names: Sequence[str]) -> list[Family]:
    choices = {name: [family] for name, family in FAMILIES.items()}
    for family in FAMILIES.values():
        choices.setdefault(family.group, []).append(family)
    chosen = (family for name in names for some in _matching(name, choices) for family in some)
    return list(dict.fromkeys(chosen))


def _matching(pattern: str, choices: Mapping[str, Named]) -> list[Named]:
    if matches := [choice for name, choice in choices.items() if fnmatch(name, pattern)]:
        return matches
    raise typer.BadParameter(f"{pattern} matches none of: {', '.join(choices)}")


if __name__ == "__main__":
    with threadpool_limits(1):
        app()
