import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ga_vector.cli import app
from ga_vector.core.errors import InputError
from ga_vector.mock.server import MockServer
from tests.support.finished import finished
from tests.support.mock_client import post
from tests.support.service import service

ROOT = Path(__file__).parents[2]
KEY = "a-secret-key"
LEAST = 1.3456087621e10


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def test_a_default_run_exports_ten_good_vectors_and_views_cost_no_request(tmp_path, monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    run, out = tmp_path / "run", tmp_path / "out"
    with MockServer(keys=[KEY, "check"]) as server:
        search = ["--config", ROOT / "configs/sbx.yaml", "--runs", tmp_path, "--name", "run"]
        command = [sys.executable, ROOT / "main.py", *search, "--url", server.url]
        subprocess.run(command, check=True, capture_output=True)
        requests = len(server.requests)
        stored = {path: path.read_bytes() for path in run.iterdir()}

        assert f"{run / 'report.html'}" in invoke("report", run)
        assert "the 10 best" in invoke("export", run, "--out", out)

        assert len(server.requests) == requests
        vectors = json.loads((out / "output.txt").read_text())
        sums = [sum(json.loads(post(server.url, each, key="check")[1])) for each in vectors]
    assert len(set(map(tuple, vectors))) == 10
    assert sums == sorted(sums)
    assert sums[-1] < 1.05 * LEAST
    assert stored == {path: path.read_bytes() for path in stored}
    for path in run / "report.html", *out.rglob("*.*"):
        assert KEY not in path.read_text("utf-8")


def test_several_runs_get_a_page_beside_them(tmp_path):
    for name in "ab":
        finished(tmp_path / name, budget=1)
    (tmp_path / "ledger.sqlite").touch()
    invoke("report", *tmp_path.glob("*"))
    assert "2 runs compared" in (tmp_path / "comparison.html").read_text("utf-8")


def test_a_token_in_an_address_is_in_no_view(tmp_path):
    with service(lambda request: sum(request.genes("candidate"))) as server:
        for name in "ab":
            evaluator = {"kind": "http", "url": f"{server.url}?t=hush-{name}"}
            finished(tmp_path / name, None, budget=1, evaluator=evaluator)
    invoke("report", tmp_path / "a", tmp_path / "b")
    page = (tmp_path / "comparison.html").read_text("utf-8")

    for text in page, invoke("status", tmp_path), invoke("status", tmp_path / "a"):
        assert server.url.removesuffix("/fitness") in text
        assert "hush" not in text
    assert "?t=…" in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("report run --out file", "ends in .html"),
        ("report run --out file/page.html", "Cannot write"),
        ("export run --out file", "Cannot write"),
        ("report absent", "absent"),
        ("export absent --out out", "absent"),
    ],
)
def test_mistakes_get_a_message_and_harm_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    finished(tmp_path / "run", budget=1)
    Path("file").write_text("mine")
    with pytest.raises(InputError, match=message):
        invoke(*arguments.split())
    assert Path("file").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "run"]
