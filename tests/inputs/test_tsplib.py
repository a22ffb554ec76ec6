import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.inputs.tsplib import format_instance, format_tour, parse_instance, parse_tour
from ga_vector.spaces.tour.cities import RULES

CLEAN = """NAME: three
TYPE: TSP
DIMENSION: 3
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 30 -4.5
3 600 7
EOF
"""
MATRIX = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


def parse(text):
    return parse_instance(text, "x.tsp", RULES)


def explicit(form, weights):
    header = f"DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {form} \n"
    return f"{header}EDGE_WEIGHT_SECTION\n{weights}\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.lower(),
        CLEAN.replace(":", " : "),
        CLEAN.replace(":", ""),
        CLEAN.replace("EOF\n", "\n\n"),
        CLEAN + "whatever follows\n",
        CLEAN.replace("\n", " \r\n\r\n  "),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("2 30 -4.5", "2,30,-4.5"),
        CLEAN.replace("2 30 -4.5", "0002 3.00000e+01 -45E-1"),
        CLEAN.replace("1 0 0\n", "").replace("EOF", "1 0 0"),
        CLEAN.replace("TSP", "TSP (A.~Person)\nCOMMENT: one\nCOMMENT: TYPE: two"),
        CLEAN.replace("DIMENSION: 3\n", ""),
        CLEAN.replace("SECTION", "SECTION :"),
        CLEAN.replace("EOF", "DISPLAY_DATA_SECTION\n1 9 9\n2 8 8\n3 7 7"),
        "3 towns, saved in 2024\nMy towns\n" + CLEAN,
    ],
)
def test_files_as_people_write_them(text):
    found = parse(text)
    assert (found.rule, found.ids.tolist()) == ("EUC_2D", [1, 2, 3])
    assert found.table.tolist() == [[0, 0], [30, -4.5], [600, 7]]


@pytest.mark.parametrize(
    ("forms", "weights"),
    [
        ("FULL_MATRIX", "9999 1 2 3\n1 9999 4 5 2 4\n9999 6 3 5 6 9999"),
        ("UPPER_ROW LOWER_COL", "1 2 3\n4 5\n6"),
        ("LOWER_ROW UPPER_COL", "1\n2 4\n3 5 6"),
        ("UPPER_DIAG_ROW LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_every_matrix_format(forms, weights):
    for form in forms.split():
        assert parse(explicit(form, weights)).table.tolist() == MATRIX


def test_a_matrix_is_drawn_only_if_it_has_places():
    text = explicit("UPPER_ROW", "1 2 3 4 5 6")
    assert parse(text).places is None
    assert parse(text + "DISPLAY_DATA_SECTION\n1 0 0\n2 0 1\n3 1 1\n4 1 0").places.shape == (4, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "is empty"),
        ("x,y\n1,2", "has no EDGE_WEIGHT_TYPE line"),
        (CLEAN.replace("30 -4.5", "3 -4.5").replace("600 7", "6 1.7"), "too close together"),
        (CLEAN.replace("TSP", "ATSP"), "TYPE is 'ATSP'"),
        (CLEAN.replace("EUC_2D", "XRAY1"), "It can be: EUC_2D, CEIL_2D"),
        (CLEAN.replace(": 3", ": 4"), "DIMENSION is 4, but NODE_COORD_SECTION has 3"),
        (CLEAN.replace(": 3", ": 99999999999"), "from 3 to 200,000"),
        (CLEAN.replace("-4.5", "-4,5"), "x.tsp:7: needs 3 numbers"),
        (CLEAN.replace("-4.5", "nan"), "x.tsp:7: 'nan' is not a number"),
        (CLEAN.replace("3 600", "2 600"), "city 2 is listed more than once"),
        (CLEAN.replace("3 600", "3.5 600"), "3.5 is not a city's number"),
        (CLEAN.replace("NODE_COORD_SECTION\n", ""), "needs a line NODE_COORD_SECTION"),
        (CLEAN.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), "fixed edges"),
        (explicit("UPPER_ROW", "1 2 3"), "need 6 weights, not 3"),
        (explicit("UPPER_ROW", "1 2 -3 4 5 6"), "cities 1 and 4 is negative"),
        (explicit("FULL_MATRIX", "1 2 " * 8), "cities 1 and 2 differs by direction"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_a_damaged_file_is_read_or_refused_but_never_crashes():
    rng, refused = np.random.default_rng(0), 0
    for text in [CLEAN, explicit("UPPER_ROW", "1 2 3\n4 5 6")] * 300:
        place = rng.integers(len(text))
        junk = rng.choice(["", "\n", ":", "-", "e999", "²", "EOF", " 0 ", "_SECTION"])
        try:
            parse(text[:place] + junk + text[place + rng.integers(4) :])
        except InputError:
            refused += 1
    assert 0 < refused < 600


def test_what_is_written_is_read_back():
    points = np.random.default_rng(0).integers(1000, size=(9, 2))
    assert np.array_equal(parse(format_instance(points)).table, points)
    assert parse_tour(format_tour([1, 3, 2], 12.0), "x.tour") == [1, 3, 2]
    assert parse_tour("TOUR_SECTION\n 1 3\n 2", "x.tour") == [1, 3, 2]
