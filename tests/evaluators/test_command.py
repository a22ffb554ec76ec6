import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Outline, Rejected
from ga_vector.evaluators.command import CommandSettings
from tests.support.fitness import is_running, logged, wait_until

# It starts a process of its own, notes both, and waits for ever.
STUCK = "sleep 600 & echo [$$, $!] >> pids; wait"


def script(folder, text, **settings):
    return CommandSettings(command=["sh", "-c", text, "sh"], folder=folder, **settings).open(
        Outline()
    )


def evaluate(folder, text, genes=(0.5,), **settings):
    with script(folder, text, **settings) as command:
        return command.evaluate(np.array(genes))


def test_genes_are_arguments_and_labels_are_integers(tmp_path):
    text = 'echo "$@" > arguments; echo 1'
    evaluate(tmp_path, text, np.array([0, 1, 2], np.uint8))
    assert (tmp_path / "arguments").read_text() == "0 1 2\n"
    evaluate(tmp_path, text, [-1e-15, 2.0])
    assert (tmp_path / "arguments").read_text() == "-1e-15 2.0\n"


def test_a_line_is_split_into_words_and_meets_no_shell(tmp_path):
    program = tmp_path / "count words"
    program.write_text('#!/bin/sh\necho "$#"')
    program.chmod(0o755)
    settings = CommandSettings(command="'./count words' * > out", folder=tmp_path)
    with settings.open(Outline()) as command:
        assert command.evaluate(np.zeros(1)) == [4]
    assert not (tmp_path / "out").exists()


def test_the_answer_may_follow_chatter(tmp_path):
    assert evaluate(tmp_path, "yes epoch 1 | head -c 3000000; echo; echo 0.25") == [0.25]
    assert evaluate(tmp_path, r"printf 'half done\rall done\r0.25'") == [0.25]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("echo 1; echo no licence >&2; exit 7", r"exited with status 7.*no licence"),
        ("kill -KILL $$", "was killed by signal 9"),
        ("true", "expected one number.*''"),
        ("echo done", "expected one number.*'done'"),
        ("echo 1; echo 2", "expected one number"),
        ("read line", "exited with status 1"),
    ],
)
def test_a_failure_says_why(tmp_path, text, message):
    with pytest.raises(Rejected, match=message):
        evaluate(tmp_path, text)


@pytest.mark.parametrize("command", ["no-such-program", "./notes.txt"])
def test_a_program_that_cannot_run_is_refused_before_any_evaluation(tmp_path, command):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="is not a program that can be run"):
        CommandSettings(command=command, folder=tmp_path).open(Outline())


def test_the_time_limit_ends_a_command(tmp_path):
    with pytest.raises(Rejected, match=r"took over 0\.05 s"):
        evaluate(tmp_path, STUCK, timeout=0.05)


def test_a_command_that_prints_for_ever_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr("ga_vector.evaluators.command.RUNAWAY_BYTES", 1000)
    with pytest.raises(Rejected, match="printed over 1,000 bytes"):
        evaluate(tmp_path, "while :; do echo again; done")


def test_a_script_saved_on_windows_is_explained(tmp_path):
    (tmp_path / "score").write_bytes(b"#!/bin/sh\r\necho 1\r\n")
    (tmp_path / "score").chmod(0o755)
    settings = CommandSettings(command="./score", folder=tmp_path)
    with settings.open(Outline()) as command, pytest.raises(InputError, match="Unix line ends"):
        command.evaluate(np.zeros(1))


def test_what_a_command_leaves_running_is_ended(tmp_path):
    [pid] = evaluate(tmp_path, "sleep 600 & echo $!")
    assert wait_until(lambda: not is_running(int(pid)))


def test_closing_ends_the_commands_in_flight(tmp_path):
    with ThreadPoolExecutor() as threads, script(tmp_path, STUCK) as command:
        job = threads.submit(command.evaluate, np.zeros(1))
        [pids] = wait_until(lambda: command._running and logged(tmp_path, "pids"))
    assert isinstance(job.exception(), Rejected)
    wait_until(lambda: not any(map(is_running, pids)))


def test_a_killed_owner_leaves_no_orphan(tmp_path):
    arguments = json.dumps(["sh", "-c", STUCK])
    imports = "from ga_vector.runtime.subprocesses import ChildProcess"
    code = f"{imports}; child = ChildProcess({arguments}); child.process.wait()"
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as owner:
        [pids] = wait_until(lambda: logged(tmp_path, "pids"))
        assert all(map(is_running, pids))
        owner.kill()
    wait_until(lambda: not any(map(is_running, pids)))


@pytest.mark.parametrize("padding", [0, 590])
def test_the_key_is_masked_before_standard_error_is_cut(tmp_path, monkeypatch, padding):
    monkeypatch.setenv("GA_VECTOR_KEY", "hush-4Fq8zzR1mW0pLx7")
    with pytest.raises(Rejected, match=r"\*\*\*") as failure:
        evaluate(tmp_path, f"echo $GA_VECTOR_KEY {'.' * padding} >&2; exit 1")
    assert "Lx7" not in str(failure.value)


def test_a_command_that_holds_the_key_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", "hush-hush")
    with pytest.raises(InputError, match="holds the key"):
        script(tmp_path, "score --key hush-hush")


def test_backslashes_are_kept_on_windows(monkeypatch):
    assert CommandSettings(command=r"score a\ b #1").command == ("score", "a b", "#1")
    monkeypatch.setattr("ga_vector.runtime.shell.WINDOWS", True)
    line = r'C:\Python\python.exe "\\host\my models\score.py" .\data'
    words = r"C:\Python\python.exe", r"\\host\my models\score.py", r".\data"
    assert CommandSettings(command=line).command == words
