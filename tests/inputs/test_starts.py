import gzip
import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from ga_vector.core.errors import InputError
from ga_vector.inputs.vectors import MAX_START_BYTES, MAX_START_ROWS, read_starts
from tests.support.files import npy

ONE = [[0.0, -1.5e-12, 2.25]]
TWO = [*ONE, [4.5, 5.0, -6.0]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("starts") / "start.txt"

    def read(content, genes=None, **options):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_starts(file, genes, **options).vectors.tolist()

    return read


@pytest.mark.parametrize(
    "content",
    [
        "[0.0, -1.5e-12,  2.25]",
        "[0, -1.5E-12, +2.25,]\n\n",
        "[\n0.0, \n-1.5e-12,\n2.25\n]",
        "[ 0.00e+00 -1.50e-12\n  2.25e+00]",
        "0\n-1.5e-12\n2.25\n",
        "0,\r\n-1.5e-12,\r\n\r\n2.25,\r\n",
        "0\r-1.5e-12\r2.25",
        "0,-1.5e-12,2.25,\n,,,\n",
        "0\t−1.5e−12\t2.25",
        "0;-1,5e-12;2,25",
        "0 -1,5e-12 2,25",
        "0;-1.5e-12;2,25",
        "[０,\u00a0-1.5e-12, 2.25]",
        '"0","-1,5e-12","2,25"',
        "['0.0', '-1.5e-12', '2.25']",
        "(0., -1.5e-12, 2.25)",
        "\ufeff[0.0, -1.5e-12, 2.25]",
        "départ\n[0.0, -1.5e-12, 2.25]".encode("latin-1"),
        "[np.float64(0.0), np.float64(-1.5e-12), np.float64(2.25)]",
        "overfit = np.array([0.0, -1.5e-12,\n   2.25], dtype=float32)",
        "Overfit vector 2021\nSaved 2021-03-05 12:00:01\n0\n-1.5e-12\n2.25",
        "weights:\n0\n-1.5e-12\n2.25",
        "# was 1.0, 2.0\n[0.0, # first\n -1.5e-12, 2.25] # 3 genes",
        "w0,w1,w2\n0,-1.5e-12,2.25",
        "w0 = 0\nw1 = -1.5e-12\nw2 = 2.25",
        "gene 0: 0\ngene 1: -1.5e-12\ngene 2: 2.25",
        "0: 0\n1: -1.5e-12\n2: 2.25",
        "w[0] = 0\nw[1] = -1.5e-12\nw[2] = 2.25",
        "0\n-1.5e-12\n2.25\nTotal: 2.25",
        "name,value\nmean,0\nsum,-1.5e-12\nstd,2.25",
        "Rank #1 of generation 3/10: [0.0, -1.5e-12, 2.25]",
        "gene,value\n0,0\n1,-1.5e-12\n2,2.25",
        "name;weight\nbias;0\nage;-1,5e-12\nsize;2,25",
        ",0\n0,0.0\n1,-1.5e-12\n2,2.25",
        "- 0\n- -1.5e-12\n- 2.25",
        "[[0.0], [-1.5e-12], [2.25]]",
        '{"w2": 2.25, "w0": 0, "w1": -1.5e-12, "fitness": 7}',
        '{"best": {"candidate": [0.0, -1.5e-12, 2.25], "errors": {"train": 1, "validation": 2}},'
        ' "queries": 97}',
        "Best vector: [0.0, -1.5e-12, 2.25]\nErrors: [7.5, 8.5]\nFitness: 16.0",
        '{"lr": 0, "step_size": -1.5e-12, "loss_scale": 2.25}',
        '{"best_value": 7, "best_params": {"cost": 0, "id": -1.5e-12, "c": 2.25}}',
        '{"2": 2.25, "0": 0, "1": -1.5e-12}',
        "beta1: 0\nbeta2: -1.5e-12\nlr: 2.25",
        "[0, -1.5e-1_2, 2.25]",
        "[0.0, -1.5e-12, 2.25]".encode("utf-16"),
        "```json\n[0.0, -1.5e-12, 2.25]\n```",
        "seed = [0.0, -1.5e-12, 2.25]\nPOPULATION = 10\nRATE = 0.1",
        "state,parent_1,seconds,auc,gene_0,gene_1,gene_2\nanswered,4,1.5,0.5,0,-1.5e-12,2.25",
        npy(np.array(ONE[0])),
        npy(np.array(ONE).T),
    ],
)
def test_one_vector_however_it_was_saved(read, content):
    assert read(content) == ONE


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TWO),
        json.dumps(TWO, indent=1),
        "[0.0, -1.5e-12, 2.25]\n[4.5, 5, -6]",
        "1. [0.0, -1.5e-12, 2.25]\n2) [4.5, 5, -6]",
        "Generation 10\nVector 1: [0.0, -1.5e-12, 2.25]\nVector 2: [4.5, 5, -6]",
        "0 -1.5e-12 2.25\n4.5 5 -6",
        "Our best, 2021\n\nA;B;C\n0;-1,5e-12;2,25\n;;\n4,5;5;-6\n",
        ",0,1,2\n0,0.0,-1.5e-12,2.25\n1,4.5,5,-6",
        "id,w0,w1,w2,train,fitness\n7,0.0,-1.5e-12,2.25,1,2\n8,4.5,5,-6,1,2",
        'rank,vector\n1,"[0.0 -1.5e-12\n 2.25]"\n2,"[4.5 5 -6]"',
        '{"a": {"x": 0, "y": -1.5e-12, "z": 2.25}, "b": {"x": 4.5, "y": 5, "z": -6}}',
        "[{'x': 0, 'y': -1.5e-12, 'z': 2.25}, {'z': -6, 'x': 4.5, 'y': 5}]",
        "0,1,2\n0.0,-1.5e-12,2.25\n4.5,5.0,-6.0",
        npy(np.array(TWO)),
    ],
)
def test_several_vectors(read, content):
    assert read(content) == TWO


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1.5, 2, 3]\n[7.5, 8.5]\n", "line 2 has 2 numbers where 3 are expected"),
        ("1.5, 2, 3,\n4", "line 2 has 1 number where 3 are expected"),
        ("[1.5, 2,\n3", "line 1 opens a bracket that is never closed"),
        ("[1.5, 2, 3.5x]", "line 1 has '3.5x'"),
        ("1.5\n2e-\n3", "line 2 has '2e-'"),
        ("1.5\n1.2.3\n3", "line 2 has '1.2.3'"),
        ("[1.5, 2, oops]", "line 1 has 'oops'"),
        ("[O, 2.5, 3]", "line 1 has 'O'"),
        ("[1.5 2.5 ... 3.5 4.5]", r"line 1 has '\.\.\.'"),
        ("[1.5, - 2.5, 3.5, 4.5]", "line 1"),
        ("0,5\n1,25\n", "line 1: is 0,5 one number or two"),
        ("1,234;5,678", "line 1 has '1,234'"),
        ("0,5;1.234", "line 1 has '1.234'"),
        ("0.5\nabout 0.7\n0.9", "line 2 has"),
        ("0.5\n(0.7)\n0.9", r"line 2 has '\(0.7\)'"),
        ("1.5, 2, oops, 3.5, 4", "line 1 has 'oops'"),
        ("a,b,c\n1.5,2x,3", "line 2 has '2x'"),
        ('{"0": [], "1": []}', "holds no vector"),
        ('{"lr": 0.1, "momentum": 0.9, "rank": 8}', "is 'rank' a gene.*space.genes"),
        ('{"lr": 0.1, "momentum": 0.9, "layers": [64, 32]}', "is a vector one of 'layers'"),
        ('{"a": [1, 2], "b": [3, 4], "c": [5, 6]}', "is a vector one of"),
        ("1.5, 2, 3,\n4, 5, 6", "one vector, or several"),
        ("0,0.5,0.1\n1,0.3,0.2\n2,0.7,0.3", "first column counts up"),
        ("", "holds no vector"),
        ("w0,w1\n", "holds no vector"),
        ("[" * 1000, "too many brackets"),
        (pickle.dumps(ONE), "is not UTF-8 text"),
        ("[0.5, -1.5*10**-12, 2]", r"line 1 has '-1.5\*10\*\*-12'"),
        ("[0.5, 1.5 e-12, 2]", "line 1 has 'e-12'"),
        ("[0.0] * 11", "line 1 has"),
        ("[1/2, 1.5, 2]", "line 1 has '1/2"),
        ("[1.5, 2, 1/2]", "line 1 has '1/2'"),
        (npy(np.array([{}])), "is not a whole array"),
        (npy(np.array(TWO))[:-9], "is not a whole array"),
    ],
)
def test_a_doubtful_file_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=f"start.txt: .*{message}"):
        read(content)


