import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector.core.errors import InputError
from ga_vector.inputs.history import History
from ga_vector.inputs.starts import read_starts
from ga_vector.inputs.tables import read_table
from ga_vector.settings.vector import VectorSettings
from tests.support.files import npy

VECTORS = [[0.5, -1.5e-12, 2.25, 1.0], [4.5, 5.0, -6.0, 0.125], [0.25, 7.5, 3e-05, -1.0]]
ERRORS = [[13510723304.19, 368.5], [20.25, 30.5], [45.5, 11.75]]
ROWS = list(zip(VECTORS, ERRORS, strict=True))
TRAIN, VALIDATION = np.transpose(ERRORS).tolist()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("history") / "old.log"


@pytest.fixture(scope="module")
def read(file):
    def read(content, genes=4, names=("train", "validation")):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        hints = History(
            file, genes, names, VectorSettings(genes=genes, bounds=(-10, 10)).loaded().box().holds
        ).hints()
        return hints.candidates.tolist(), hints.errors.tolist()

    return read


def log(row, title=""):
    """A line for each row: `v` is the vector, `g` its bare genes, `t` and `e` its two errors."""
    return title + "".join(
        row.format(v=v, g=",".join(map(str, v)), a=np.array(v), t=t, e=e, i=i, f=t + e) + "\n"
        for i, (v, (t, e)) in enumerate(ROWS)
    )


