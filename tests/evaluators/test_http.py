import numpy as np
import pytest

from ga_vector import InputError, Stop, optimise
from ga_vector.evaluators.base import Refused, Unusable
from ga_vector.evaluators.http import HttpSettings
from tests.support.service import service

LABELS = np.array([0, 1, 2], np.uint8)


def exchange(reply, query="", **settings):
    with service(lambda request: reply) as server:
        with HttpSettings(url=server.url + query, **settings).open(None) as evaluator:
            errors = evaluator.evaluate(LABELS)
        [request] = server.requests
    return errors, request


def test_an_existing_partition_service_gets_the_request_that_it_knows():
    errors, request = exchange("-1.1080556E1\n", parameter="partition")
    assert (request.method, request.path) == ("GET", "/fitness?partition=%5B0%2C+1%2C+2%5D")
    assert errors == [-11.080556]


def test_the_address_keeps_its_own_query():
    assert exchange("1", "?fold=2")[1].path.startswith("/fitness?fold=2&candidate=")


@pytest.mark.parametrize(("parameter", "body"), [("w", '{"w": [0, 1, 2]}'), (None, "[0, 1, 2]")])
def test_post_sends_json(parameter, body):
    reply = '{"b": 2, "a": 1, "id": "x"}'
    errors, request = exchange(reply, method="post", parameter=parameter, errors="a, b")
    assert (request.body, request.headers["Content-Type"]) == (body, "application/json")
    assert errors == [1, 2]


@pytest.mark.parametrize("reply", ["", "NaN", "null", "true", '"1"', "1e999", "1,5", "<html>"])
def test_junk_is_unusable(reply):
    with pytest.raises(Unusable, match="expected one number"):
        exchange(reply)


def test_the_secret_goes_in_its_header_and_into_no_message(monkeypatch):
    monkeypatch.setenv("TOKEN", "Bearer hush-hush")
    secret = {"secret_header": "Authorization", "secret_variable": "TOKEN"}
    assert exchange("1", **secret)[1].headers["Authorization"] == "Bearer hush-hush"
    with pytest.raises(Refused) as refusal:
        exchange((401, "hush-hush has expired"), **secret)
    assert "*** has expired" in str(refusal.value)


def test_no_secret_is_sent_unasked(monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", "hush-hush")
    assert "hush" not in str(exchange("1")[1].headers)


@pytest.mark.parametrize("value", ["", "hush\nhush"])
def test_a_missing_or_broken_secret_is_named_and_not_shown(monkeypatch, value):
    monkeypatch.setenv("GA_VECTOR_KEY", value)
    with pytest.raises(InputError, match="export GA_VECTOR_KEY") as mistake:
        exchange("1", secret_header="X-Key")
    assert "hush" not in str(mistake.value)


def test_another_question_shares_the_quota_and_not_the_answers(tmp_path):
    with service(lambda request: '{"a": 1, "b": 2}') as server:

        def ask(name, budget):
            evaluator = {"kind": "http", "url": server.url, "errors": [name], "daily_quota": 5}
            settings = {"evaluator": evaluator, "search.guide": "none"}
            return optimise(None, (0, 9), [1, 2], budget=budget, runs=tmp_path, settings=settings)

        ask("a", 3)
        second = ask("b", 9)
    assert (second.fitness.tolist(), second.stop, len(server.requests)) == ([2, 2], Stop.QUOTA, 5)
