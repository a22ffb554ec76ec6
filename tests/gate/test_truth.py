"""What a run reports, exports and submits has been borne out."""

import json

import pytest

from ga_vector import open_run, optimise
from ga_vector.core.stop import Stop
from tests.support.fitness import PYTHON
from tests.support.runs import Recorder, begin, checks, config_file, resume, scaled, truth

RECEIPT = "successfully submitted"


def is_true(scored, factor=1):
    return list(scored.errors.values()) == [factor * error for error in truth(scored.candidate)]


def glitch(position, factor=0):
    return lambda number, vector: scaled(factor)(number, vector) if number == position else None


@pytest.mark.parametrize("factor", [0, 0.5, 1000])
@pytest.mark.parametrize("position", [1, 2, 6, 10, 16, 17, 18, 19, 20])
def test_one_wrong_reply_is_never_reported_as_a_confirmed_best(tmp_path, server, position, factor):
    server.script = glitch(position, factor)
    outcome = begin(tmp_path / "a", server.url)

    assert len(server.vectors) == 20
    assert is_true(outcome.best) or (position == 20 and not outcome.confirmed)
    assert open_run(tmp_path / "a").best.errors == outcome.best.errors
    assert is_true(resume(tmp_path / "a", budget=26).best)


def test_a_wrong_answer_stays_on_record_and_no_later_run_inherits_it(tmp_path, server, cli):
    server.script, recorder = glitch(10), Recorder()
    begin(tmp_path / "a", server.url, recorder, budget=30)
    later = begin(tmp_path / "b", server.url, budget=2)
    cli(f"export {tmp_path / 'a'} --out {tmp_path}")

    assert recorder.notices == ["The answer to trial 9 (0, 0) did not hold. It is set aside."]
    assert ",wrong," in (tmp_path / "evaluations.csv").read_text().splitlines()[1 + 9]
    assert later.reused >= 10
    run = open_run(tmp_path / "b")
    assert run.errors.tolist() == list(map(truth, run.candidates))


def test_a_lead_that_could_not_be_checked_is_mentioned_and_not_reported(tmp_path, server, cli):
    server.script = glitch(10)
    config = config_file(tmp_path, server.url, evaluator__daily_quota=10)
    _, out, err = cli(f"--config {config} --runs {tmp_path} --name a --json")
    cli(f"export {tmp_path / 'a'} --out {tmp_path}")

    best = json.loads(out)["best"]
    assert best["fitness"] == sum(truth(best["candidate"]))
    assert "One answer looks far better still (fitness 0)" in err
    assert list(server.vectors[9]) not in json.loads((tmp_path / "output.txt").read_text())


def test_honest_replies_cost_one_check(tmp_path, server):
    assert begin(tmp_path / "a", server.url, budget=100).confirmed
    assert checks(tmp_path / "a") == 1


@pytest.mark.parametrize("key", [None, "another key"])
def test_a_resume_after_a_change_says_so_and_mixes_nothing(tmp_path, server, monkeypatch, key):
    begin(tmp_path / "a", server.url)
    server.script, recorder = scaled(1000), Recorder()
    if key:
        monkeypatch.setenv("GA_VECTOR_KEY", key)
    outcome = resume(tmp_path / "a", recorder, budget=40)
    later = begin(tmp_path / "b", server.url, budget=5)

    assert "The evaluator has changed" in recorder.notices[-1]
    assert is_true(outcome.best, 1000)
    assert is_true(later.best, 1000)
    states = open_run(tmp_path / "a").states
    assert (set(states[:20]), set(states[20:])) == ({"stale", "wrong"}, {"answered"})


def test_answers_that_a_run_reused_are_not_reused_again_after_a_change(tmp_path, server):
    begin(tmp_path / "a", server.url, budget=40)
    begin(tmp_path / "b", server.url, budget=1)
    server.script = scaled(2)
    resume(tmp_path / "b", budget=30)

    run = open_run(tmp_path / "b")
    kept = [row for row, state in enumerate(run.states) if state not in ("stale", "wrong")]
    assert run.errors[kept].tolist() == [[2 * e for e in truth(x)] for x in run.candidates[kept]]


