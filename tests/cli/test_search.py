"""The main job, `status` and `submit`, as a user runs them."""

import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.runs import KEY, ROOT, config_file, error_server, finish, new_user, spawn, truth


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    monkeypatch.chdir(tmp_path)
    with error_server() as server:
        config_file(tmp_path, server.url, budget=8, evaluator__daily_quota=12)
        yield server


def test_json_is_alone_on_standard_output(server, cli):
    status, out, err = cli("--config settings.yaml --name a --json")

    best = min(server.vectors, key=lambda vector: sum(truth(vector)))
    errors = dict(zip(["train", "validation"], truth(best), strict=True))
    scored = {"candidate": list(best), "errors": errors, "fitness": sum(truth(best))}
    assert (status, len(server.vectors)) == (0, 8)
    assert json.loads(out) == {"run": "runs/a", "stop": "budget", "queries": 8, "best": scored}
    assert "Spent 8 queries" in err


def test_a_noisy_function_does_not_spoil_the_json(server, tmp_path):
    code = "import os\ndef loss(genes): print('a'); os.system('echo b'); return 1.0"
    (tmp_path / "noisy.py").write_text(code)
    noisy = "evaluator={kind: function, function: 'noisy:loss'}"
    _, out, err = finish(spawn("--config", "settings.yaml", "--set", noisy, "--json"))

    assert json.loads(out)["queries"] == 8
    assert {"a", "b"} < set(err.splitlines())


def test_the_live_view_costs_no_request(server, cli, monkeypatch, tmp_path):
    plain = cli("--config settings.yaml --runs plain")[2]
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    new_user(monkeypatch, tmp_path)
    live = cli("--config settings.yaml --runs live")[2]

    assert ("━" in plain, "━" in live) == (False, True)
    assert server.vectors[:8] == server.vectors[8:]


def test_a_spent_quota_gives_a_resume_command_that_works(server, tmp_path):
    status, out, _ = finish(spawn("--config", "settings.yaml", "--budget", 20, "--name", "my run"))
    assert (status, len(server.vectors)) == (3, 12)
    assert "The next query may go at" in out

    command = re.search(r"Go on +(.*)", out)[1]
    raised = [*shlex.split(command), "--set", "evaluator.daily_quota=50"]
    subprocess.run(raised, check=True, capture_output=True)
    assert len(server.vectors) == 20


def test_status_shows_runs_and_quota_and_sends_nothing(server, cli, tmp_path):
    assert "no runs" in cli("status")[1]
    best = json.loads(cli("--config settings.yaml --name a --json")[1])["best"]
    (tmp_path / "runs" / "bad").mkdir()
    (tmp_path / "runs" / "bad" / "journal.sqlite").write_text("damaged")

    for status, out, _ in cli("status"), cli("status runs/a"):
        assert status == 0
        assert re.search(rf"budget.*8 of 8.*{best['fitness']:.6g}", out, re.DOTALL)
        assert f"{server.url}: 4 of 12 left" in out
    assert "runs/bad" in cli("status")[1]
    cli("--config settings.yaml --name b --set 'evaluator={kind: function, function: math:fsum}'")
    assert "quota" not in cli("status runs/b")[1]
    assert len(server.vectors) == 8


def test_a_run_may_be_given_by_the_name_that_status_lists(server, cli):
    cli("--config settings.yaml --name a --budget 1")
    cli("--config settings.yaml --name b --budget 1 --runs other")
    for line in "a", "runs/a --runs runs", "b --runs other", "other/b --runs other":
        assert cli(f"--resume {line} --budget 2")[0] == 0
    assert "2 of 2" in cli("status a")[1]
    assert cli("status other") == cli("status --runs other")
    assert cli("export a --out out")[0] == 0


def test_a_run_outlives_the_reader_of_its_output(server):
    process = spawn("--config", "settings.yaml", stderr=subprocess.STDOUT)
    process.stdout.close()
    assert (process.wait(120), len(server.vectors)) == (0, 8)


def test_output_that_cannot_be_encoded_or_written_ends_in_no_traceback(server):
    arguments = "--config", "settings.yaml", "--name", "größe"
    status, out, _ = finish(spawn(*arguments, environment={"PYTHONIOENCODING": "ascii"}))
    assert (status, "gr\\xf6\\xdfe" in out) == (0, True)

    with Path(os.devnull).open() as unwritable:
        _, _, err = finish(spawn("status", stdout=unwritable))
    assert err.startswith("Error: ")
    assert "Traceback" not in err


