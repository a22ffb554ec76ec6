import re
import runpy
import subprocess
import sys
from itertools import product
from statistics import mean

import pytest

from benchmarks.learn import MAIN, TRAINING, hard_lists, read_table, steps

QUICK = ("--set", "training.attempts=1", "--set", "training.patience=0")


@pytest.fixture
def learn(tmp_path):
    def run(*arguments):
        command = [sys.executable, MAIN, "learn", *arguments, "--out", "out"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def arranger(folder):
    return runpy.run_path(str(folder / "out" / "procedure.py"))["arrange"]


def test_sorting_is_learned(learn, tmp_path):
    result = learn("sorting", "--seed", "3")
    assert result.returncode == 0, result.stderr
    arrange = arranger(tmp_path)
    assert all(arrange(items) == sorted(items) for items in hard_lists())
    rows = read_table((tmp_path / "out" / "transitions.csv").read_text())
    average = mean(steps(rows, items) for items in TRAINING)
    assert average < 31.5
    assert f"it averages {average:.2f} steps" in result.stdout
    assert re.search(r"1 +3 1 4 5 2 +0 +0 +advance", result.stdout)
    assert re.search(r"1 2 3 4 5 +\d +\d +stop", result.stdout)
    assert (tmp_path / "out" / "machine.dot").read_text().startswith("digraph")


def test_evens_first_is_learned(learn, tmp_path):
    assert learn("evens-first", "--set", "training.attempts=1").returncode == 0
    arrange = arranger(tmp_path)
    for items in product(range(3), repeat=7):
        assert sorted(arrange(items)) == sorted(items)
        assert [item % 2 for item in arrange(items)] == sorted(item % 2 for item in items)


def test_the_manuals_own_order_is_learned(learn, tmp_path):
    manual = (MAIN.parent / "docs" / "learn.md").read_text(encoding="utf-8")
    for text, name in re.findall(r"```\w+\n(# (versions\.\w+)\n.*?)```", manual, re.DOTALL):
        (tmp_path / name).write_text(text)
    assert learn("versions.yaml", *QUICK).returncode == 0
    (tmp_path / "versions.py").unlink()
    assert arranger(tmp_path)(["10.0", "9.12", "9.2"]) == ["9.2", "9.12", "10.0"]


def test_a_failure_writes_nothing(learn, tmp_path):
    result = learn("sorting", *QUICK, "--set", "training.rounds=1")
    assert result.returncode == 1
    assert "No policy passed the checks" in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_users_own_procedure_is_not_replaced(learn, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "procedure.py").write_text("mine = 1")
    result = learn("sorting")
    assert (result.returncode, "not written by learn" in result.stderr) == (2, True)
    assert (tmp_path / "out" / "procedure.py").read_text() == "mine = 1"


def test_an_unknown_name_lists_the_examples(learn):
    result = learn("sortng")
    assert (result.returncode, "evens-first, sorting" in result.stderr) == (2, True)


def test_the_main_job_does_not_import_it():
    code = "import sys, ga_vector.cli, ga_vector.run; sys.exit('ga_vector.learn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=MAIN.parent).returncode == 0
