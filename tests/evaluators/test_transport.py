"""The transport, against a socket that says exactly what each test wants."""

import gzip
import socket
import ssl
import time
from contextlib import contextmanager, suppress
from email.utils import formatdate
from itertools import chain, repeat
from threading import Thread
from urllib.parse import quote_plus

import pytest
import trustme

from ga_vector.core.secrets import remember
from ga_vector.evaluators.base import Misdirected, Refused, Rejected, Unsent, Unusable
from ga_vector.evaluators.transport import MAX_REPLY_BYTES, MAX_RETRY_AFTER, Transport

OK = b"HTTP/1.1 200 OK\r\n"


@contextmanager
def saying(pieces, pause=0, tls=None):
    """Answers one connection, and yields its address."""

    def accept():
        connection = listener.accept()[0]
        return tls.wrap_socket(connection, server_side=True) if tls else connection

    def serve():
        with suppress(OSError), accept() as connection:
            connection.recv(65536)
            for piece in pieces:
                connection.sendall(piece)
                time.sleep(pause)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=serve, daemon=True).start()
        yield f"{'https' if tls else 'http'}://127.0.0.1:{listener.getsockname()[1]}"


def get(pieces, pause=0, timeout=60, tls=None):
    with saying(pieces, pause, tls) as url:
        return Transport(url, timeout, timeout).send("GET")


def response(status, body="", header="X: y"):
    head = f"HTTP/1.1 {status} Status\r\n{header}\r\nContent-Length: {len(body.encode())}\r\n\r\n"
    return [(head + body).encode()]


@pytest.mark.parametrize(
    ("status", "failure"),
    [(400, Rejected), (422, Rejected), (401, Refused), (404, Unusable), (503, Unusable)],
)
def test_statuses(status, failure):
    with pytest.raises(failure, match=f"HTTP {status}: 'why'"):
        get(response(status, "why")).body()


@pytest.mark.parametrize("status", [301, 303, 404, 405, 407, 410, 429, 500])
def test_a_status_that_blames_the_address_names_the_likely_cause(status):
    with pytest.raises(Unusable, match=f"HTTP {status}.*'why'") as failure:
        get(response(status, "why")).body()
    assert isinstance(failure.value, Misdirected) == (status < 429)
    assert status >= 429 or failure.value.cause.endswith(".")


@pytest.mark.parametrize("body", ["<html>Sign in</html>", "", "[1, 2, 3]", '{"loss": 1}'])
def test_a_success_of_the_wrong_form_blames_the_address(body):
    failure = get(response(200, body)).unusable("two numbers")
    assert isinstance(failure, Misdirected)
    assert repr(body) in str(failure)


@pytest.mark.parametrize("body", ["NaN\n", "[1, Infinity]", '{"loss": null}'])
def test_an_error_that_is_not_finite_does_not(body):
    assert not isinstance(get(response(200, body)).unusable("numbers"), Misdirected)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_never_followed(status):
    with saying(response(200, "followed")) as elsewhere, pytest.raises(Unusable, match="redirect"):
        get(response(status, header=f"Location: {elsewhere}")).body()


@pytest.mark.parametrize(
    "pieces",
    [[], [b"nonsense\r\n\r\n"], [OK + b"Content-Length: 9\r\n\r\n12"]],
    ids=["dropped", "not HTTP", "cut short"],
)
def test_a_broken_reply_may_have_arrived(pieces):
    with pytest.raises(Unusable):
        get(pieces)


def test_a_refused_connection_surely_did_not():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Unsent, match="refused"):
            Transport(f"http://127.0.0.1:{deaf.getsockname()[1]}", 60, 60).send("GET")


@pytest.mark.parametrize("head", [OK + b"X: ", OK + b"\r\n"], ids=["in a header", "in the body"])
def test_a_reply_that_trickles_meets_the_deadline(head):
    with pytest.raises(Unusable):
        get(chain([head], repeat(b"1", 100), [b"\r\n\r\n"]), pause=0.02, timeout=0.2)


def test_a_huge_reply_is_cut_off_even_if_it_is_compressed():
    bomb = [OK + b"Content-Encoding: gzip\r\n\r\n", gzip.compress(bytes(2 * MAX_REPLY_BYTES))]
    for pieces in chain([OK + b"\r\n"], repeat(bytes(65536))), bomb:
        with pytest.raises(Unusable, match="longer than"):
            get(pieces)


def test_retry_after_in_each_form():
    def seconds(value):
        return get(response(429, header=f"Retry-After: {value}")).retry_after

    values = ["90000", "soon", "-1", "nan", "1e999"]
    assert list(map(seconds, values)) == [90_000, None, None, None, MAX_RETRY_AFTER]
    assert seconds(formatdate(time.time() + 90_000, usegmt=True)) == pytest.approx(90_000, rel=0.01)
    assert seconds(formatdate(time.time() - 2, usegmt=True)) == 0


def test_interim_replies_are_read_past():
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
    assert get([hints, b"HTTP/1.1 102 Processing\r\n\r\n", *response(200, "1")]).body() == "1"
    with pytest.raises(Unusable, match="only interim"):
        get(repeat(hints))


def unsent(url, match):
    with pytest.raises(Unsent, match=match) as failure:
        Transport(url.replace("http:", "https:"), 60, 60).send("GET")
    return failure.value


def test_https_to_a_plain_port_is_free_and_lasting():
    with saying(response(400, "Bad request")) as url:
        assert unsent(url, "does not speak TLS").lasting


def test_a_broken_handshake_is_free_and_may_pass():
    with saying([]) as url:
        assert not unsent(url, "TLS handshake failed").lasting


@pytest.mark.parametrize(("status", "lasting"), [(407, True), (503, False)])
def test_a_tunnel_that_the_proxy_refuses_is_free(monkeypatch, status, lasting):
    monkeypatch.setattr("ga_vector.evaluators.transport._is_loopback", lambda url: False)
    with saying(response(status)) as proxy, saying([]) as url:
        monkeypatch.setenv("https_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        assert unsent(url, f"the proxy .*HTTP {status}").lasting == lasting


@pytest.mark.parametrize(("name", "cause"), [("absent", "no CA file"), ("empty", "no valid cert")])
def test_a_bad_ca_file_is_free_and_lasting(monkeypatch, tmp_path, name, cause):
    (tmp_path / "empty").touch()
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / name))
    with saying([]) as url:
        assert unsent(url, cause).lasting


@pytest.fixture
def tls():
    """An authority, and a server's context with a certificate from it."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return authority, context


def test_an_unknown_certificate_is_free_and_lasting(tls):
    with saying(response(200), tls=tls[1]) as url:
        assert unsent(url, "certificate is not trusted").lasting


def test_what_fails_after_the_handshake_may_have_arrived(tls, monkeypatch):
    authority, context = tls
    with authority.cert_pem.tempfile() as file:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", file)
        assert get(response(200, "1"), tls=context).body() == "1"
        with pytest.raises(Unusable):
            get([], tls=context)


def test_loopback_ignores_proxies(monkeypatch):
    with saying(response(200, "the proxy")) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        assert get(response(200, "the server")).body() == "the server"


def test_an_excerpt_holds_no_secret_and_no_escape_code():
    secret = 'my "key"/1'
    remember(secret)
    reply = get(response(500, f"\x1b[2J {secret} id={quote_plus(secret)}"))

    assert reply.excerpt == r"'\x1b[2J *** id=***'"
    assert "key" not in repr(reply)
