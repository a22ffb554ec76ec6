import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from ga_vector.cli.init import init
from ga_vector.core.errors import InputError

ROOT = Path(__file__).parents[2]
START_FITNESS = 3.818e11
EXTRAS = {"numba", "dask", "distributed", "matplotlib", "jinja2", "ga_vector.learn"}
# The installed command, made to say at its end what it imported.
PROGRAM = """
import atexit, sys
from ga_vector.cli import main
atexit.register(lambda: print(sys.modules["ga_vector"].__file__, *sys.modules))
main()
"""


def files(folder):
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in found if path.is_file()}


def test_a_users_edits_are_kept_and_missing_files_come_back(tmp_path, capsys):
    init(tmp_path / "new")
    assert files(tmp_path / "new" / "configs") == files(ROOT / "configs")
    (problem := tmp_path / "new" / "config" / "problem.yaml").write_text("mine")
    (tmp_path / "new" / "configs" / "sbx.yaml").unlink()
    init(tmp_path / "new")
    assert problem.read_text() == "mine"
    assert files(tmp_path / "new" / "configs") == files(ROOT / "configs")
    assert f"Kept your own {problem}" in capsys.readouterr().out


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match=r"Cannot write .*taken"):
        init(tmp_path / "taken")


def test_from_a_wheel_init_and_the_main_job_work_and_import_no_extra(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    (project := tmp_path / "project").mkdir()

    def command(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        program = [sys.executable, "-c", PROGRAM, *arguments]
        return subprocess.check_output(program, cwd=project, env=environment, text=True)

    command("init", ".")
    init(tmp_path / "from-checkout")
    assert files(project) == files(tmp_path / "from-checkout")
    result, imported = command("--config", "configs/sbx.yaml", "--json").splitlines()
    assert json.loads(result)["best"]["fitness"] < START_FITNESS
    assert imported.startswith(str(site))
    assert not EXTRAS & set(imported.split())