def test_submit_sends_the_best_within_the_quota_and_outside_the_budget(server, cli):
    best = json.loads(cli("--config settings.yaml --name a --budget 11 --json")[1])["best"]
    server.script = lambda number, vector: "successfully submitted"

    assert cli("submit runs/a")[0] == 0
    assert (server.paths[-1], list(server.vectors[-1])) == ("/submit", best["candidate"])
    assert "11 of 11" in cli("status")[1]
    status, _, err = cli("submit runs/a")
    assert (status, len(server.vectors)) == (3, 12)
    assert "Not submitted" in err


def test_a_history_is_read_once_and_a_copied_run_needs_no_other_file(server, cli, tmp_path):
    rows = [[*vector, *truth(vector)] for vector in ([0.1, 0.2, 0.3], [2, 2, 2], [3, 1, 2])]
    (tmp_path / "log.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    _, _, err = cli("--config settings.yaml --name a --history log.csv --budget 1")
    assert "Kept 3 rows as hints" in err

    shutil.copytree("runs/a", "elsewhere/b")
    shutil.rmtree("runs")
    for name in "log.csv", "settings.yaml":
        (tmp_path / name).unlink()
    assert cli("--resume elsewhere/b --budget 6")[0] == 0
    assert server.vectors[2] == (0.1, 0.2, 0.3)
    assert (len(set(server.vectors)), len(server.vectors)) == (4, 6)  # with two checks


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--budget 3", "either --config"),
        ("--config settings.yaml --resume runs/a", "either --config"),
        ("--resume runs/a", "not a run"),
        ("--resume runs/a --name b", "--name is for a new run"),
        ("--config settings.yaml --history missing.csv", "missing.csv"),
        ("--config settings.yaml --start missing.txt", "missing.txt"),
        ("--config settings.yaml --start ~missing.txt", "~missing.txt"),
        ("--config settings.yaml --set objective.trian=1", "Did you mean train"),
        ("--config settings.yaml --set workers.processes=2", "stay on threads"),
        ("--config settings.yaml --runs settings.yaml/runs", "Cannot write in"),
        ("--config settings.yaml --runs settings.yaml --name a", "Cannot write in"),
        ("--config settings.yaml --url mock", "the mock's surface has 11"),
        ("--resume runs/a --runs other", "--runs is for a new run"),
        ("settings.yaml", "--config settings.yaml"),
        ("run --config settings.yaml", "either --config"),
        ("runs/a", "--resume RUN"),
        ("--config settings.yaml --budget 0", "Error: --budget: should be"),
        ("--config settings.yaml --set budget 3", "--set KEY=VALUE"),
        ("--runs other status", "after the command"),
        ("submit runs/a", "not a run"),
    ],
)
def test_bad_input_sends_nothing_and_leaves_no_run(server, cli, tmp_path, line, message):
    status, out, err = cli(line)

    assert (status, out, server.vectors) == (2, "", [])
    assert message in err
    assert not list(tmp_path.glob("runs/*/"))


def test_a_read_only_run_can_be_read_and_refuses_to_go_on(server, cli, monkeypatch):
    with tempfile.TemporaryDirectory() as runs:  # which, unlike pytest's, another user may enter
        new_user(monkeypatch, Path(runs))
        cli(f"--config settings.yaml --runs {runs} --name a")
        cli(f"status {runs}/a")
        for path in Path(runs), *Path(runs).rglob("*"):
            path.chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)  # permissions do not stop root
        try:
            seen, resumed = cli(f"status {runs}/a"), cli(f"--resume {runs}/a --budget 9")
        finally:
            os.seteuid(user)

    assert (seen[0], resumed[0], len(server.vectors)) == (0, 2, 8)
    assert "8 of 8" in seen[1]
    assert "Cannot write in" in resumed[2]


def test_a_disk_with_no_room_is_a_clear_error_before_any_query(server, tmp_path):
    def cramp():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    environment = {"PYTHONDONTWRITEBYTECODE": "1"}
    process = spawn("--config", "settings.yaml", preexec_fn=cramp, environment=environment)
    status, _, err = finish(process)

    assert (status, server.vectors) == (2, [])
    assert "the disk has room" in err
    assert not list(tmp_path.glob("runs/*/"))


@pytest.mark.parametrize("argument", ["--help", "status"])
def test_quick_commands_import_nothing_heavy(tmp_path, argument):
    command = [sys.executable, "-X", "importtime", ROOT / "main.py", argument]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    assert not re.findall(
        r"\| +(ga_vector.settings|scipy|requests|matplotlib)$", imports.stderr, re.MULTILINE
    )
