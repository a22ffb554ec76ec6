"""Which columns of a log are genes and errors, and which rows are kept."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector.core.errors import InputError
from ga_vector.inputs.files import read_table
from ga_vector.inputs.vectors import read_starts
from tests.inputs.logs import ERRORS, TRAIN, VECTORS, log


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


@pytest.mark.parametrize(
    "content",
    [
        "[0.5, 2] : [3.5, 4]",
        "[50.5, -60] : [3.5, 4]",
        "[50.5, 60] : [-30.5, -40]",
        "[50.5, 60] : [3.5, 4]\n[20.5, 15] : [2.5, 3]\n[7.5, 8] : [1.5, 2]",
        "[50.5, 60] : [13.5, 4]\n[20.5, 15] : [2.5, 3]\n[17.5, 18] : [1.5, 2]",
    ],
)
def test_two_genes_and_two_errors_that_look_alike_get_a_message(read, content):
    with pytest.raises(InputError, match=r"before or after.*Add a header"):
        read(content, genes=2)


@pytest.mark.parametrize(
    ("content", "vector", "is_reversed"),
    [
        ("[0.5, 2] : [30.5, -4]", [0.5, 2], False),
        ("[0.5, -2] : [3.5, 4]", [0.5, -2], False),
        ("[50.5, -60] : [30.5, 40]", [50.5, -60], False),
        ("[30.5, 4] : [0.5, 2]", [0.5, 2], True),
        ("[-30.5, -4] : [0.5, 2]", [0.5, 2], True),
        ("[3.5, 4] : [0.5, -2]", [0.5, -2], True),
    ],
)
def test_errors_are_never_taken_to_come_first_in_silence(history, content, vector, is_reversed):
    log = history(content, genes=2)
    assert log.vectors.tolist() == [vector]
    assert any("errors to stand before the genes" in note for note in log.notes) == is_reversed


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


def test_the_notes_account_for_every_row_and_column(history):
    log = history(
        "id,a,b,val,train,fitness,state\n"
        "1,0.5,2,4,3,7,COMPLETE\n2,0.5,2,4,3,7,COMPLETE\n3,1,1,9,9,18,PRUNED\n"
        "4,1,2,timeout,,,COMPLETE\n5,,2,4,3,7,COMPLETE\n6,50,2,6,5,11,COMPLETE\n",
        genes=2,
    )
    assert log.notes == [
        "Read 6 rows of 2 genes from 'a', 'b'; train from 'train'; validation from 'val'.",
        "Left out, as neither genes nor their errors: 'id', 'fitness', 'state'.",
        "Left out 1 row whose state is not a finished one; the first is line 4.",
        "Left out 1 row without finite errors; the first is line 5.",
        "Left out 1 row with an empty or infinite gene; the first is line 6.",
        "Left out 1 row seen before; the first is line 3.",
        "Kept 2 rows as hints, 1 outside the bounds.",
    ]
    assert log.vectors.tolist() == [[0.5, 2], [50, 2]]


def test_our_export_gives_its_answers_once(read):
    states = ["answered", "failed", "pending", "wrong", "stale", "withdrawn", "reused"]
    rows = [f"{i},1,{i},{state},child,0,1,9,{i},8,0.{i},2" for i, state in enumerate(states)]
    header = "evaluation,generation,queries,state,origin,parent_1,parent_2,objective"
    lines = [f"{header},train,validation,gene_0,gene_1", *rows, "7,2,7,reused,child,,,9,0,8,0.0,2"]
    assert read("\r\n".join(lines), genes=2) == ([[0, 2], [0.6, 2]], [[0, 8], [6, 8]])


def test_a_state_in_no_known_words_leaves_nothing_out(read):
    assert read(log("{g},{t},{e},elite", "a,b,c,d,train,val,status\n")) == (VECTORS, ERRORS)


SPACE = {"rate": None, "value": None, "kernel": ["rbf", "poly", None]}


@pytest.mark.parametrize(
    "content",
    [
        "kernel,loss,seed,value,rate\npoly,7.5,1,3,0.1\nNone,8.5,2,4,0.2",
        "Kernel;Rate;Value;Loss\nPoly;0,1;3;7,5\n;0,2;4;8,5",
        "number,value,params_kernel,params_rate,params_value\n0,7.5,poly,0.1,3\n1,8.5,,0.2,4",
        '{"target": 7.5, "params": {"value": 3, "kernel": "poly", "rate": "0.1"}}\n'
        '{"target": 8.5, "params": {"kernel": null, "rate": 0.2, "value": 4}}',
        "kernel=poly value=3 rate=0.1 loss=7.5\nkernel=None value=4 rate=0.2 loss=8.5",
        "{'value': 3, 'kernel': 'poly', 'rate': 0.1}: 7.5\n"
        "{'value': 4, 'kernel': None, 'rate': 0.2}: 8.5",
        json.dumps(
            {"kernel": ["poly", None], "rate": [0.1, 0.2], "value": [3, 4], "loss": [7.5, 8.5]}
        ),
        "[0.1, 3, 1] : 7.5\n[0.2, 4, 2] : 8.5",
    ],
)
def test_parameters_are_found_by_name(read, content):
    found = read(content, 3, ("value",), parameters=SPACE)
    assert found == ([[0.1, 3, 1], [0.2, 4, 2]], [[7.5], [8.5]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("rate,depth,kernel,loss\n0.1,3,rbf,7.5", "no column for 'value'.*space.history_columns"),
        ("a,b,c,loss\n0.1,3,1,7.5", "no column for 'rate'"),
        ("rate,value,kernel,loss\n0.1,3,linear,7.5", "line 2 has 'linear', which is not"),
        ("rate,value,kernel,loss\n0.1,3,1,7.5", "line 2 has '1.0', which is not"),
    ],
)
def test_a_parameter_that_is_not_there_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, 3, ("loss",), parameters=SPACE)


def test_the_user_names_the_columns(read):
    text = "p,q,r,train,auc,cost\n0.5,1.5,2.5,3.5,4.5,5.5"
    named = {"gene_columns": ["r", "train"], "error_columns": ["cost", "p"]}
    assert read(text, 2, **named) == ([[2.5, 3.5]], [[5.5, 0.5]])
    lists = '{"old": [1, 2], "new": [3, 4], "out": [5, 6]}'
    assert read(lists, 2, gene_columns=["new"], error_columns=["out"]) == ([[3, 4]], [[5, 6]])
    with pytest.raises(InputError, match=r"\['p', 'z'\].*Its columns are 'p', 'q'"):
        read(text, 2, gene_columns=["p", "z"])


PIECES = [
    *'[](){},;:"#\n\t -',
    "1",
    "0",
    "2.5",
    "1e999",
    "nan",
    "train",
    "val",
    "w0",
    "w1",
    "٣",
    "=",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(1, 3))
def test_any_text_gives_rows_or_a_message(read, file, text, genes):
    with suppress(InputError):
        vectors, errors = read(text, genes)
        assert np.shape(vectors) == (len(errors), genes)
    with suppress(InputError):
        assert read_starts(file, None).vectors.ndim == 2
    with suppress(InputError):
        assert np.isfinite(read_table(file)).all()