def test_the_number_of_genes_settles_an_index_column(read):
    text = "0,0.5,0.1\n1,0.3,0.2\n2,0.7,0.3"
    assert read(text, genes=2) == [[0.5, 0.1], [0.3, 0.2], [0.7, 0.3]]
    assert read(text, genes=3)[2] == [2, 0.7, 0.3]
    assert read("0.5\n0.25", genes=1) == [[0.5], [0.25]]


def test_the_number_of_genes_settles_wrapped_lines_and_doubtful_names(read):
    assert read("1.5 2 3\n4 5 6", genes=6) == [[1.5, 2, 3, 4, 5, 6]]
    assert read("1.5, 2, 3,\n4, 5, 6", genes=3) == [[1.5, 2, 3], [4, 5, 6]]
    assert read('{"a": 0.1, "b": 0.9, "rank": 8}', genes=2) == [[0.1, 0.9]]
    assert read('{"a": 0.1, "b": 0.9, "rank": 8}', genes=3) == [[0.1, 0.9, 8]]
    assert read('{"a": [1, 2], "b": [3, 4], "c": [5, 6]}', genes=2) == [[1, 2], [3, 4], [5, 6]]
    assert read('{"a": [1, 2], "b": [3, 4], "c": [5, 6]}', genes=3) == [[1, 3, 5], [2, 4, 6]]


