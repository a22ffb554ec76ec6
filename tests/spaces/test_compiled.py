import os
import subprocess
import sys
from pathlib import Path

SCRIPT = """
from ga_vector.spaces.tour.compiled import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    # A file in the folder's place stops even root.
    (blocked := tmp_path / "__pycache__").touch()
    caches = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    environment = os.environ | caches | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, tmp_path / "script.py"]
    assert subprocess.check_output(command, env=environment, text=True) == "42\n"
