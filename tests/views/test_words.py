import json
from pathlib import PureWindowsPath

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector.core.stop import Stop
from ga_vector.views.words import HEADLINES, command_line, gain, listed, number, printable


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.25, "0.25"),
        (-0.0, "0"),
        (923288.0, "923,288"),
        (1094827.0, "1,094,827"),
        (-1234.5678, "-1,234.57"),
        (13456087621.0, "1.34561e10"),
        (1e100, "1e100"),
        (-2.5e-7, "-2.5e-7"),
        (float("nan"), "no answer"),
    ],
)
def test_numbers_are_written_as_people_write_them(value, text):
    assert number(value) == text


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_written_number_keeps_six_digits(value):
    assert float(number(value).replace(",", "")) == pytest.approx(value, rel=5.1e-6, abs=0)


@pytest.mark.parametrize(
    ("start", "best", "maximise", "text"),
    [
        (284, 10, False, "28.4× lower"),
        (200, 150, False, "25% lower"),
        (200, 250, True, "25% higher"),
        (5, -3, False, "8 lower"),
        (5, 0, False, "5 lower"),
        (-40, -11, True, "29 higher"),
        (1e300, 1e-300, False, "1e300 lower"),
        (7, 7, False, "no better"),
    ],
)
def test_a_gain_is_a_ratio_only_between_positive_numbers(start, best, maximise, text):
    assert gain(start, best, maximise) == text


def test_genes_are_exact_and_a_long_candidate_is_cut():
    genes = [0.0, 1 / 3, -1.8366977e-15]
    assert json.loads(listed(np.array(genes))) == genes
    assert listed(np.arange(12_000, dtype=np.uint16), 3) == "[0, 1, 2, … 11,997 more]"


def test_control_characters_are_spelt_out():
    assert printable("é \x1b[2J\x9b\n") == r"é \x1b[2J\x9b\n"


def test_every_stop_has_a_headline():
    assert set(HEADLINES) == set(Stop)


@pytest.mark.parametrize(
    ("word", "posix", "windows"),
    [
        ("--set=a.b=1", "--set=a.b=1", "--set=a.b=1"),
        (PureWindowsPath("runs/first"), r"'runs\first'", r"runs\first"),
        (PureWindowsPath("C:/My runs/a"), r"'C:\My runs\a'", r'"C:\My runs\a"'),
        (PureWindowsPath("//host/a b/"), "'\\\\host\\a b\\'", r'"\\host\a b\\"'),
        ("this&that", "'this&that'", '"this&that"'),
        ('a"b', "'a\"b'", r'"a\"b"'),
        ("", "''", '""'),
    ],
)
def test_a_command_is_quoted_for_the_users_shell(word, posix, windows, monkeypatch):
    assert command_line("status", word) == f"status {posix}"
    monkeypatch.setattr("ga_vector.runtime.shell.WINDOWS", True)
    assert command_line("status", word) == f"status {windows}"