@pytest.mark.parametrize(
    "content",
    [
        '{"kernel": "poly", "c": 2, "C": 0.5, "shrink": true, "seed": 1}',
        '{"best": {"candidate": [0.5, 2, 1, 0], "parameters": '
        '{"C": 0.5, "c": 2, "kernel": "poly", "shrink": true}}}',
        "shrink: true\nkernel: poly\nc: 2\nC: 0.5",
        "shrink,kernel,c,C\nTRUE,poly,2,0.5",
        "name,value\nc,2\nkernel,poly\nshrink,True\nC,0.5",
        "[0.5, 2, 1, 0]",
        "[0.5, 2, 'poly', True]",
    ],
)
def test_parameters_are_found_by_name(read, content):
    space = {"C": None, "c": None, "kernel": ["rbf", "poly"], "shrink": [True, False]}
    assert read(content, parameters=space) == [[0.5, 2, 1, 0]]


def test_a_number_that_could_be_a_choice_or_its_index_gets_a_message(read):
    space = {"rate": None, "degree": [1, 2, 3]}
    assert read("degree,rate\n2,0.5", parameters=space) == [[0.5, 1]]
    with pytest.raises(InputError, match="Give a choice under its name"):
        read("[0.5, 2]", parameters=space)


def test_the_notes_say_what_was_read_and_left_out(tmp_path):
    (tmp_path / "start").write_text("seed,3\nid,a,b,loss\n7,0.5,2,1\n8,1.5,3,1")
    starts = read_starts(tmp_path / "start", None)
    assert starts.notes == [
        "Read 2 vectors of 2 genes from 'a', 'b'.",
        "Left out, as neither genes nor their errors: 'id', 'loss', 'lines of titles or totals'.",
    ]
    assert starts.places[1].endswith("start: line 4")


def test_integers_are_not_taken_for_decimals(read):
    assert read("[0,0,0]") == [[0, 0, 0]]
    assert read("[0,0, 0.5]") == [[0, 0, 0.5]]
    assert read("0,1,2\n3,4,5") == [[0, 1, 2], [3, 4, 5]]
    assert read("[[5,2], [3,4]]") == [[5, 2], [3, 4]]
    assert read("a,b\n5,2\n3,4") == [[5, 2], [3, 4]]


def test_an_empty_cell_keeps_its_place(read):
    np.testing.assert_equal(read("1.5,2,,3,4"), [[1.5, 2, np.nan, 3, 4]])
    np.testing.assert_equal(read("1.5\t\t3"), [[1.5, np.nan, 3]])


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_starts(tmp_path / "absent", None)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_START_BYTES + 1)
    with pytest.raises(InputError, match="limit of 10 MB"):
        read_starts(tmp_path / "huge", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: gzip.compress(b"1" * (MAX_START_BYTES + 1)), "limit of 10 MB"),
        (lambda: "1,2,3\n" * (MAX_START_ROWS + 1), "over 50,000 rows"),
        (lambda: "1," * 1_100_000, "too long a list"),
    ],
)
def test_a_file_past_a_limit_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content())


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(arrays(float, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.floats(-9, 9)))
def test_every_float_survives_the_usual_writers(read, vectors):
    saved = io.StringIO()
    np.savetxt(saved, vectors)
    with np.printoptions(floatmode="unique"):
        for text in (json.dumps(vectors.tolist()), str(vectors), repr(vectors), saved.getvalue()):
            assert read(text, vectors.shape[1]) == vectors.tolist()
