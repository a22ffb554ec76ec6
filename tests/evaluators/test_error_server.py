import numpy as np
import pytest
from pydantic import ValidationError

from ga_vector import optimise
from ga_vector.core.errors import InputError
from ga_vector.evaluators.base import Refused
from ga_vector.evaluators.error_server import ErrorServerSettings
from tests.support.service import service


def test_a_request_is_the_protocols_form_with_exact_floats():
    with (
        service(lambda request: "[1, 2.5e10]\n") as server,
        ErrorServerSettings(url=server.url).open(key="a b\n") as client,
    ):
        assert client.evaluate(np.array([0, 0.1 + 0.2])) == [1, 2.5e10]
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


def submitted(reply):
    with (
        service(lambda request: reply) as server,
        ErrorServerSettings(url=server.url).open(key="hush") as client,
    ):
        return client.submit(np.array([1]))


def test_a_receipt_in_any_words_is_returned_safe_to_show():
    assert submitted("successfully submitted\n") == "successfully submitted"
    assert submitted("Thanks, team hush!\x1b[2J") == "Thanks, team ***!\ufffd[2J"
    assert submitted("long " * 1000) == "long " * 100 + "…"


@pytest.mark.parametrize("status", [200, 429, 500])
def test_any_reply_that_holds_reported_is_a_refusal(status):
    with pytest.raises(Refused, match=r"Over the limit: \*\*\* will be reported"):
        submitted((status, "Over the limit: hush will be reported"))


@pytest.mark.parametrize("key", ["hush", "hush 4Fq8/zzR1"])
@pytest.mark.parametrize("in_environment", [True, False])
def test_a_key_in_the_address_is_refused_and_not_kept(
    tmp_path, home, monkeypatch, key, in_environment
):
    monkeypatch.setenv("GA_VECTOR_KEY", key * in_environment)
    given = None if in_environment else key
    with (
        service(lambda request: "[1, 2]") as server,
        pytest.raises(InputError, match="holds the key") as mistake,
    ):
        optimise(f"{server.url}/{key}", (0, 9), [1, 2], key=given, runs=tmp_path)
    assert "hush" not in str(mistake.value)
    assert not server.requests
    assert not [*tmp_path.iterdir(), *home.iterdir()]


def test_on_windows_the_key_is_not_set_with_export(monkeypatch):
    monkeypatch.delenv("GA_VECTOR_KEY", raising=False)
    monkeypatch.setattr("ga_vector.runtime.shell.WINDOWS", True)
    with (
        pytest.raises(InputError, match=r"\$env:GA_VECTOR_KEY=.*set GA_VECTOR_KEY="),
        ErrorServerSettings(url="http://127.0.0.1:1").open(),
    ):
        pass
