"""The benchmark's command line."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.progress import track
from threadpoolctl import threadpool_limits

from benchmarks.queries import ablation, ours, pace, plan, record, results, served, tables, tuning
from benchmarks.queries.meter import Meter
from benchmarks.queries.peers import PEERS
from benchmarks.queries.problems.families import FAMILIES, Case, cases
from benchmarks.queries.problems.kinds import Half, Kind
from benchmarks.queries.problems.problem import Problem
from benchmarks.queries.problems.reference import save_optimum

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Named = TypeVar("Named")
Names = Annotated[list[str], typer.Argument(help=f"{', '.join(Kind)}; families; patterns.")]
Jobs = Annotated[int, typer.Option(min=1, help="Processes.")]


@app.callback(invoke_without_command=True)
def report(
    context: typer.Context,
    out: Annotated[Path, typer.Option(help="Where the page and the plot go.")] = ours.ROOT / "docs",
    half: Half = Half.REPORTING,
    again: Annotated[bool, typer.Option(help="Redraw from our last runs.")] = False,
    jobs: Jobs = 1,
) -> None:
    """With no command: run our search on every kind, and write the results page and its plot."""
    if context.invoked_subcommand:
        return
    from benchmarks.queries.plot import draw

    minimise = partial(_ours, ours.DEFAULT)
    standings = [
        results.Standing.of(ours.DEFAULT, minimise, cases(kind, half), again, jobs)
        for kind in track(Kind, "Our runs")
    ]
    out.mkdir(parents=True, exist_ok=True)
    plot, page = out / "benchmark-results.png", out / "benchmark-results.md"
    draw(standings, plot)
    page.write_text(results.page(standings, half, plot.name), encoding="utf-8")
    print(f"Wrote {page} and {plot}.")


@app.command()
def tune(
    names: Names,
    each: Annotated[bool, typer.Option(help="Add each problem's excess.")] = False,
    seeds: Annotated[int, typer.Option(min=1, help="Our runs on each problem.")] = 1,
    jobs: Jobs = 1,
    search: Annotated[str, typer.Option(help=" | ".join(ours.OURS))] = ours.DEFAULT,
) -> None:
    """Run ours on the tuning half, beside the best of the peers' saved runs."""
    for chosen in _chosen(names, Half.TUNING):
        _show(tuning.compare(partial(_ours, search), chosen, each, seeds, jobs))


@app.command()
def ablate(
    rules: Annotated[list[str] | None, typer.Argument(help="Names or patterns.")] = None,
    every: Annotated[int, typer.Option(min=1, help="Use one problem in so many.")] = 3,
    jobs: Jobs = 1,
) -> None:
    """Switch each of the guide's rules off in turn, on the tuning half."""
    known = {name: name for name in ablation.RULES}
    chosen = [rule for pattern in rules or ["*"] for rule in _matching(pattern, known)]
    _show(tables.lines(ablation.rows(chosen, every, jobs)))


@app.command()
def peers(
    kinds: Annotated[list[Kind] | None, typer.Argument(help="Default: the whole plan.")] = None,
    half: Annotated[Half, typer.Option(help="With kinds.")] = Half.TUNING,
    peer: Annotated[list[str] | None, typer.Option(help="With kinds: a name or pattern.")] = None,
) -> None:
    """Make the peers' runs that are not yet saved."""
    names = [name for one in peer or ["*"] for name in _matching(one, {key: key for key in PEERS})]
    _show(plan.run_peers([plan.Stage(half, kinds, names)] if kinds else plan.STAGES))


@app.command("record")
def record_peers() -> None:
    """Add the peers' saved runs on the reporting half to peers.csv."""
    record.write()


@app.command()
def solve(names: Names) -> None:
    """Find these problems' optima anew, in both halves, and write them to optima.json."""
    from benchmarks.queries import solvers

    for case in (case for half in Half for some in _chosen(names, half) for case in some):
        if not case.problem.solve:
            save_optimum(str(case), solvers.solve(case))
            print(f"{case}: {case.problem.least:.10g}", flush=True)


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
    chosen = [case for name in names or ["*"] for case in _matching(name, possible)]
    _show(tables.lines(served.rows(chosen, seeds, history)))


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


def _ours(name: str, problem: Problem, meter: Meter, seed: int) -> None:
    ours.drive(ours.search_for(problem, name, seed), meter)


def _chosen(patterns: Sequence[str], half: Half) -> list[list[Case]]:
    """The cases of these kinds or families, kind by kind."""
    known = {name: name for name in (*Kind, *FAMILIES)}
    names = {name for pattern in patterns for name in _matching(pattern, known)}
    kinds = ([one for one in cases(kind, half) if {kind, one.family} & names] for kind in Kind)
    return [some for some in kinds if some]


def _matching(pattern: str, choices: Mapping[str, Named]) -> list[Named]:
    if matches := [choice for name, choice in choices.items() if fnmatch(name, pattern)]:
        return matches
    raise typer.BadParameter(f"{pattern} matches none of: {', '.join(choices)}")


if __name__ == "__main__":
    with threadpool_limits(1):
        app()
