import json
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from ga_vector.cli.serve import _welcome
from ga_vector.mock.faults import REFUSAL
from ga_vector.mock.settings import MockSettings
from tests.support.mock_client import post

ROOT = Path(__file__).parents[2]
SERVE = [sys.executable, ROOT / "main.py", "serve", "--port", "0"]


@contextmanager
def serving(*flags):
    with subprocess.Popen([*SERVE, *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.send_signal(signal.SIGTERM)


def test_flags_choose_the_problem_the_key_the_quota_and_the_faults(tmp_path):
    log = tmp_path / "requests.jsonl"
    flags = ["--degree", "2", "--key", "hush", "--quota", "3", "--log", log]
    with serving(*flags, "--reject", "0", "-2", "-1", "--set", "faults.digits=1") as url:
        assert post(url, key="wrong")[1] == REFUSAL
        start = json.loads(post(url, [0], "/getoverfit", key="hush")[1])
        errors = json.loads(post(url, start, key="hush")[1])
        assert post(url, [-1.5, 0, 0], key="hush")[0] == 422
        assert post(url, start, key="hush")[1] == REFUSAL
    assert len(start) == 3
    assert errors == [float(f"{error:.1g}") for error in errors]
    outcomes = [json.loads(line)["outcome"] for line in log.read_text().splitlines()]
    assert outcomes == ["refuse", "answer", "answer", "reject", "refuse"]
    assert "hush" not in log.read_text()


def test_the_printed_command_runs_up_to_the_quota_and_is_never_refused(tmp_path):
    flags = "--degree", "2", "--quota", "4"
    with subprocess.Popen([*SERVE, *flags], cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            command = next(line for line in process.stdout if "GA_VECTOR_KEY" in line).strip()
            command += f" --json --runs {shlex.quote(str(tmp_path))}"
            done = subprocess.run(command, shell=True, cwd=ROOT, capture_output=True, timeout=60)
        finally:
            process.terminate()
    assert json.loads(done.stdout)["stop"] == "quota"


def test_a_mistaken_flag_is_named():
    done = subprocess.run([*SERVE, "--drop", "10"], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert "--drop: faults.drop: should be less than or equal to 1" in done.stderr


def test_on_windows_the_key_is_set_apart_from_the_command(monkeypatch):
    monkeypatch.setattr("ga_vector.runtime.shell.WINDOWS", True)
    *_, setting, command = _welcome("http://127.0.0.1:1", MockSettings(), 11, False).splitlines()
    assert "$env:GA_VECTOR_KEY=" in setting
    assert "GA_VECTOR_KEY" not in command
