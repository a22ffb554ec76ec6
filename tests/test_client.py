import json
import subprocess
import sys

import numpy as np
import pytest

import client
import ga_vector.client
from ga_vector import Halt, InputError, Stop, open_run, optimise
from ga_vector.cli.init import init
from ga_vector.evaluators.base import Rejected
from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import Faults
from ga_vector.store.ledger import allowances

KEY = "the-team-key"
ZEROS = [0] * 11
# As a student would write it, forked workers included.
SCRIPT = f"""
import json, multiprocessing
import numpy as np
from client import *

def fitness(vector):
    train, validation = get_errors("{KEY}", vector)
    return train + validation

start = np.array(get_overfit_vector("{KEY}"))
population = [start * factor for factor in (1, 0.9, 0.8, 1)]
scores = [fitness(list(vector)) for vector in population]
with multiprocessing.get_context("fork").Pool(2) as pool:
    scores += pool.map(fitness, [start * 0.9, start * 0.7])
print(json.dumps([scores, submit(id="{KEY}", vector=population[np.argmin(scores[:4])])]))
"""


@pytest.fixture
def mock(tmp_path, monkeypatch):
    init(tmp_path)
    monkeypatch.chdir(tmp_path)
    with MockServer(keys=[KEY]) as mock:
        edit(tmp_path, "url: mock", f"url: {mock.url}")
        yield mock
    ga_vector.client.calls._close()


def edit(project, old, new):
    problem = project / "config" / "problem.yaml"
    problem.write_text(problem.read_text().replace(old, new))


def test_a_script_runs_unchanged_from_any_folder(mock, tmp_path, home):
    (tmp_path / "ga.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "ga.py"]
    done = subprocess.run(command, cwd=tmp_path / "configs", capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    scores, receipt = json.loads(done.stdout)
    assert scores[0] == scores[3] == pytest.approx(13510723304.19212 + 368296592820.6967)
    assert (scores[1], receipt) == (scores[4], "successfully submitted")
    # Four distinct vectors, and the worker's one check that the server still answers the same.
    assert [request.path for request in mock.requests].count("/geterrors") == 5
    written = [path.read_bytes() for path in (*tmp_path.glob("runs/*/*"), *home.iterdir())]
    assert KEY.encode() not in b"".join([*written, done.stderr])


def test_a_forked_child_keeps_its_answers_though_its_parent_ends_first(mock, tmp_path, home):
    (tmp_path / "ga.py").write_text(f"""
import os, sys
from client import get_errors
get_errors("{KEY}", [0] * 11)
(asked, say_asked), (ended, alive) = os.pipe(), os.pipe()
if os.fork():
    os.read(asked, 1)
    sys.exit()
os.close(alive)
get_errors("{KEY}", [1] * 11)
os.write(say_asked, b"!")
os.read(ended, 1)
get_errors("{KEY}", [2] * 11)
os._exit(0)
""")
    subprocess.run([sys.executable, "ga.py"], capture_output=True, timeout=60, check=True)

    assert [each.used for each in allowances(home / "ledger.sqlite")] == [3]


def test_equal_vectors_are_paid_once_and_recorded(mock, tmp_path):
    errors = client.get_errors(KEY, ZEROS)
    assert [type(error) for error in errors] == [float, float]
    for same in np.zeros(11), -np.zeros((11, 1), np.float32), tuple(ZEROS):
        assert client.get_errors(KEY, same) == errors
    assert len(mock.requests) == 1
    [journal] = tmp_path.glob("runs/*/journal.sqlite")
    assert open_run(journal.parent).errors.tolist() == [errors]


def test_the_quota_is_shared_with_runs(mock, tmp_path):
    edit(tmp_path, "daily_quota: 200", "daily_quota: 3")
    optimise(config="configs/sbx.yaml", key=KEY, budget=2)
    errors = client.get_errors(KEY, ZEROS)
    with pytest.raises(Halt, match=r"quota of 3 is spent\. It frees at") as halt:
        client.get_errors(KEY, [1, *ZEROS[1:]])
    assert (halt.value.stop, len(mock.requests)) == (Stop.QUOTA, 3)
    assert client.get_errors(KEY, ZEROS) == errors


def test_faults_are_retried_and_a_rejection_is_not(mock):
    mock.service.faults = Faults(error=0.4, seed=1)
    answers = [client.get_errors(KEY, [gene, *ZEROS[1:]]) for gene in range(4)]
    assert np.isfinite(answers).all()
    assert (sent := len(mock.requests)) > 4
    mock.service.faults = Faults(reject={"gene": 0, "between": [9, 10]})
    for _ in range(2):
        with pytest.raises(Rejected):
            client.get_errors(KEY, [9, *ZEROS[1:]])
    assert len(mock.requests) == sent + 1


def test_a_refusal_is_never_repeated(mock):
    for _ in range(2):
        with pytest.raises(Halt, match="key in GA_VECTOR_KEY is wrong"):
            client.get_errors("wrong", ZEROS)
    assert len(mock.requests) == 1


@pytest.mark.parametrize(
    ("vector", "message"),
    [([0] * 10, "has 10 genes"), ([11] * 11, "Gene 0 is 11"), ([np.nan] * 11, "Gene 0 is nan")],
)
def test_a_bad_vector_is_never_sent(mock, vector, message):
    for call in client.get_errors, client.submit:
        with pytest.raises(InputError, match=message):
            call(KEY, vector)
    assert not mock.requests


def test_the_mock_says_that_it_is_the_mock(mock, tmp_path, caplog):
    edit(tmp_path, mock.url, "mock")
    edit(tmp_path, "overfit.txt", "server")
    assert client.get_errors("any", client.get_overfit_vector("any"))[0] > 0
    assert "the mock's" in caplog.text