def test_a_server_that_rejects_everything_for_a_while_costs_no_old_answer(tmp_path, server):
    first = begin(tmp_path / "a", server.url)
    server.script = lambda number, vector: (400, "bad gateway")
    assert not resume(tmp_path / "a", budget=26).confirmed
    server.script = None
    outcome = resume(tmp_path / "a", budget=27)

    assert (outcome.confirmed, outcome.best.fitness) == (True, first.best.fitness)
    assert not {"stale", "wrong"} & set(open_run(tmp_path / "a").states)


@pytest.mark.parametrize("budget", [30, 200])
def test_an_edited_function_is_noticed_even_with_no_budget_left(tmp_path, caplog, budget):
    def go(centre, budget):
        options = {"runs": tmp_path, "name": "a", "resume": True, "budget": budget}
        plain = {"search.guide": "none"}
        return optimise(lambda x: 1 + (x[0] - centre) ** 2, (-5, 5), [1], settings=plain, **options)

    assert go(2, 30).best.fitness == go(2, 30).best.fitness
    assert "has changed" not in caplog.text
    run = go(-2, budget)

    assert "has changed" in caplog.text
    assert (run.queries, run.best.fitness) == (budget, 1 + (run.best.candidate[0] + 2) ** 2)


def test_an_edited_command_is_noticed(tmp_path, server):
    script = tmp_path / "model.py"
    section = {"kind": "command", "command": [*PYTHON, str(script)]}
    script.write_text("import sys; print(float(sys.argv[1]))")
    begin(tmp_path / "a", server.url, budget=5, evaluator=section)
    script.write_text("import sys; print(float(sys.argv[1]) + 100)")
    best = resume(tmp_path / "a").best
    assert best.fitness == best.candidate[0] + 100


@pytest.mark.parametrize("goal", ["maximise", "maximize"])
def test_a_maximised_fitness_has_its_sign_everywhere(tmp_path, server, cli, goal):
    server.script = lambda number, vector: "[0.5, 0.25]"
    config = config_file(tmp_path, server.url, budget=3)
    line = f"--config {config} --runs {tmp_path} --name a --json --set objective.goal={goal}"
    _, out, err = cli(line)

    assert json.loads(out)["best"]["fitness"] == open_run(tmp_path / "a").best.fitness == 0.75
    assert "The aim: maximise train + validation." in err
    for text in err, cli(f"status {tmp_path}")[1], cli(f"status {tmp_path / 'a'}")[1]:
        assert " 0.75" in text
        assert "-0.75" not in text


@pytest.fixture
def submit(tmp_path, server, cli):
    def submit(reply):
        server.script = lambda number, vector: reply if server.paths[-1] == "/submit" else None
        del server.paths[:], server.vectors[:]
        return cli(f"submit {tmp_path / 'a'}")

    return submit


@pytest.mark.parametrize(
    ("reply", "status"),
    [(RECEIPT, 0), ("Thanks!", 0), ((500, "Thanks!"), 3), ((404, "Thanks!"), 3)],
)
def test_a_submission_is_sent_once_and_its_reply_shown(tmp_path, server, submit, reply, status):
    begin(tmp_path / "a", server.url)
    ending, out, err = submit(reply)

    assert (ending, server.paths) == (status, ["/submit"])
    assert (reply if status == 0 else reply[1]) in out + err


def test_submit_confirms_a_best_that_a_cut_off_run_could_not(tmp_path, server, submit):
    assert not begin(tmp_path / "a", server.url, seconds=60, evaluator__daily_quota=9).confirmed
    resume(tmp_path / "a", budget=9, evaluator__daily_quota=99)
    assert submit(RECEIPT)[0] == 0
    assert (server.paths, len(set(server.vectors))) == (["/geterrors", "/submit"], 1)
    assert (submit(RECEIPT)[0], server.paths) == (0, ["/submit"])


def test_submit_finds_a_glitch_and_sends_the_true_best(tmp_path, server, submit):
    server.script = glitch(10)
    assert begin(tmp_path / "a", server.url, evaluator__daily_quota=10).stop is Stop.QUOTA
    true_best = min(server.vectors, key=lambda vector: sum(truth(vector)))
    resume(tmp_path / "a", budget=10, evaluator__daily_quota=99)

    assert submit(RECEIPT)[0] == 0
    assert (server.paths.count("/submit"), server.vectors[-1]) == (1, true_best)
    assert open_run(tmp_path / "a").queries == 10
