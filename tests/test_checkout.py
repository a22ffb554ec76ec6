"""The files at the top of a checkout, as a newcomer meets them."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from ga_vector.cli.init import init

ROOT = Path(__file__).parents[1]
# Stands in for Python 3.9: it gives that version to any `-c` program.
OLD_PYTHON = f"""#!/bin/sh
[ "$1" = -c ] && exec "{sys.executable}" -c "import sys; sys.version_info = (3, 9, 6); $2"
exec "{sys.executable}" "$@"
"""
SCRIPT_OF_2020 = """
from client_moodle import *

print(json.dumps(len(get_errors("key", list(np.zeros(MAX_DEG))))), requests.__name__)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in is a shell script.")
def test_make_refuses_an_old_python_and_leaves_nothing_behind(tmp_path):
    for name in "Makefile", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    (python := tmp_path / "python").write_text(OLD_PYTHON)
    python.chmod(0o755)
    command = ["make", "run", "PYTHON=./python"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "Needs Python 3.11 or newer, not 3.9" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_make_finds_the_scripts_of_a_windows_environment():
    command = ["make", "--dry-run", "--always-make", "run", "OS=Windows_NT"]
    plan = subprocess.check_output(command, cwd=ROOT, text=True)
    assert ".venv/Scripts/python main.py" in plan
    assert ".venv/bin" not in plan


def test_a_script_that_takes_every_name_from_the_renamed_client_runs(tmp_path, monkeypatch):
    init(tmp_path)
    (tmp_path / "client.py").rename(tmp_path / "client_moodle.py")
    (tmp_path / "search.py").write_text(SCRIPT_OF_2020)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    output = subprocess.check_output([sys.executable, "search.py"], cwd=tmp_path, text=True)
    assert output == "2 requests\n"


def test_the_version_flag_gives_the_projects_version(cli):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert cli("--version") == (0, f"ga-vector {project['version']}\n", "")
