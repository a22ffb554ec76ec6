"""Named parameters and users' files on the command line, with and without --dry-run."""

import csv
import json
import sys
from pathlib import Path

import pytest

from tests.support.runs import KEY, config_file, error_server

SETTINGS = """
space:
  parameters:
    rate: {low: 1e-5, high: 1, log: true}
    depth: {low: 1, high: 8, integer: true}
    kernel: {choices: [rbf, poly]}
  constraints: ["depth + 4 * rate <= 8"]
evaluator: {kind: function, function: "model:loss", errors: [loss]}
budget: 12
"""
MODEL = "def loss(p): return 9 + p['rate'] - p['depth'] + (p['kernel'] == 'rbf')"
TRIALS = """number,value,params_depth,params_kernel,params_rate,state
0,7.1,2,poly,0.1,COMPLETE
1,8.5,2,rbf,0.5,PRUNED
2,1.01,9,rbf,0.01,COMPLETE
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"tune.yaml": SETTINGS, "model.py": MODEL, "trials.csv": TRIALS}.items():
        Path(name).write_text(text)
    yield
    sys.modules.pop("model", None)


def test_names_reach_the_results_and_lead_back(cli):
    status, out, err = cli("--config tune.yaml --name a --json")
    best = json.loads(out)["best"]
    assert (status, best["parameters"]["kernel"]) == (0, "poly")
    assert all(name in err for name in ("rate", "depth", "poly"))

    assert cli("export runs/a --out out")[0] == 0
    table = Path("out/evaluations.csv")
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    assert {row["kernel"] for row in rows} == {"rbf", "poly"}
    assert all(int(row["depth"]) + 4 * float(row["rate"]) <= 8 for row in rows)

    Path("best.json").write_text(out)
    read = json.loads(
        cli(f"--config tune.yaml --start best.json --history {table} --dry-run --json")[1]
    )
    assert read["starts"] == [best["candidate"]]
    assert best["candidate"] in read["history"]["candidates"]


@pytest.mark.parametrize("flag", ["", "--dry-run"])
def test_a_run_says_what_it_read_and_left_out(cli, flag):
    Path("start.json").write_text('{"kernel": "poly", "rate": 0.5, "depth": 2, "epochs": 30}')
    status, out, err = cli(f"--config tune.yaml --start start.json --history trials.csv {flag}")

    said = " ".join((out + err).split())
    assert status == 0
    for fact in "1 vector of 3 genes", "epochs", "3 rows of 3", "Left out 1 row", "1 outside the":
        assert fact in said


def test_a_dry_run_sends_and_stores_nothing(cli, tmp_path, home, monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    Path("start.txt").write_text("[0.5, 1, 0]\n[2, 3, 0]")
    Path("log.txt").write_text("[0.5, 99, 0] : [1, 2]")
    with error_server() as server:
        config_file(tmp_path, server.url, space={"bounds": [-10, 10], "start": "start.txt"})
        before = sorted(tmp_path.rglob("*"))
        status, out, _ = cli("--config settings.yaml --history log.txt --dry-run --json")
        fetched = cli("--config settings.yaml --start server --dry-run")[1]

    history = {"candidates": [[0.5, 99, 0]], "errors": [[1, 2]]}
    assert status == 0
    assert json.loads(out) == {"starts": [[0.5, 1, 0], [2, 3, 0]], "history": history}
    assert "was not fetched" in fetched
    assert (server.vectors, sorted(tmp_path.rglob("*")), list(home.iterdir())) == ([], before, [])


@pytest.mark.parametrize(
    "evaluator",
    ['kind: command, command: "fit {rat}"', 'kind: http, url: "http://localhost", body: ["{rat}"]'],
)
def test_a_dry_run_finds_a_misspelt_placeholder(cli, evaluator):
    status, _, err = cli(f"--config tune.yaml --set 'evaluator={{{evaluator}}}' --dry-run")
    assert status == 2
    assert "'{rat}' is not one of" in err


def test_the_user_can_name_the_columns(cli):
    Path("log.csv").write_text("lr,d,k,early,late\n0.1,2,poly,8,7.1\n")
    line = "--config tune.yaml --history log.csv --dry-run --json"
    status, _, err = cli(line)
    assert status == 2
    assert "space.history_columns" in err

    out = cli(f"{line} --set 'space.history_columns={{genes: [lr, d, k], errors: [late]}}'")[1]
    assert json.loads(out)["history"] == {"candidates": [[0.1, 2, 1]], "errors": [[7.1]]}


def test_a_resume_takes_wider_bounds_and_the_same_constraints(cli):
    assert cli("--config tune.yaml --name a")[0] == 0
    for change in "[]'", "[depth <= 1]'", "[]' --dry-run":
        assert "cannot change" in cli(f"--resume runs/a --set 'space.constraints={change}")[2]
    status, out, _ = cli("--resume runs/a --set space.parameters.rate.low=1e-9 --budget 40 --json")
    assert status == 0
    assert json.loads(out)["best"]["parameters"]["rate"] < 1e-5


def test_a_header_may_be_in_capitals(cli):
    line = "--config tune.yaml --history trials.csv --dry-run --json"
    plain = cli(line)[1]
    Path("trials.csv").write_text(TRIALS.upper())
    assert json.loads(cli(line)[1]) == json.loads(plain)


def test_a_list_that_is_used_in_part_is_said_to_be(cli):
    rows = [{"population": [0.5, 0.25, 0.75, loss, 2 * loss]} for loss in (30, 20, 25)]
    Path("log.json").write_text(json.dumps(rows))
    Path("plain.yaml").write_text("{space: {bounds: [0, 1], genes: 3}, evaluator: {kind: manual}}")
    assert "the rest of 'population'" in cli("--config plain.yaml --history log.json --dry-run")[1]
