"""What users hand in: the ten best candidates, how each came about, and every evaluation."""

import csv
from collections.abc import Iterator
from math import isnan
from pathlib import Path

from ga_vector.core.batch import NO_PARENT
from ga_vector.core.errors import InputError
from ga_vector.core.trials import State
from ga_vector.results.lineage import Lineage
from ga_vector.results.saved import SavedRun
from ga_vector.search.recommend import LEADERS
from ga_vector.views.traces import Tracer
from ga_vector.views.words import UNCONFIRMED, counted, listed

TABLE = "evaluations.csv"
TRACES = [f"generations/generations_{place + 1}.txt" for place in range(LEADERS)]
# Lists what an export wrote, so that the next can remove that and nothing of the user's.
MANIFEST = ".exported"
COLUMNS = (
    "evaluation",
    "generation",
    "queries",
    "state",
    "origin",
    "parent_1",
    "parent_2",
    "objective",
)
MOST_GENE_COLUMNS = 2000
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_export(run: SavedRun, folder: Path) -> list[str]:
    """Write the files, and say in a line each what they hold."""
    lineage = Lineage(run)
    if not len(lineage.leaders):
        raise InputError(f"{run.folder}: this run has no answer yet, so nothing to export.")
    leaders = run.trials.candidates[lineage.leaders]
    tracer = Tracer(lineage)
    traces = {
        TRACES[place]: tracer.trace(number, f"Rank {place + 1}")
        for place, number in enumerate(lineage.leaders.tolist())
    }
    own_formats = run.settings.space.files(leaders[0])
    output = "[\n" + ",\n".join(map(listed, leaders)) + "\n]\n"
    texts = {"output.txt": output, **traces, **own_formats}
    with_genes = leaders.shape[1] <= MOST_GENE_COLUMNS

    (folder / "generations").mkdir(parents=True, exist_ok=True)
    _replace_manifest(folder, [*texts, TABLE])
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    with (folder / TABLE).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_table(lineage, with_genes))

    best = f"the {LEADERS} best candidates, best first"
    if len(leaders) < LEADERS:
        best = f"only {counted(len(leaders), 'candidate')}: resume the run to have {LEADERS}"
    rows = counted(len(run.trials), "evaluation")
    return [
        f"{folder / 'output.txt'}: {best}",
        f"{folder / 'generations'}: how each came about",
        f"{folder / TABLE}: {rows}{'' if with_genes else ', too long to list their genes'}",
        *(f"{folder / name}: the result in its field's own format" for name in own_formats),
        *[UNCONFIRMED] * (not run.confirmed),
    ]


def _replace_manifest(folder: Path, names: list[str]) -> None:
    manifest = folder / MANIFEST
    earlier = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
    for name in {*earlier, *TRACES} - set(names):
        stale = folder / name
        if stale.is_file() and stale.resolve().is_relative_to(folder.resolve()):
            stale.unlink()
    manifest.write_text("\n".join(names) + "\n", encoding="utf-8")


def _table(lineage: Lineage, with_genes: bool) -> Iterator[list[object]]:
    run, trials = lineage.run, lineage.trials
    width = trials.candidates.shape[1] if with_genes else 0
    genes = [f"gene_{gene}" for gene in range(width)]
    yield [*COLUMNS, *(_heading(name, {*COLUMNS, *genes}) for name in run.names), *genes]
    states = {state.value: state.name.lower() for state in State}
    id = 0
    for generation, batch in enumerate(trials.batches, 1):
        for origin, parents in zip(batch.origins, batch.parents.tolist(), strict=True):
            scores = [float(lineage.fitness[id]), *trials.errors[id].tolist()]
            yield [
                *(id, generation, run.queries_at[id], states[trials.states[id]], origin),
                *("" if parent == NO_PARENT else parent for parent in parents),
                *("" if isnan(score) else score for score in scores),
                *trials.candidates[id, :width].tolist(),
            ]
            id += 1


def _heading(name: str, taken: set[str]) -> str:
    """An error's name, made unlike any other heading, and never a spreadsheet's formula."""
    name = f"error {name}" if name in taken else name
    return f"'{name}" if name.startswith(FORMULA_STARTS) else name
