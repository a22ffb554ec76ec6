"""What users hand in: the ten best candidates, how each came about, and every evaluation."""

import csv
from collections.abc import Iterator
from pathlib import Path

from ga_vector.core.errors import InputError
from ga_vector.core.facts import NO_PARENT
from ga_vector.results.saved import SavedRun
from ga_vector.store.records import State
from ga_vector.views.lineage import BEST_KEPT, Lineage
from ga_vector.views.traces import Tracer
from ga_vector.views.words import counted, listed

TABLE = "evaluations.csv"
TRACES = [f"generations/generations_{place + 1}.txt" for place in range(BEST_KEPT)]
# Lists what an export wrote, so that the next can remove that and nothing of the user's.
MANIFEST = ".exported"
MOST_GENE_COLUMNS = 2000
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_export(run: SavedRun, folder: Path) -> list[str]:
    """Write the files, and say in a line each what they hold."""
    lineage = Lineage(run)
    if not len(lineage.leaders):
        raise InputError(f"{run.folder}: this run has no answer yet, so nothing to export.")
    leaders = run.archive.candidates[lineage.leaders]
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

    best = f"the {BEST_KEPT} best candidates, best first"
    if len(leaders) < BEST_KEPT:
        best = f"only {counted(len(leaders), 'candidate')}: resume the run to have {BEST_KEPT}"
    rows = counted(len(run.archive), "evaluation")
    return [
        f"{folder / 'output.txt'}: {best}",
        f"{folder / 'generations'}: how each came about",
        f"{folder / TABLE}: {rows}{'' if with_genes else ', too long to list their genes'}",
        *(f"{folder / name}: the result in its field's own format" for name in own_formats),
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
    run = lineage.run
    width = run.archive.candidates.shape[1] if with_genes else 0
    yield [
        *("evaluation", "generation", "queries", "state", "origin", "parent_1", "parent_2"),
        "objective",
        *(f"'{name}" if name.startswith(FORMULA_STARTS) else name for name in run.names),
        *(f"gene_{gene}" for gene in range(width)),
    ]
    states = {state.value: state.name.lower() for state in State}
    number = 0
    for generation, (brood, errors) in enumerate(run.generations(), 1):
        for origin, parents, answer, genes in zip(
            brood.origins, brood.parents.tolist(), errors, brood.candidates, strict=True
        ):
            scores = [float(lineage.fitness[number]), *answer.tolist()]
            yield [
                *(number, generation, run.queries_at[number], states[run.states[number]], origin),
                *("" if parent == NO_PARENT else parent for parent in parents),
                *(scores if lineage.answered[number] else [""] * len(scores)),
                *genes[:width].tolist(),
            ]
            number += 1
