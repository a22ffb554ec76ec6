"""What users hand in: the ten best candidates, how each came about, and every evaluation."""

import csv
from collections.abc import Iterator
from math import isnan
from pathlib import Path

from ga_vector.core.batch import NO_PARENT
from ga_vector.core.errors import InputError
from ga_vector.core.picks import Pick
from ga_vector.core.progress import Value
from ga_vector.core.trials import State
from ga_vector.core.wording import counted
from ga_vector.results.lineage import Lineage
from ga_vector.results.picks import Picked, picked
from ga_vector.results.saved import SavedRun
from ga_vector.search.recommend import LEADERS
from ga_vector.spaces.vector.parameters import numbered_genes
from ga_vector.views.traces import Tracer
from ga_vector.views.words import UNCONFIRMED, as_json, value_of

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


def write_export(run: SavedRun, folder: Path, pick: Pick = Pick.BEST) -> list[str]:
    """Write the files, and say in a line each what they hold."""
    lineage = Lineage(run)
    if not len(lineage.leaders):
        raise InputError(f"{run.folder}: this run has no answer yet, so nothing to export.")
    chosen, tracer, naming = picked(run, pick), Tracer(lineage), run.settings.space.naming()
    candidates = run.trials.candidates[chosen.ids]
    traces = {
        TRACES[place]: tracer.trace(
            id,
            f"{'Generalising vector' if place < chosen.generalising else 'Rank'} {place + 1}",
        )
        for place, id in enumerate(chosen.ids.tolist())
    }
    own_formats = run.settings.space.files(candidates[0])
    output = "[\n" + ",\n".join(as_json(naming, each) for each in candidates) + "\n]\n"
    texts = {"output.txt": output, **traces, **own_formats}
    with_genes = candidates.shape[1] <= MOST_GENE_COLUMNS

    (folder / "generations").mkdir(parents=True, exist_ok=True)
    _replace_manifest(folder, [*texts, TABLE])
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    with (folder / TABLE).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_table(lineage, with_genes))

    rows = counted(len(run.trials), "evaluation")
    return [
        *filter(None, [chosen.shortfall]),
        f"{folder / 'output.txt'}: {_contents(chosen)}",
        f"{folder / 'generations'}: how each came about",
        f"{folder / TABLE}: {rows}{'' if with_genes else ', too long to list their genes'}",
        *(f"{folder / name}: the result in its field's own format" for name in own_formats),
        *[UNCONFIRMED] * (not run.confirmed and chosen.generalising < LEADERS),
    ]


def _contents(chosen: Picked) -> str:
    if len(chosen.ids) < LEADERS:
        return f"only {counted(len(chosen.ids), 'candidate')}: resume the run to have {LEADERS}"
    if not chosen.generalising:
        return f"the {LEADERS} best candidates, best first"
    vectors = counted(chosen.generalising, "generalising vector")
    rest = LEADERS - chosen.generalising
    return f"{vectors}, then the best {rest}" if rest else vectors


def _replace_manifest(folder: Path, names: list[str]) -> None:
    manifest = folder / MANIFEST
    earlier = manifest.read_text("utf-8", "replace").splitlines() if manifest.exists() else []
    for name in {*earlier, *TRACES} - set(names):
        stale = folder / name
        if stale.is_file() and stale.resolve().is_relative_to(folder.resolve()):
            stale.unlink()
    manifest.write_text("\n".join(names) + "\n", encoding="utf-8")


def _table(lineage: Lineage, with_genes: bool) -> Iterator[list[object]]:
    run, trials, naming = lineage.run, lineage.trials, lineage.run.settings.space.naming()
    width = trials.candidates.shape[1] if with_genes else 0
    genes = list(numbered_genes(width))
    if naming.is_named:
        genes = [_parameter(name, {*COLUMNS, *run.names}) for name in naming.names[:width]]
    yield [*COLUMNS, *(_error(name, {*COLUMNS, *genes}) for name in run.names), *genes]
    states = {state.value: state.name.lower() for state in State}
    for first, batch in zip(trials.firsts, trials.batches, strict=True):
        generation = "" if batch.is_check else int(lineage.generations[first]) + 1
        rows = zip(batch.origins, batch.parents.tolist(), strict=True)
        for id, (origin, parents) in enumerate(rows, first):
            scores = [float(lineage.fitness[id]), *trials.errors[id].tolist()]
            values = trials.candidates[id, :width].tolist()
            if naming.is_named and with_genes:
                values = list(map(_cell, naming.values(trials.candidates[id]).values()))
            yield [
                *(id, generation, run.queries_at[id], states[trials.states[id]], origin),
                *("" if parent == NO_PARENT else parent for parent in parents),
                *("" if isnan(score) else score for score in scores),
                *values,
            ]


def _error(name: str, taken: set[str]) -> str:
    """An error's heading, made unlike any other."""
    return _cell(f"error {name}" if name in taken else name)


def _parameter(name: str, taken: set[str]) -> str:
    """A history is read through this prefix, as through those of other tools."""
    return f"params.{name}" if name in taken or name.startswith(FORMULA_STARTS) else name


def _cell(value: Value) -> str:
    """Text is never a spreadsheet's formula."""
    is_formula = isinstance(value, str) and value.startswith(FORMULA_STARTS)
    return "'" * is_formula + value_of(value)
