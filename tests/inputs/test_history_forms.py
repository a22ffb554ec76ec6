"""The many ways to write one log, and those that could mean two things."""

import gzip
import json

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from tests.inputs.logs import ERRORS, ROWS, TRAIN, VALIDATION, VECTORS, log
from tests.inputs.writers import npz, xlsx
from tests.support.files import npy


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
        npz(errors=ERRORS, vectors=VECTORS),
        npz(X=VECTORS, val_loss=VALIDATION, train_loss=TRAIN),
        xlsx([["Our log"], [], [*"abcd", "val", "train"], *([*v, e, t] for v, (t, e) in ROWS)]),
        xlsx([v + errors for v, errors in ROWS], [["Notes"], ["Saved in", 2021]]),
        gzip.compress(log("{v} : [{t}, {e}]").encode(), mtime=0),
        log("{v} : [{t}, {e}]").encode("utf-16"),
        log("{g},{t},{e},{f}"),
        log("2021-03-05 12:00:01,{g},{t},{e}"),
        log("2021-03-05T12:00:01.5+01:00,{g},{t},{e}"),
        log("run_{i}x,{g},{t},{e}"),
        log("{v} Validation Error is {e} and Training Error is {t}"),
        log("Vector: {v} [{t}, {e}]").replace("Vector", "Elite", 1),
        log('{{"v": {v}, "mask": [1, 0, 1, 1], "errors": [{t}, {e}]}}'),
        log('{{"generation": {i}, "population": [{g}, {t}, {e}, {f}]}}'),
        log("[{v}, [{t}, {e}]]"),
        log("{{'x': {v}, 'errors': {{'val': {e}, 'train': {t}}}, 'how': 'seed'}}"),
        log("{a} [{t} {e}]").replace(" 2.2", "\n 2.2"),
        log("Query {i}: {v}\nErrors {i}: [{t}, {e}]"),
        log("Generation {i}:\n{v}\n{t}\n{e}"),
        log("INFO vector={v}\nINFO validation={e}\nINFO train={t}"),
        log("[2021-03-05T12:00:01] [INFO] {v} the validation error: {e}, the train error: {t}"),
        log("[gen {i}] {v} (train={t}, val={e})"),
        log("{v} : [{t:,}, {e:,}]"),
        log("{v} : [{t:_}, {e:_}]"),
        log('{g},"{t:,}",{e}', "w0,w1,w2,w3,train,val\n"),
        log("│ {i} │ {v} │ {e} │ {t} │\n├─┼─┤", "╒═╤═╕\n│ Row │ Vector │ Val │ Train │\n╞═╪═╡\n"),
        log("{i},{g},{e},{t}", "  w0,w1,w2,w3,val,train\n").replace(",", "  "),
        log("{g},{t},{e}", "lr,step_size,cost_scale,loss_scale,train,val\n"),
        log("{g},{t},{e}", "lr,momentum,rank,seed,train,val\n"),
        log("{i},{g},{t},{e}", "step,a,b,c,d,train,val\n"),
        log("{g},{t},{e}", "w0,w1,w2,w3,train,holdout\n"),
        log("{t},{e},{g}", "values_0,values_1,params_a,params_cost,params_id,params_value\n"),
        log(
            "ab{i},FINISHED,{e},{t},{g}",
            "run_id,status,metrics.val_loss,metrics.train_loss,"
            "params.a,params.b,params.c,params.d\n",
        ),
        log(
            "run-{i},finished,5{i},{g},{t},{e},9",
            "Name,State,Runtime,a,b,c,d,train/loss,eval/loss,_step\n",
        ),
        "w0,w1,w2,w3,train,val\n0.5,-1.5e-12,2.25,1,13510723304.19,368.5\n"
        "w1,w0,w2,w3,val,train\n5,4.5,-6,0.125,30.5,20.25\n7.5,0.25,3e-5,-1,11.75,45.5",
        json.dumps({f"run {i}": {"x": v, "errors": e} for i, (v, e) in enumerate(ROWS)}),
        json.dumps(
            {"val": VALIDATION, "train": TRAIN}
            | dict(zip("abcd", np.transpose(VECTORS).tolist(), strict=True))
        ),
        json.dumps(
            {"columns": [*"abcd", "val", "train"], "data": [[*v, e, t] for v, (t, e) in ROWS]}
        ),
        log("{v} : [{t}, {e}]\n{v} : [{t}, {e}]\n[1, 2, 3, 4] : [null, NaN]\n[2, 2, 3, 4] : None"),
    ],
)
def test_every_form_gives_the_same_rows(read, content):
    assert read(content) == (VECTORS, ERRORS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (log("{a}\n{f}"), "needs 2 errors .* has: 1 unnamed number"),
        (log("{v} fitness: {f}"), "needs 2 errors .*'fitness'"),
        (log("{i} {v} {f}"), "needs 2 errors"),
        (log("{i},{g},{f}"), "line 1 has 5 numbers"),
        (log("{i},{g},{f}", "id,w0,w1,w2,w3,fitness\n"), "needs 2 errors .*'fitness'"),
        (log("{g},{t},{f}", "w0,w1,w2,w3,train,fitness\n"), "needs 2 errors"),
        (log("{g},{t},{e}", "w0,w1,w2,w3,mse,mae\n"), "needs 2 errors .*space.history_columns"),
        (log("{g},{t},{e},7.5"), "line 1 has 7 numbers.*Add a header"),
        (log("{g},{f},{t},{e}"), "line 1 has 7 numbers"),
        (log("{v},{t},{e},{f}"), "needs 2 errors .*3 unnamed numbers"),
        (log("{v}"), "needs 2 errors .* has: none"),
        (log("{v} [{t}, {e}]") + "[1.5, 2, 3, 4, 5] [1, 2]", "line 4 has 5 numbers"),
        (log("{v} [{t}, {e}]") + "[1.5, 2, 3] [1, 2]", "line 4 has 3 numbers"),
        (log("{v} [{t}, {e}]") + "[1.5, 2, 3, 4] [1,5.5, 2]", "line 4 has 3 numbers"),
        (log("{v} [{t}, {e}]") + "[1.5, 2, 3, 4] [1.5-, 2]", "line 4 has '1.5-'"),
        (log("{v} [{t}, {e}]") + "[1.5, 2, 3, 4] [about 1, 2]", "line 4 has 2 numbers"),
        (log("{g},{t},{e}") + "1.5,2,3", "line 4 has 3 numbers"),
        (log("{g},{t},{e}", "w0,w1,w2,w3,train,val\n") + "1,2,3,4,5,6,7", "line 5 has 7 cells"),
        (log("{g},{t},{e}", "a,b,c,d,train,val\n") + "1,2,3,4,about 5,6", "line 5 has 'about 5'"),
        (log("{g},{t},{e}", "a,b,c,d,train,val\n") + "1,2,3,4,(5),6", r"line 5 has '\(5\)'"),
        (log("{g},{t},{e}", "a,b,c,d,train,val\n") + "1,oops,3,4,5,6", "line 5 has 'oops'"),
        (log("{g},{t},{e}", "a,b,c,d,train,val\n") + '1,"2,3,4,5,6\n1,2,3,4,5,6', "line 6"),
        (
            log("{g},1,{t},{e}", "a,b,c,d,e,train,val\n"),
            "needs 4 genes a row, and has 'a'.*history_columns",
        ),
        (log("{g},{t},1,{e}", "a,b,c,d,train_mse,train_mae,val\n"), "'train' could be 'train_mse'"),
        (
            log("{g},{t},1,{e}", "a,b,c,d,train,train,val\n"),
            "line 2 has 2 for a vector from 'train'",
        ),
        (log("{g},{g},{t},{e}", "a0,a1,a2,a3,b0,b1,b2,b3,train,val\n"), "the genes could be"),
        (
            log('{{"old": {v}, "new": {v}, "errors": [{t}, {e}]}}'),
            "line 1 has 1 for a vector from 'errors'",
        ),
        (log("[1.5, 2, 3, 4, 5, 6, 7] : [{t}, {e}]"), "line 1 has 7 numbers"),
        ("[1.5, 2, 3, 4]\n" + log("{v}\n[{t}, {e}]"), "line 1 "),
        (log("{v}\n[{t}, {e}]") + "[1.5, 2, 3, 4]", "line 7 "),
        ("0.5,0.1,0.2,0.3,0.4,0.6", "before or after"),
        (log("{g},,", "a,b,c,d,train,val\n"), "no answer to use"),
        (log("{v} [{t}, {e}]") + '{"x": [1.5, 2', "line 4 opens a bracket"),
        ("nothing yet", "holds no vector"),
        (xlsx([[1.5, 2]], [[3.5, 4]]), "has numbers on 2 sheets"),
        (xlsx([[1.5, 2]])[:-40], "is not a whole"),
        (gzip.compress(b"[1.5, 2]", mtime=0)[:-9], "is not a whole"),
        (npz(vectors=np.array([{}])), "is not a whole"),
    ],
)
def test_a_doubtful_log_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=f"old.log: .*{message}"):
        read(content)


def test_a_structured_array_is_read_by_the_names_of_its_fields(read):
    spread = np.rec.fromarrays([*np.transpose(VECTORS), VALIDATION, TRAIN], names="a,b,c,d,val,tr")
    nested = np.array(ROWS, [("weights", float, 4), ("errors", float, 2)])
    assert read(npy(spread)) == read(npy(nested)) == read(npz(log=spread)) == (VECTORS, ERRORS)