@pytest.mark.parametrize(
    "content",
    [
        log("{v} : [{t}, {e}]"),
        log("[{t}, {e}] {v}"),
        log("{v} {t} {e}"),
        log("{v} -> {t} : {e}"),
        log("{i}: {v}, {t}, {e},"),
        log("({v}, ({t}, {e})),"),
        log('"{v}","[{t}, {e}]"'),
        log("{v}\n[{t}, {e}]\n"),
        log("[{t}, {e}]\n{v}"),
        log("{a}\n{t}\n{e}"),
        log("{v} : [{e}, {t}]", "# vector : [validation, train]\n"),
        log("{v} errors (val, train): [{e}, {t}]"),
        log(
            "Generation {i}\nVector: {v}\nValidation error: {e}\nTraining error: {t}\nFitness: {f}"
        ),
        log("Vector:\n{v}\nVal:\n{e}\nTrain:\n{t}"),
        log("2021-03-05 12:00:01,123 INFO gen={i} w={v} test_mse={e} train_mse={t} took 1.5s"),
        log("{v} [{t}, {e}] {f}"),
        log("{v} [{t}, {e}]\nBest so far: {v}"),
        log("Parent 1: [1.5, 2, 3, 4]\nChild: {v}\nErrors: [{t}, {e}]"),
        log('{{"MSE": [{t}, {e}], "generated_vector_used": {v}}}'),
        log('{{"id": {i}, "valErr": {e}, "x": {v}, "note": "train again", "trainErr": {t}}}'),
        log('{{"v": {v}, "errors": {{"validation": {e}, "train": {t}}}, "rate": 0.5}}'),
        log('{{"v": {v}, "validation": {{"mse": {e}}}, "train": {{"mse": {t}}}}}'),
        log('{{"v": {v}, "fitness": [{t}, {e}], "range": [-10, 10]}}'),
        log("- vector: {v}\n  validation: {e}\n  train: {t}"),
        log("\x1b[32mVector\x1b[0m: {v} \x1b[1;31mErrors\x1b[0m: [{t}, {e}]"),
        log("Query #{i}: {v} [{t}, {e}]") + "#0.5,2,3,4 [1, 2]",
        log("{v} VE: {e} TE: {t}"),
        log("{v} v_err: {e} t_err: {t}"),
        log("{v} errval={e} errtrain={t}"),
        log("{v} error[0] = {t} error[1] = {e}"),
        log('{{"v": {v}, "errors": [{t}, {e}], "train_weight": 0.7, "val_weight": 0.3}}'),
        log('{{"v": {v}, "errors": [{t}, {e}], "total_error": {f}}}'),
        log("After crossover: [1.5, 2, 3, 4]\nAfter mutation: {v}\nErrors: [{t}, {e}]"),
        log("Vector: {v}\nTrain: {t}\nVal: {e}\nBest train: 1.5") + "Mean val: 2.5",
        log("Best: {v} best errors: [{t}, {e}] rate=0.1 sigma=0.2"),
        log("{v} : [{t}, {e}]", "POPULATION = 10\nMUTATION = 0.1\noverfit = [1.5, 2, 3, 4]\n"),
        log("{g},{t},{e},1.5,2.5", "w0,w1,w2,w3,train,val,best_train,best_val\n"),
        log("{g},{t},{e}") + "Total,,,,13510723369.94,410.75\n",
        log("{i},{g},{t},{e}", "id,w0,w1,w2,w3,train,val\n") + "Mean,1.7,4.1,-1.2,0.04,4.5E9,136.9",
        log("{g},{t},{e}"),
        log("{t},{e},{g}"),
        log("{i},{g},{t},{e}"),
        log("[{g},{t},{e}]"),
        log("{g},{t},{e}").replace(",", ";").replace(".", ","),
        log("{g},{t},{e}", "w0,w1,w2,w3,train,validation\n"),
        log("{g},{e},{t},", "\ufeffOur log\n\nW1,W2,W3,W4,Val Error,Train Error,\r\n") + ",,,\nEnd",
        log("{i},{e},{t},{g},{f},seed", ",validation,train,0,1,2,3,fitness,how\n"),
        log("{i},{g},{t},{e},0.1", "gen,w0,w1,w2,w3,err1,err2,rate\n"),
        log("{g},{t},{e}", "bias,age,size,height,train,test\n"),
        log("{g},{t},{e}", "0,1,2,3,4,5\n"),
        log("{g},{t},{e}", "a,b,c,d,e,f\n"),
        log("{g},{e},{t}", "# w0 w1 w2 w3 valid train\n").replace(",", " "),
        log(
            "{g},{t},{e},1,2",
            "gene 0,gene 1,gene 2,gene 3,train,validation,predicted train,parent 1\n",
        ),
        log('{i},"{v}",{e},{t}', "id,vector,validation,train\n"),
        log("{v},{e},{t}", "vector,validation,train\n"),
        log("| {v} | {e} | {t} |", "| vector | validation | train |\n|---|---|---|\n"),
        json.dumps({"vectors": VECTORS, "errors": ERRORS}),
        json.dumps({"validation": VALIDATION, "population": VECTORS, "train": TRAIN}, indent=1),
        json.dumps({str(vector): errors for vector, errors in ROWS}),
        json.dumps(
            {"Gens": [{"genNumber": 1, "pop": [{"genes": v, "errorTuple": e} for v, e in ROWS]}]},
            indent=1,
        ),
        json.dumps(
            [
                {"w3": v[3], "w0": v[0], "w1": v[1], "w2": v[2], "val": e, "train": t}
                for v, (t, e) in ROWS
            ]
        ),
        f"Population:\n{np.array(VECTORS)}\nErrors:\n{ERRORS}",
        json.dumps(np.hstack([VECTORS, ERRORS]).tolist()),
        npy(np.hstack([VECTORS, ERRORS])),
        log("{v} : [{t}, {e}]\n{v} : [{t}, {e}]\n[1, 2, 3, 4] : [null, NaN]\n[2, 2, 3, 4] : None"),
    ],
)
def test_every_form_gives_the_same_rows(read, content):
    assert read(content) == (VECTORS, ERRORS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (log("{a}\n{f}"), "line 1 holds one number for a vector, where 2 errors are needed"),
        (log("{v} fitness: {f}"), "line 1 holds no error"),
        (log("{i} {v} {f}"), "line 1 holds one number"),
        (log("{i},{g},{f}"), "line 1 has 5 numbers"),
        (log("{i},{g},{f}", "id,w0,w1,w2,w3,fitness\n"), "line 2 has 4 numbers beside its fitness"),
        (log("{g},{t},{e},{f}"), "line 1 has 7 numbers.*add a header"),
        (log("{v},{t},{e},{f}"), "line 1 holds 3 numbers"),
        (log("{v}"), "line 1 holds no error"),
        (log("{v} [{t}, {e}]") + "[1.5, 2, 3, 4, 5] [1, 2]", "line 4 has 5 numbers where 4"),
        (log("{v} [{t}, {e}]") + "[1.5, 2, 3] [1, 2]", "line 4 has 3 numbers where 4"),
        (log("{g},{t},{e}") + "1.5,2,3", "line 4 has 3 numbers, where 4 genes"),
        (log("{g},{t},{e}", "w0,w1,w2,w3,train,val\n") + "1,2,3,4,5,6,7", "line 5 has 7 cells"),
        (
            log("{g},1,{t},{e}", "w0,w1,w2,w3,w4,train,val\n"),
            "line 2 has 5 numbers beside its train and val",
        ),
        (log("[1.5, 2, 3, 4, 5, 6, 7] : [{t}, {e}]"), "line 1 has 7 numbers"),
        ("[1.5, 2, 3, 4]\n" + log("{v}\n[{t}, {e}]"), "line 1 "),
        ("0.5,0.1,0.2,0.3,0.4,0.6", "before or after"),
        (log("{v} [nan, nan]"), "every error"),
        ("nothing yet", "holds no vector"),
    ],
)
def test_a_doubtful_log_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=f"old.log: .*{message}"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "[0.5, 2] : [30.5, 4]",
        "[30.5, 4] : [0.5, 2]",
        "[0.5, 2]\n[30.5, 4]",
        "[0.5, 2] 30.5 4",
        '{"mse": [30.5, 4], "x": [0.5, 2]}',
        "x,y,val,train\n0.5,2,4,30.5",
    ],
)
def test_two_genes_are_told_from_two_errors(read, content):
    assert read(content, genes=2) == ([[0.5, 2]], [[30.5, 4]])


