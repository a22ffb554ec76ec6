import html
import json
import os
import pickle
import reprlib
import string
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector.core import secrets
from ga_vector.core.secrets import brief, excerpt, masked, remember
from ga_vector.evaluators.base import Misdirected, Rejected, Unsent
from ga_vector.views.words import printable

MAIN = Path(__file__).parents[2] / "main.py"
KEY = "hush4Fq8zzR1mW0pLx7aaB3kkT9vvE2nnY6"


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(string.ascii_letters + string.punctuation + "é", min_size=8, max_size=30))
def test_a_key_is_masked_in_every_spelling(key):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(secrets, "_remembered", {key})
        spellings = key, quote(key), quote_plus(key), html.escape(key), json.dumps(key)[1:-1]
        for spelling in (*spellings, repr(key)[1:-1]):
            assert masked(f"1{spelling}2") == "1***2"


def test_no_cut_leaves_a_part_of_the_key(monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", f" {KEY}\n")
    assert excerpt(f"for {KEY} only", 10) == "for *** on…"
    assert brief({"key": KEY.encode()}) == "{'key': b'***'}"
    assert masked(reprlib.repr(KEY)) == "'***...***'"


def test_a_short_key_is_masked_as_a_word_and_only_in_outside_text():
    remember("test")
    remember("1")
    assert masked("id=test, latest: 1 of 10, 1.5, 0.1") == "id=***, latest: *** of 10, 1.5, 0.1"
    assert printable("--resume runs/test --seed 1") == "--resume runs/test --seed 1"


def test_failures_and_views_mask_it():
    remember(KEY)
    assert str(Rejected(f"for {KEY}")) == printable(f"for {KEY}") == "for ***"


@pytest.mark.parametrize(
    "failure", [Unsent("hush", 2, lasting=True), Misdirected("hush", cause="It moved.")]
)
def test_a_workers_failure_is_masked_on_arrival_and_keeps_its_facts(failure):
    sent = pickle.dumps(failure)
    remember("hush")
    arrived = pickle.loads(sent)
    assert (type(arrived), str(arrived), vars(arrived)) == (type(failure), "***", vars(failure))


def complaint(folder, *arguments):
    environment = os.environ | {"GA_VECTOR_KEY": KEY}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    return done.returncode, done.stderr


def test_the_command_line_masks_it_in_a_mistake(tmp_path):
    assert complaint(tmp_path, MAIN, "--budget", "5", KEY) == (
        2,
        "Error: *** belongs to no option. A setting is --set KEY=VALUE.\n",
    )


def test_the_command_line_masks_it_in_a_traceback(tmp_path):
    bug = f"import ga_vector.cli as cli; cli.app = lambda: int('{KEY}'); cli.main()"
    status, text = complaint(MAIN.parent, "-c", bug)
    assert (status, text.splitlines()[0]) == (1, "Traceback (most recent call last):")
    assert text.endswith("'***'\n")
    assert KEY not in text
