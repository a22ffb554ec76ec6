import json
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector.evaluators.answers import batch_errors_in, errors_in, names_in, parse

ONE, TWO = ("value",), ("train", "validation")
Pair = namedtuple("Pair", "validation train")


@pytest.mark.parametrize(
    "answer", [3, 3.0, np.float32(3), np.array(3), np.array([3.0]), [3], Decimal(3), {"value": 3}]
)
def test_one_number_in_any_form(answer):
    assert errors_in(answer, ONE) == [3.0]
    assert names_in(answer) == ONE


@pytest.mark.parametrize(
    "answer", [(1, 2), Pair(2, 1), np.array([1, 2]), {"validation": 2, "note": "ok", "train": 1.0}]
)
def test_several_errors_come_in_the_order_of_their_names(answer):
    assert errors_in(answer, TWO) == [1.0, 2.0]


@pytest.mark.parametrize(
    "answer",
    [None, True, "1 2", ["1", "2"], [1, True], [1, None], [1, [2]], 1.0, [1, 2, 3], [1, 10**400]],
    ids=lambda answer: repr(answer)[:12],
)
def test_anything_else_is_refused(answer):
    with pytest.raises(ValueError, match="expected numbers for train, validation"):
        errors_in(answer, TWO)


def test_complex_numbers_do_not_lose_a_part():
    with pytest.raises(ValueError, match="expected one number"):
        errors_in(np.complex128(1 + 2j), ONE)


@pytest.mark.parametrize("answer", [np.ma.masked, np.ma.array([3], mask=True)])
def test_a_masked_value_is_no_answer(answer):
    assert np.isnan(errors_in(answer, ONE)).all()


def test_a_list_for_a_batch_holds_single_answers():
    answers = [None, {"validation": 2, "train": 1}, (3, 4)]
    np.testing.assert_equal(batch_errors_in(answers, TWO, 3), [[np.nan] * 2, [1, 2], [3, 4]])


@pytest.mark.parametrize("text", ["(0.5, 2)", "[0.5 2. ]", "[ 5.e-01\n  2.e+00]\n", "(0.5, 2,)"])
def test_what_python_prints_is_read(text):
    assert parse(text) == [0.5, 2]
    assert isinstance(parse(text.strip()[:-1]), str)


def test_a_batch_is_rows_or_named_columns():
    rows = [[1, 2], [3, 4], [5, 6]]
    assert batch_errors_in(rows, TWO, 3).tolist() == rows
    assert batch_errors_in({"validation": [2, 4, 6], "train": [1, 3, 5]}, TWO, 3).tolist() == rows
    assert batch_errors_in(np.arange(3), ONE, 3).tolist() == [[0], [1], [2]]
    with pytest.raises(ValueError, match="expected 3 rows"):
        batch_errors_in(np.transpose(rows), TWO, 3)


def test_a_tuple_of_columns_is_never_mistaken_for_rows():
    columns = np.array([1, 3]), np.array([2, 4])
    assert batch_errors_in(columns, TWO, 2).tolist() == [[1, 2], [3, 4]]
    assert batch_errors_in(Pair(*columns[::-1]), TWO, 2).tolist() == [[1, 2], [3, 4]]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2))
def test_text_keeps_every_digit(errors):
    for text in json.dumps(errors), *(gap.join(map(repr, errors)) for gap in (" ", ",", "\r\n")):
        assert errors_in(parse(text + "\n"), TWO) == errors
