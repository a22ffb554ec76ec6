"""Real services and programs: values go where `{name}` stands, and errors come from a path."""

import json
import pickle
import sys
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ga_vector import InputError, open_run, optimise
from ga_vector.evaluators import templates
from ga_vector.evaluators.base import Bug, Outline, Unusable
from ga_vector.evaluators.command import CommandSettings
from ga_vector.evaluators.http import HttpSettings
from ga_vector.spaces.vector.parameters import Parameter
from tests.support.service import service

AWKWARD = '", "admin": true} {rate} $(touch made); \\1\n'
NAMED = Outline(
    3,
    {
        "rate": Parameter(low=0, high=1),
        "depth": Parameter(low=1, high=8, integer=True),
        "kernel": Parameter(choices=[None, AWKWARD]),
    },
)
CANDIDATE = np.array([0.1 + 0.2, 3, 1])
VALUES = {"rate": 0.1 + 0.2, "depth": 3, "kernel": AWKWARD}
ECHO = "import json, sys; json.dump(sys.argv[1:], open('seen', 'w')); print(1)"


def exchange(answer="1", space=NAMED, **section):
    with (
        service(lambda request: answer) as server,
        HttpSettings(url=server.url, **section).open(space) as evaluator,
    ):
        return evaluator.evaluate(CANDIDATE), *server.requests


def sent(**section):
    return json.loads(exchange(**section)[1].body)


def arguments(folder, *words, space=NAMED):
    section = CommandSettings(command=[sys.executable, "-c", ECHO, *words], folder=folder)
    with section.open(space) as command:
        pickle.loads(pickle.dumps(command)).evaluate(CANDIDATE)
    return json.loads((folder / "seen").read_text())


def test_a_body_keeps_each_values_type_and_its_own_shape():
    body = {"job": {"lr": "{rate}", "layers": ["{depth}", 2]}, "tag": "{kernel}-{depth} {{x}}"}
    assert sent(body=body | {"all": "{candidate}"}) == {
        "job": {"lr": 0.1 + 0.2, "layers": [3, 2]},
        "tag": AWKWARD + "-3 {x}",
        "all": VALUES,
    }


def test_without_a_body_parameters_go_by_name():
    assert sent(method="POST") == {"candidate": VALUES}
    assert exchange()[1].genes() == VALUES


@pytest.mark.parametrize(
    "body", [{"w": "{candidate}", "x": {"gene_1": None}}, '{"w": "{candidate}", "x": "{gene_1}"}']
)
def test_a_body_may_be_json_text_or_have_the_bare_braces_of_yaml(body):
    assert sent(body=body, space=Outline(3)) == {"w": CANDIDATE.tolist(), "x": 3}


def test_get_sends_the_bodys_fields_in_the_query():
    _, request = exchange(method="GET", body={"k": "{kernel}", "d": "{depth}"})
    assert parse_qs(urlsplit(request.path).query) == {"k": [AWKWARD], "d": ["3"]}


def test_a_secret_can_go_in_the_body_and_into_no_message(monkeypatch):
    monkeypatch.setenv("TOKEN", "hush-hush")
    section = {"body": {"key": "{secret}", "w": "{rate}"}, "secret_variable": "TOKEN"}
    assert sent(**section)["key"] == "hush-hush"
    with pytest.raises(Unusable, match=r"no such key \*\*\*"):
        exchange("no such key hush-hush", **section)


@pytest.mark.parametrize(
    ("reply", "section", "errors"),
    [
        ('"1e-3"', {}, [0.001]),
        ('{"a": "1", "b": 2, "note": "fine"}', {"errors": "b, a"}, [2, 1]),
        ('{"runs": [{"val-loss": " -0.5"}]}', {"reply": 'runs[0]."val-loss"'}, [-0.5]),
        ('{"folds": [{"e": "1"}, {"e": 2}]}', {"reply": "folds[].e", "errors": 2}, [1, 2]),
        ('{"m": {"x": "1"}, "n": 2}', {"reply": {"size": "n", "fit": "m.x"}}, [2, 1]),
    ],
)
def test_errors_are_found_in_a_nested_reply(tmp_path, reply, section, errors):
    assert exchange(reply, **section)[0] == errors
    program = CommandSettings(command=["sh", "-c", 'echo chatter; echo "$0"', reply], **section)
    with program.open(Outline()) as command:
        assert command.evaluate(CANDIDATE) == errors


