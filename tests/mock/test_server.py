import json
from http.client import HTTPConnection, IncompleteRead, RemoteDisconnected

import pytest
from pydantic import ValidationError

from ga_vector.core.errors import InputError
from ga_vector.mock import service
from ga_vector.mock.faults import JUNK, REFUSAL
from ga_vector.mock.server import MockServer
from ga_vector.mock.settings import MockSettings
from tests.support.mock_client import ZEROS, post, send


def faulty(**faults):
    return MockServer(MockSettings(faults=faults))


def test_it_reproduces_the_real_servers_replies():
    unfitted = [
        *(7.003299481921903e-10, -1.2866810779862577e-12, -2.1287433419254792e-13),
        *(4.197014580025532e-11, -1.3887325310573055e-10, -3.95380697461577e-16),
        *(5.693708194078502e-16, 1.6664030711626816e-05, -1.3900293265218616e-06),
        *(-8.948997464754996e-09, 5.867012483104818e-10),
    ]
    with MockServer() as mock:
        start = json.loads(post(mock.url, [0], "/getoverfit")[1])
        first, second = (json.loads(post(mock.url, vector)[1]) for vector in (start, unfitted))
        assert post(mock.url, start, "/submit") == (200, "successfully submitted")
    assert first == pytest.approx([13510723304.19212, 368296592820.6967], rel=1e-9)
    assert second == pytest.approx([47681643278.42501, 28439937487.903503], rel=1e-9)
    assert [request.vector for request in mock.requests] == [[0], start, unfitted, start]


def test_each_key_has_a_quota_that_frees_after_a_day(monkeypatch):
    with MockServer(MockSettings(quota=2), keys=["hush", "other"]) as mock:
        keys = ["wrong", "hush", "hush", "hush", "other"]
        refused = [post(mock.url, key=key) == (200, REFUSAL) for key in keys]
        assert refused == [True, False, False, True, False]
        monkeypatch.setattr(service, "DAY", 0)
        assert post(mock.url, key="hush")[1] != REFUSAL
        assert post(mock.url, path="/geterrors?id=hush")[0] == 404
    assert "hush" not in repr(mock.requests)


@pytest.mark.parametrize("vector", [[0], [True] * 11, ["1"] * 11, [float("nan")] * 11, {}])
def test_a_malformed_vector_gets_400(vector):
    with MockServer() as mock:
        assert post(mock.url, vector) == (400, "vector should be a JSON list of 11 numbers")


def test_faults_in_the_reply():
    with faulty(throttle=1, retry_after=7) as mock, send(mock.url) as reply:
        assert (reply.status, reply.getheader("Retry-After")) == (429, "7")
    with faulty(error=1) as mock:
        assert post(mock.url)[0] in (500, 502, 503, 504)
    with faulty(junk=1) as mock:
        assert post(mock.url)[1] in JUNK
    with faulty(refuse=1) as mock:
        assert post(mock.url)[1] == REFUSAL
    with faulty(digits=2) as mock:
        assert post(mock.url, mock.service.surface.start.tolist())[1] == json.dumps([14e9, 37e10])
    with faulty(reject={"gene": 1, "between": (0.5, 1)}) as mock:
        assert [post(mock.url, [gene] * 11)[0] for gene in (0, 1, 2)] == [200, 422, 200]


def test_faults_on_the_wire():
    with faulty(drop=1) as mock, pytest.raises(RemoteDisconnected):
        post(mock.url)
    with faulty(truncate=1) as mock, pytest.raises(IncompleteRead):
        post(mock.url)
    with faulty(stall=1) as mock, send(mock.url) as reply:
        assert reply.read(2) == b"  "
    with faulty(latency=600) as mock, pytest.raises(TimeoutError), send(mock.url, timeout=0.1):
        pass


def test_the_seed_fixes_which_requests_fail():
    def outcomes(seed):
        with faulty(seed=seed, error=0.25, junk=0.25) as mock:
            return [post(mock.url) for _ in range(30)]

    first = outcomes(1)
    assert first == outcomes(1) != outcomes(2)
    assert 2 <= sum(status >= 500 for status, _ in first) <= 15


def test_noise_depends_on_the_seed_and_the_vector_alone():
    def errors(seed, earlier=0):
        with faulty(seed=seed, noise=0.01) as mock:
            for gene in range(earlier):
                post(mock.url, [gene] * 11)
            noisy = json.loads(post(mock.url)[1])
            assert noisy == pytest.approx(mock.service.surface(ZEROS), rel=0.05)
            return noisy

    assert errors(1) == errors(1, earlier=3) != errors(2)


def test_a_stopped_mock_answers_no_kept_connection_and_frees_its_port():
    with MockServer() as mock:
        connection = HTTPConnection("127.0.0.1", mock.port)
        connection.request("POST", "/geterrors")
        connection.getresponse().read()
        with pytest.raises(InputError, match="Choose another port"):
            MockServer(port=mock.port)
    connection.request("POST", "/geterrors")
    with pytest.raises(ConnectionError):
        connection.getresponse()
    with MockServer(port=mock.port) as again:
        assert post(again.url)[0] == 200


def test_impossible_faults_are_refused():
    with pytest.raises(ValidationError, match=r"add up to 1\.2"):
        faulty(drop=0.6, junk=0.6)
    with pytest.raises(InputError, match="from 0 to 10"):
        faulty(reject={"gene": 11, "between": (0, 1)})


def test_a_share_of_answers_is_wrong_by_a_factor():
    with faulty(wrong=0.5) as mock:
        truth = mock.service.surface(ZEROS)
        replies = [json.loads(post(mock.url)[1]) for _ in range(30)]
        others = {post(mock.url, path="/submit")[1] for _ in range(10)}
    factors = {"answer": set(), "wrong": set()}
    for errors, request in zip(replies, mock.requests, strict=False):
        factors[request.outcome] |= {round(errors[each] / truth[each], 6) for each in (0, 1)}
    assert factors == {"answer": {1}, "wrong": {0.001, 1000}}
    assert others == {"successfully submitted"}
    with faulty(wrong=1, wrong_factors=[0]) as mock:
        assert post(mock.url)[1] == "[0.0, 0.0]"
