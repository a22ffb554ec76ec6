import numpy as np
import pytest
from pydantic import ValidationError

from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Unusable
from ga_vector.evaluators.error_server import ErrorServerSettings
from tests.support.service import service


def test_a_request_is_the_protocols_form_with_exact_floats():
    with (
        service(lambda request: "[1, 2.5e10]\n") as server,
        ErrorServerSettings(url=server.url).open(key="a b\n") as client,
    ):
        assert client.evaluate(np.array([0, 0.1 + 0.2])) == [1, 2.5e10]
        with pytest.raises(Unusable, match="successfully submitted"):
            client.submit(np.array([1]))

    assert [(each.method, each.path, each.body) for each in server.requests] == [
        ("POST", "/fitness/geterrors", "id=a+b&vector=%5B0.0%2C+0.30000000000000004%5D"),
        ("POST", "/fitness/submit", "id=a+b&vector=%5B1.0%5D"),
    ]


def test_a_server_without_a_start_says_so():
    with (
        service(lambda request: (404, "")) as server,
        ErrorServerSettings(url=server.url).open(key="key") as client,
        pytest.raises(InputError, match="no /getoverfit"),
    ):
        client.start()


def test_one_server_has_one_spelling():
    spellings = ["http://Host", "HTTP://host:80/", "http://host/geterrors"]
    assert {ErrorServerSettings(url=url).url for url in spellings} == {"http://host"}


@pytest.mark.parametrize(
    "url", ["host:3000", "ftp://host", "http://me:key@host", "http://h?id=key"]
)
def test_a_bad_address_is_refused(url):
    with pytest.raises(ValidationError):
        ErrorServerSettings(url=url)


def test_a_real_server_needs_a_key(monkeypatch):
    monkeypatch.delenv("GA_VECTOR_KEY", raising=False)
    with (
        pytest.raises(InputError, match="GA_VECTOR_KEY"),
        ErrorServerSettings(url="http://h").open(),
    ):
        pass
