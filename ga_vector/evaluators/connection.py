"""Connections that prove when a request never left: they fail before its first byte is written."""

import re
from functools import cache
from http.client import HTTPException, HTTPResponse
from ssl import SSLCertVerificationError, SSLError
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError
from urllib3.util.ssl_match_hostname import CertificateError

from ga_vector.core.secrets import excerpt
from ga_vector.evaluators.base import Unsent

MOST_INTERIM_REPLIES = 100
# What versions of OpenSSL call a reply that is not TLS at all.
NOT_TLS = re.compile(r"WRONG_VERSION_NUMBER|RECORD_LAYER_FAILURE|PACKET_LENGTH_TOO_LONG")
TUNNEL_STATUS = re.compile(r"Tunnel connection failed: (\d+)")
CA_ADVICE = "Check REQUESTS_CA_BUNDLE and CURL_CA_BUNDLE"


class Adapter(HTTPAdapter):
    """Raises `Unsent` for whatever goes wrong until a connection is ready for the request."""

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        try:
            pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        except (OSError, HTTPError):
            # The library's message may quote the proxy's password.
            message = "the proxy's address cannot be used. Check HTTPS_PROXY and HTTP_PROXY"
            raise Unsent(message, lasting=True) from None
        pool.ConnectionCls = _extended(type(pool).ConnectionCls)
        return pool

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        try:
            super().cert_verify(conn, url, verify, cert)  # type: ignore[no-untyped-call]
        except OSError:
            raise Unsent(f"there is no CA file {verify}. {CA_ADVICE}", lasting=True) from None


def root_cause(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error


def reason(error: BaseException) -> str:
    """The first thing that went wrong, quoted."""
    cause = root_cause(error)
    return repr(excerpt(str(cause) or type(cause).__name__))


class _FinalResponse(HTTPResponse):
    """The standard library reads past a 100, but would take a 102 or a 103 for the reply."""

    def begin(self) -> None:
        for _ in range(MOST_INTERIM_REPLIES):
            super().begin()
            if not 102 <= self.status < 200:
                return
            self.headers = None  # type: ignore[assignment]
        raise HTTPException("only interim replies came")


class _Connection(HTTPConnection):
    response_class = _FinalResponse

    def connect(self) -> None:
        """This includes a proxy's tunnel and the TLS handshake."""
        try:
            super().connect()
        except (OSError, HTTPError, HTTPException, CertificateError) as error:
            raise _unsent(error) from None


@cache
def _extended(connection: type[HTTPConnection]) -> type[HTTPConnection]:
    """Plain, TLS and SOCKS pools each have a class of their own."""
    return type(connection.__name__, (_Connection, connection), {})


def _unsent(error: BaseException) -> Unsent:
    cause = root_cause(error)
    if isinstance(cause, SSLCertVerificationError | CertificateError):
        why = excerpt(str(getattr(cause, "verify_message", cause))).rstrip(".")
        advice = "Check the address, or name its CA file in REQUESTS_CA_BUNDLE"
        return Unsent(f"the certificate is not trusted: {why}. {advice}", lasting=True)
    if isinstance(cause, SSLError):
        if NOT_TLS.search(str(cause)):
            return Unsent("this port does not speak TLS. Try http:// for https://", lasting=True)
        if cause.library == "X509":
            return Unsent(f"the CA file holds no valid certificate. {CA_ADVICE}", lasting=True)
        return Unsent(f"the TLS handshake failed: {reason(cause)}")
    if tunnel := TUNNEL_STATUS.match(str(cause)):
        if tunnel[1] == "407":
            advice = "Put it in HTTPS_PROXY, or name the server in NO_PROXY"
            return Unsent(f"the proxy wants a login (HTTP 407). {advice}", lasting=True)
        return Unsent(f"the proxy would not connect to the server (HTTP {tunnel[1]})")
    return Unsent(f"cannot connect: {reason(cause)}")
