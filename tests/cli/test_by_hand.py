"""A run whose scores a person fetches."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from ga_vector import Stop, open_run
from ga_vector.loop.by_hand import ManualRun
from tests.support.runs import ROOT, finish, spawn

SETTINGS = {
    "budget": 30,
    "space": {"start": [3, -4], "bounds": [-5, 5]},
    "evaluator": {"kind": "manual"},
}
# The command line, killed just before or after it commits.
DOOMED = """
import os, signal, sys
from ga_vector.cli import main
from ga_vector.store.journal import Journal
commit, is_late = Journal.commit, sys.argv.pop(1) == "after"
Journal.commit = lambda self: (is_late and commit(self), os.kill(os.getpid(), signal.SIGKILL))
main()
"""


def score(genes):
    return (genes[0] - 1) ** 2 + 10 * (genes[1] + 2) ** 2 - 7


@pytest.fixture
def begin(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)

    def begin(options="", **changes):
        (tmp_path / "hand.yaml").write_text(json.dumps(SETTINGS | changes))
        status, out, err = cli(f"--config hand.yaml --name hand {options}")
        assert status == 0, err
        return out

    return begin


@pytest.fixture
def ask(cli):
    def ask(count):
        status, out, err = cli(f"ask hand -n {count} --json")
        assert status == 0, err
        return json.loads(out)

    return ask


def ids(trials):
    return [trial["id"] for trial in trials]


def test_a_new_run_says_how_to_go_on(begin, cli):
    out = begin()
    assert "ask runs/hand" in out
    assert "tell runs/hand ID VALUE" in out
    assert "ask runs/hand" in cli("status hand")[1]
    assert "New:\n  trial 0: [3.0, -4.0]\n" in cli("ask hand")[1]
    assert "Still pending:\n  trial 0: [3.0, -4.0]\nNew:\n  trial 1" in cli("ask hand")[1]


@pytest.mark.parametrize("guide", ["auto", "none"])
def test_five_scores_a_day_out_of_order_lose_and_repeat_nothing(begin, ask, cli, guide):
    begin(search={"guide": guide}, budget=23)
    rng, asked, late = np.random.default_rng(1), [], []
    while (day := ask(5))["trials"] or late:
        assert day["pending"] == late
        asked += day["trials"]
        due = rng.permutation(late + day["trials"]).tolist()
        late = due[:1] * bool(day["trials"])
        for trial in due[len(late) :]:
            assert cli(f"tell hand {trial['id']} {score(trial['candidate'])}")[0] == 0
    run = open_run("runs/hand")
    assert run.candidates.tolist() == [trial["candidate"] for trial in asked]
    assert run.fitness.tolist() == [score(trial["candidate"]) for trial in asked]
    assert len(np.unique(run.candidates, axis=0)) == run.queries == 23
    assert (day["stop"], run.stop) == ("budget", Stop.BUDGET)
    assert guide == "none" or run.best.fitness < -6.99
    assert "23 of 23" in cli("status hand")[1]
    assert cli("report hand")[0] == cli("export hand --out out")[0] == 0


def test_processes_at_the_same_moment_take_turns(begin, ask):
    begin()
    first = ask(3)["trials"]
    with ManualRun.open(open_run("runs/hand").folder):
        tells = [spawn("tell", "hand", each["id"], score(each["candidate"])) for each in first]
        asks = [spawn("ask", "hand", "-n", 2, "--json") for _ in range(2)]
        with pytest.raises(subprocess.TimeoutExpired):
            tells[0].wait(2)
    assert [finish(each)[0] for each in tells] == [0] * 3
    new = [trial for each in asks for trial in json.loads(finish(each)[1])["trials"]]
    assert sorted(ids(new)) == ids(ask(0)["pending"]) == [3, 4, 5, 6]
    assert open_run("runs/hand").fitness.tolist() == [score(each["candidate"]) for each in first]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_killed_command_has_happened_wholly_or_not_at_all(begin, ask, cli, monkeypatch, moment):
    def killed(*arguments):
        command = [sys.executable, "-c", DOOMED, moment, *arguments]
        assert subprocess.run(command, check=False).returncode == -signal.SIGKILL

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    begin()
    killed("ask", "hand", "-n", "2")
    day = ask(2)
    assert ids(day["pending"] + day["trials"]) == list(range(4 if moment == "after" else 2))
    killed("tell", "hand", "1", "-5")
    assert ("already" in cli("tell hand 1 -5")[1]) == (moment == "after")
    run = open_run("runs/hand")
    assert (run.fitness.tolist(), run.queries) == ([-5], 1)


def test_scores_may_be_several_negative_or_missing(begin, ask, cli):
    begin(evaluator={"kind": "manual", "errors": ["public", "local"]})
    assert "ID PUBLIC LOCAL" in cli("ask hand -n 3")[1]
    assert "Still pending: 0, 1." in cli("tell hand 2 -1e-3 −.5")[1]
    assert "recorded as failed" in cli("tell hand 0 --failed")[1]
    np.testing.assert_equal(open_run("runs/hand").errors, [[np.nan] * 2, [-1e-3, -0.5]])
    assert "2 of 30; 1 failed" in cli("status hand")[1]
    assert cli("report hand")[0] == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tell hand 1", "needs 1 number"),
        ("tell hand 1 2 3", "needs 1 number"),
        ("tell hand 1 0,5", "not a number"),
        ("tell hand 1 nan", "give --failed"),
        ("tell hand 1 -inf", "give --failed"),
        ("tell hand 1 2 --failed", "either"),
        ("tell hand 1 2 --force", "no option '--force'"),
        ("tell hand 2 1", "no trial 2. Those that are pending: 1."),
        ("tell hand -1 1", "no trial -1"),
        ("tell hand 0 4", "already told: 3.0"),
        ("tell hand 0 --failed", "--correct"),
        ("tell other 0 1", "not a run"),
        ("ask hand -n -1", "Ask for 0 to"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(begin, ask, cli, line, message):
    begin(search={"guide": "none"})
    ask(2)
    cli("tell hand 0 3")
    status, _, err = cli(line)
    assert (status, message in err) == (2, True), err
    assert (ids(ask(0)["pending"]), open_run("runs/hand").fitness.tolist()) == ([1], [3])


def test_only_a_manual_run_is_asked_and_told(begin, cli):
    begin(evaluator={"kind": "function", "function": "builtins:sum"}, budget=2)
    for line in "ask hand", "tell hand 0 1":
        assert "kind: manual" in cli(line)[2]


@pytest.mark.parametrize("mistake", ["-1e9", "1e9", "--failed"])
def test_a_corrected_score_does_not_mislead_the_search(begin, ask, cli, mistake):
    begin(budget=40)
    for day in range(8):
        for trial in ask(5)["trials"]:
            right = f"tell hand {trial['id']} {score(trial['candidate'])}"
            if trial["id"] == 2:
                correction = f"{right} --correct"
            assert cli(f"tell hand 2 {mistake}" if trial["id"] == 2 else right)[0] == 0
        if day == 2:
            assert cli(correction)[0] == 0
    run = open_run("runs/hand")
    assert run.fitness.tolist() == list(map(score, run.candidates))
    assert len(np.unique(run.candidates, axis=0)) == run.queries
    assert run.best.fitness < -6.9
    assert "; 0 failed" in cli("status hand")[1]


def test_a_change_of_settings_keeps_what_was_handed_out(begin, ask, cli):
    begin(search={"guide": "none"}, budget=4)
    day = ask(9)
    assert (ids(day["trials"]), day["stop"]) == ([0, 1, 2, 3], "budget")
    assert cli("--resume hand --budget 6 --seed 2")[0] == 0
    later = ask(9)
    assert (later["pending"], len(later["trials"])) == (day["trials"], 2)
    assert cli("tell hand 3 1")[0] == 0


def test_a_target_ends_the_asking(begin, ask, cli):
    begin("--set target=0.9 --set objective.goal=maximise")
    ask(2)
    assert "Target" not in cli("tell hand 0 0.89")[1]
    assert "The best is trial 1, with 0.9. Target reached." in cli("tell hand 1 0.9")[1]
    assert ask(1) == {"trials": [], "pending": [], "stop": "target"}


def test_a_history_is_learned_from(begin, ask):
    rows = np.random.default_rng(1).uniform(-5, 5, (20, 2))
    np.savetxt("log.csv", [[*row, score(row)] for row in rows], delimiter=",")
    begin("--history log.csv")
    assert min(rows.tolist(), key=score) in [trial["candidate"] for trial in ask(5)["trials"]]


def test_named_weights_that_sum_to_one_are_asked_and_told(begin, ask, cli):
    weights = {name: {"low": 0, "high": 1} for name in ("forest", "boost", "net")}
    begin(space={"parameters": weights, "constraints": ["sum == 1"]})
    asked = []
    for _ in range(4):
        asked += (today := ask(5)["trials"])
        for trial in reversed(today):
            blend = trial["parameters"]
            score = (blend["forest"] - 0.6) ** 2 + (blend["net"] - 0.1) ** 2 - 1
            assert cli(f"tell hand {trial['id']} {score}")[0] == 0
    blends = np.array([list(trial["parameters"].values()) for trial in asked])
    assert blends.sum(axis=1) == pytest.approx(1)
    assert len(np.unique(blends[:10].round(6), axis=0)) == 10
    best = open_run("runs/hand").best.parameters
    assert best == pytest.approx({"forest": 0.6, "boost": 0.3, "net": 0.1}, abs=0.05)
