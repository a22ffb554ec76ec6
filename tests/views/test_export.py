import csv
import json
import re

import numpy as np
import pytest

from ga_vector.assembly.searches import read_hints
from ga_vector.core.batch import Origin
from ga_vector.core.errors import InputError
from ga_vector.core.picks import Pick
from ga_vector.results.lineage import Lineage
from ga_vector.views import traces
from ga_vector.views.export import write_export
from ga_vector.views.glossary import ORIGINS
from tests.support.finished import TOUR, finished, holed, paraboloids, preset


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("runs") / "classic", holed, budget=65)


def table(folder):
    with (folder / "evaluations.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}


def stage(block, name):
    """The evaluation numbers and genes that a generation's trace lists under a heading."""
    lines = block.split(f"\n{name}")[1].split("\n\n")[0]
    rows = re.findall(r"^. #(\d+) .*(\[.*\])$", lines, re.MULTILINE)
    return [(int(number), json.loads(genes)) for number, genes in rows]


def test_output_is_the_ten_best_as_floats_best_first(classic, tmp_path):
    write_export(classic, tmp_path)
    output = json.loads((tmp_path / "output.txt").read_text())
    answered = classic.trials.candidates[np.isfinite(classic.trials.errors[:, 0])]
    assert output == answered[np.argsort(paraboloids(answered).sum(axis=1))[:10]].tolist()
    assert len(set(map(tuple, output))) == 10
    assert {type(gene) for vector in output for gene in vector} == {float}
    for rank, vector in enumerate(output, 1):
        trace = (tmp_path / f"generations/generations_{rank}.txt").read_text("utf-8")
        assert json.loads(trace.splitlines()[2]) == vector


def test_the_table_has_every_evaluation_exactly(classic, tmp_path):
    write_export(classic, tmp_path)
    rows = table(tmp_path)
    assert [int(row["evaluation"]) for row in rows] == list(range(70))
    assert {row["state"] for row in rows} == {"answered", "failed", "pending"}
    assert (rows[0]["origin"], rows[0]["parent_1"], rows[0]["generation"]) == ("start", "", "1")
    parents = [[int(row["parent_1"]), int(row["parent_2"])] for row in rows[10:20]]
    assert parents == classic.trials.batches[1].parents.tolist()
    for row in rows:
        if row["state"] == "answered":
            train, validation = paraboloids(
                np.array([[float(row[f"gene_{i}"]) for i in range(3)]])
            )[0]
            assert (float(row["train"]), float(row["objective"])) == (train, train + validation)
        else:
            assert row["train"] == row["objective"] == ""


def test_a_trace_holds_the_generations_of_all_ancestors_as_they_were_bred(classic, tmp_path):
    write_export(classic, tmp_path)
    trace = (tmp_path / "generations/generations_1.txt").read_text("utf-8")
    parents = np.concatenate([batch.parents for batch in classic.trials.batches])
    ancestors = {classic.trials.lowest}
    for number in reversed(range(len(parents))):
        if number in ancestors:
            ancestors.update(parents[number][parents[number] >= 0].tolist())
    assert set(map(int, re.findall(r"^\* #(\d+)", trace, re.MULTILINE))) == ancestors

    blocks = blocks_of(trace)
    descent = [generation for generation, block in blocks.items() if traces.ASIDE not in block]
    assert descent == sorted({number // 10 for number in ancestors})
    assert "After" not in blocks.pop(0)
    for generation, block in blocks.items():
        batch = classic.trials.batches[generation]
        assert [row[0] for row in stage(block, "Initial")] == batch.population.tolist()
        selected = [row[0] for row in stage(block, "After selection")]
        pairs = np.sort(np.reshape(selected, (-1, 2))).tolist()
        assert len(pairs) < len(batch)
        assert set(map(tuple, pairs)) == set(map(tuple, np.sort(batch.parents).tolist()))
        assert [row[1] for row in stage(block, "After crossover")] == batch.crossed.tolist()
        assert [row[1] for row in stage(block, "After mutation")] == batch.candidates.tolist()


def test_a_guided_step_is_not_passed_off_as_breeding(tmp_path):
    run = finished(tmp_path / "run", search={})
    batches = Lineage(run).batches
    write_export(run, tmp_path)
    everything = "".join(path.read_text("utf-8") for path in tmp_path.glob("generations/*"))
    blocks = blocks_of(everything)
    steps = {each: block for each, block in blocks.items() if "model" in batches[each].origins}
    assert steps
    for generation, block in steps.items():
        batch = batches[generation]
        assert "After" not in block
        assert [row[0] for row in stage(block, "Stepped from")] == [batch.parents[0, 0]]
        assert [row[1] for row in stage(block, "Proposed")] == batch.candidates.tolist()
        changed = np.flatnonzero(batch.candidates[0] != run.trials.candidates[batch.parents[0, 0]])
        assert f"genes changed from #{batch.parents[0, 0]}: {changed.tolist()}" in block


def blocks_of(trace):
    return {int(text.split(":")[0]) - 1: text for text in trace.split("=== Generation ")[1:]}


def test_the_trace_of_a_step_explains_it_and_shows_the_breeding_before_it(tmp_path):
    lineage = Lineage(preset(tmp_path / "run", "sbx", budget=60))
    step = int(np.flatnonzero(lineage.origins == "model")[-1])
    trace = traces.Tracer(lineage).trace(step, "A step")
    blocks, descent = blocks_of(trace), dict(lineage.descent(step))

    assert ORIGINS[Origin.MODEL].meaning in trace
    assert f"predicted: train {float(lineage.predicted[step, 0])!r}" in trace
    assert list(blocks) == sorted(blocks)
    assert max(blocks) == lineage.generations[step]
    assert trace.count("After crossover, by simulated binary crossover (SBX)") >= 10
    for generation, block in blocks.items():
        assert (traces.ASIDE in block) == (generation not in descent)
        assert ("After" in block) == (lineage.batches[generation].origins[0] is Origin.OFFSPRING)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", ["sbx-bred", "roulette-bred"])
def test_each_bred_vector_descends_through_ten_bred_generations(name, seed, tmp_path):
    write_export(preset(tmp_path / "run", name, seed=seed, budget=90), tmp_path)
    for rank in range(1, 11):
        trace = (tmp_path / f"generations/generations_{rank}.txt").read_text("utf-8")
        descent = "".join(text for text in blocks_of(trace).values() if traces.ASIDE not in text)
        for name in "Initial population", "After selection", "After crossover", "After mutation":
            assert descent.count(name) >= 10


@pytest.mark.parametrize("pick", Pick)
def test_each_trace_of_the_default_run_shows_ten_bred_generations(default, pick, tmp_path):
    write_export(default, tmp_path, pick)
    lineage = Lineage(default)
    for rank in range(1, 11):
        trace = (tmp_path / f"generations/generations_{rank}.txt").read_text("utf-8")
        bred = {each: text for each, text in blocks_of(trace).items() if "After" in text}
        assert len(bred) >= 10
        for generation, block in bred.items():
            assert "After selection" in block
            assert len(stage(block, "After crossover")) == len(lineage.members(generation))
            assert {lineage.origins[id] for id, _ in stage(block, "After mutation")} == {
                "offspring"
            }


def test_a_check_is_no_generation_and_the_table_reads_back_as_a_history(tmp_path):
    preset(tmp_path / "run", "sbx", budget=10)
    run = preset(tmp_path / "run", "sbx", budget=25)
    write_export(run, tmp_path)
    rows = table(tmp_path)
    own = [row for row in rows if row["origin"] != "check"]
    assert {row["generation"] for row in rows if row["origin"] == "check"} == {""}
    assert [int(row["generation"]) for row in own] == list(range(1, len(own) + 1))

    hints, _ = read_hints(run.settings, tmp_path / "evaluations.csv", run.names)
    ids = run.trials.proposed[run.trials.answered(run.trials.proposed)]
    assert hints.candidates.tolist() == run.trials.candidates[ids].tolist()
    assert hints.errors.tolist() == run.trials.errors[ids].tolist()


def test_a_long_trace_says_what_it_leaves_out(classic, tmp_path, monkeypatch):
    monkeypatch.setattr(traces, "MOST_LINES", 1)
    monkeypatch.setattr(traces, "BRED", 1)
    monkeypatch.setattr(traces, "MOST_MEMBERS", 3)
    write_export(classic, tmp_path)
    trace = (tmp_path / "generations/generations_1.txt").read_text("utf-8")
    assert trace.count("=== Generation") == 1
    assert "left out for length" in trace
    assert "(3 of 10 listed)" in trace
    assert classic.trials.lowest in dict(stage(trace, "After mutation"))


def test_a_second_export_removes_the_firsts_files_and_no_others(tmp_path):
    out = tmp_path / "out"
    write_export(finished(tmp_path / "tour", None, ["length"], **TOUR), out)
    assert {"best.tour", "generations/generations_4.txt"} < files(out)
    (out / "generations/notes.txt").write_text("mine")
    (tmp_path / "outside.txt").write_text("mine")
    with (out / ".exported").open("a") as manifest:
        manifest.write("../outside.txt\n")

    lines = write_export(finished(tmp_path / "short", budget=2), out)
    assert "only 2 candidates" in lines[0]
    assert len(json.loads((out / "output.txt").read_text())) == 2
    kept = {f"generations/{name}.txt" for name in ("generations_1", "generations_2", "notes")}
    assert files(out) == {"output.txt", "evaluations.csv", *kept}
    assert (tmp_path / "outside.txt").exists()


def test_an_errors_name_is_never_a_formula(tmp_path):
    write_export(finished(tmp_path / "run", names=["=1+1", '@a,"b"'], budget=2), tmp_path)
    assert {"'=1+1", '\'@a,"b"'} < set(table(tmp_path)[0])


def test_a_run_with_no_answer_writes_nothing(tmp_path):
    run = finished(tmp_path / "run", lambda vectors: np.nan * paraboloids(vectors), budget=3)
    with pytest.raises(InputError, match="no answer"):
        write_export(run, tmp_path / "out")
    assert not (tmp_path / "out").exists()
