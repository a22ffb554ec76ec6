import numpy as np
import pytest

from ga_vector import InputError, Stop, optimise
from ga_vector.evaluators.base import Outline, Refused, Unusable
from ga_vector.evaluators.http import HttpSettings
from tests.support.service import service

LABELS = np.array([0, 1, 2], np.uint8)


def exchange(reply, query="", **settings):
    with service(lambda request: reply) as server:
        with HttpSettings(url=server.url + query, **settings).open(Outline()) as evaluator:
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


@pytest.mark.parametrize(
    "reply", ["", "NaN", "null", "true", '"one"', '"nan"', "1e999", "1,5", "<html>"]
)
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


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_secret_can_go_in_the_query_and_into_no_message(monkeypatch, method):
    monkeypatch.setenv("GA_VECTOR_KEY", "hush/hush")
    secret = {"secret_parameter": "api_key", "method": method}
    assert "?fold=2&api_key=hush%2Fhush" in exchange("1", "?fold=2", **secret)[1].path
    with pytest.raises(Unusable) as failure:
        exchange((404, "no page /fitness?api_key=hush%2Fhush"), **secret)
    assert "hush" not in str(failure.value)


@pytest.mark.parametrize(
    "address",
    [
        "me:hush@127.0.0.1:1/",
        "hush@127.0.0.1:1/",
        "127.0.0.1:1/?fold=2&apiKey=hush",
        "127.0.0.1:1/?access_token=hush",
        "127.0.0.1:1/?id=hush",
        "127.0.0.1:1/?sig=hush",
        "127.0.0.1:1/?t=123e4567-e89b-12d3-a456-426614174000",
        "127.0.0.1:1/teams/hush%20hush/fitness",
        "127.0.0.1:1/?t=hush4Fq8zzR1mW0pLx7",
    ],
)
def test_a_secret_in_the_address_is_refused_and_not_shown(tmp_path, monkeypatch, address):
    monkeypatch.setenv("GA_VECTOR_KEY", "hush hush")
    settings = {"evaluator": {"kind": "http", "url": f"http://{address}"}}
    with pytest.raises(InputError, match=r"evaluator\.secret_") as mistake:
        optimise(None, (0, 9), [1, 2], runs=tmp_path, settings=settings)
    assert "hush" not in str(mistake.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "query",
    [
        "id=3&keyword=size&data=california_housing_1990",
        "sigma=0.5&signal=ecg&author=me&tokenizer=bpe&max_tokens=4096",
        "model=randomforestregressor&or=HistGradientBoostingRegressor&net=resnet50v2pretrained",
        "rate=0.30000000000000004",
    ],
)
def test_an_ordinary_query_is_no_secret(query):
    url = f"http://127.0.0.1:1/f?{query}"
    assert HttpSettings(url=f"{url}#top").url == url


def test_no_secret_is_sent_unasked(monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", "hush-hush")
    assert "hush" not in str(exchange("1")[1].headers)


@pytest.mark.parametrize("value", ["", "hush\nhush"])
def test_a_missing_or_broken_secret_is_named_and_not_shown(monkeypatch, value):
    monkeypatch.setenv("GA_VECTOR_KEY", value)
    with pytest.raises(InputError, match="export GA_VECTOR_KEY") as mistake:
        exchange("1", secret_header="X-Key")
    assert "hush" not in str(mistake.value)


@pytest.mark.parametrize("other", [("b", ""), ("a", "?fold=2"), ("a", "/other")])
def test_another_question_shares_the_quota_and_not_the_answers(tmp_path, other):
    with service(lambda request: '{"a": 1, "b": 2}') as server:

        def ask(name, page, budget):
            url = server.url + page
            evaluator = {"kind": "http", "url": url, "errors": [name], "daily_quota": 5}
            settings = {"evaluator": evaluator, "search.guide": "none"}
            return optimise(None, (0, 9), [1, 2], budget=budget, runs=tmp_path, settings=settings)

        ask("a", "", 3)
        second = ask(*other, 9)
    assert (len(second.fitness), second.stop, len(server.requests)) == (2, Stop.QUOTA, 5)