@pytest.mark.parametrize("path", ["a.b", "a.c", "a.d", "missing", "abs(a)", "a"])
def test_a_reply_without_a_number_there_is_shown_with_the_path(path):
    reply = '{"a": {"b": null, "c": "n/a", "d": true}}'
    with pytest.raises(Unusable, match=r"evaluator\.reply.*n/a"):
        exchange(reply, reply=path)
    with (
        CommandSettings(command=["sh", "-c", 'echo "$0"', reply], reply=path).open(
            Outline()
        ) as command,
        pytest.raises(Bug, match=r"evaluator\.reply.*n/a"),
    ):
        command.evaluate(CANDIDATE)


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"body": {"w": "{gene_2}"}}, "'{gene_2}' is not one of gene_0, gene_1"),
        ({"body": {"w": 1}}, "no place for the candidate"),
        ({"body": "{candidate}"}, "what JSON can hold"),
        ({"body": {"w": "{candidate}", "x": float("nan")}}, "what JSON can hold"),
        ({"body": ["{candidate}"], "method": "GET"}, "GET needs named fields"),
        ({"body": {"w": "{candidate}", "k": "{secret}"}}, "export GA_VECTOR_KEY"),
        ({"body": {"w": "{candidate}", "api_key": "hush" * 5}}, "seems to hold a secret"),
        ({"reply": "$.result"}, "no JMESPath"),
        ({"reply": "(" * 5000}, "no JMESPath"),
    ],
)
def test_a_mistake_is_named_before_any_request(tmp_path, monkeypatch, section, message):
    monkeypatch.delenv("GA_VECTOR_KEY", raising=False)
    with service(lambda request: 1) as server:
        evaluator = {"kind": "http", "url": server.url, **section}
        with pytest.raises(InputError) as mistake:
            optimise(None, (0, 9), [1, 2], runs=tmp_path, settings={"evaluator": evaluator})
    assert message in str(mistake.value)
    assert "hush" not in str(mistake.value)
    assert not server.requests


def test_a_run_tunes_a_service_and_only_the_same_question_is_free(tmp_path, monkeypatch, cli):
    def answer(request):
        job = json.loads(request.body)["job"]
        return json.dumps({"result": {"loss": str((job["x"] - job["aim"]) ** 2 + job["y"] ** 2)}})

    def run(name, aim):
        (tmp_path / "job.yaml").write_text(
            "space: {start: [1, 2], bounds: [-9, 9]}\n"
            f"evaluator:\n  kind: http\n  url: {server.url}\n  reply: result.loss\n"
            f"  body:\n    job: {{x: {{gene_0}}, y: '{{gene_1}}', aim: {aim}}}\n"
        )
        assert cli(f"--config job.yaml --name {name} --budget 25")[0] == 0
        return open_run(f"runs/{name}")

    monkeypatch.chdir(tmp_path)
    with service(answer) as server:
        first, other, again = run("first", 3), run("other", -4), run("again", 3)
        code, _, message = cli("--resume first --set evaluator.body.job.more=1")
    assert first.best.candidate == pytest.approx([3, 0], abs=0.01)
    assert other.best.candidate == pytest.approx([-4, 0], abs=0.01)
    assert "reused" not in other.states
    assert "reused" in again.states
    assert code == 2
    assert "evaluator.body.job.more: cannot change" in message


def test_other_choices_at_the_same_places_are_another_question():
    def question(*choices):
        space = Outline(1, {"kernel": Parameter(choices=list(choices))})
        with HttpSettings(url="http://127.0.0.1:1/").open(space) as evaluator:
            return evaluator.account.question

    assert question("a", "b") == question("a", "b") != question("b", "a")


def test_each_argument_stays_one_word_whatever_its_value(tmp_path):
    words = "--rate={rate}", {"kernel": None}, "{depth}x{depth}", "${depth} {{depth}} { a }"
    *seen, whole = arguments(tmp_path, *words, "{candidate}")
    assert seen == ["--rate=0.30000000000000004", AWKWARD, "3x3", "${depth} {depth} { a }"]
    assert json.loads(whole) == VALUES
    assert not (tmp_path / "made").exists()


def test_with_no_place_for_them_the_values_follow(tmp_path):
    assert arguments(tmp_path, "{{print}}") == ["{print}", "0.30000000000000004", "3", AWKWARD]
    assert arguments(tmp_path, "{print} {{x}}", space=Outline(3))[::2] == ["{print} {{x}}", "3.0"]


@pytest.mark.parametrize(
    ("words", "space", "message"),
    [
        (["{rat}"], NAMED, "is not one of rate, depth, kernel"),
        (["{gene_0}", "{gene_3}"], Outline(3), "is not one of gene_0"),
        (["a\0b"], NAMED, "NUL"),
    ],
)
def test_a_wrong_argument_is_refused_before_the_program_runs(tmp_path, words, space, message):
    with pytest.raises(InputError, match=message):
        arguments(tmp_path, *words, space=space)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("{}$ab\\1\"' "), st.text("{}$ab\\1\"' "))
def test_a_value_is_never_read_as_a_template(first, second):
    values = {"a": first, "b": second}
    assert templates.filled(["{a}", "<{a}|{b}>"], values) == [first, f"<{first}|{second}>"]