def test_two_genes_and_two_errors_that_look_alike_get_a_message(read):
    with pytest.raises(InputError, match="before or after"):
        read("[0.5, 2] : [3.5, 4]", genes=2)


@pytest.mark.parametrize(
    "content",
    [log("{v} {t}"), log("{a}\n{t}"), log("{i},{g},{t}", "id,a,b,c,d,fitness\n"), log("{g},{t}")],
)
def test_an_evaluator_with_one_error(read, content):
    assert read(content, names=("value",)) == (VECTORS, [[train] for train in TRAIN])


@pytest.mark.parametrize(
    "content", ["[0.5] : [30.5, 40]", "0.5,30.5,40", "w,train,val\n0.5,30.5,40"]
)
def test_one_gene(read, content):
    assert read(content, genes=1) == ([[0.5]], [[30.5, 40]])


def test_one_vector_with_different_errors_stays_twice_for_the_fit_to_judge(read):
    vectors, _ = read("[0.0, 1, 2, 3] [5, 6]\n[-0.0, 1.0, 2, 3] [5, 6]\n[0, 1, 2, 3] [7, 8]")
    assert len(vectors) == 2


PIECES = [*'[](){},;:"#\n\t -', "1", "0", "2.5", "1e999", "nan", "train", "val", "w0", "w1", "٣"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(1, 3))
def test_any_text_gives_rows_or_a_message(read, file, text, genes):
    with suppress(InputError):
        vectors, errors = read(text, genes)
        assert np.shape(vectors) == (len(errors), genes)
    with suppress(InputError):
        assert read_starts(file).vectors.ndim == 2
    with suppress(InputError):
        assert np.isfinite(read_table(file)).all()
