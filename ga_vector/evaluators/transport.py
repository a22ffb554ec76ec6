"""One HTTP request, bounded in time and size, whose failures say whether it may have arrived."""

import re
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError

from ga_vector.core.account import DAY
from ga_vector.core.secrets import excerpt
from ga_vector.evaluators.base import BadRequest, Failure, Misdirected, Refused, Rejected, Unusable
from ga_vector.evaluators.connection import Adapter, reason
from ga_vector.runtime.pool import MAX_THREADS, DaemonThreads

MAX_REPLY_BYTES = 4_000_000
MAX_RETRY_AFTER = 30 * DAY
# A connection that has idled may be dead, and a request lost on one cannot be proved unsent.
KEEP_ALIVE_SECONDS = 1.0
FAILURES: Mapping[int, type[Failure]] = {
    **dict.fromkeys((401, 403), Refused),
    400: BadRequest,
    **dict.fromkeys((413, 414, 422), Rejected),
}
MISDIRECTIONS: Mapping[int, str] = {
    **dict.fromkeys(
        range(300, 400), "The server has moved, or wants https or a login. Check its address."
    ),
    404: "The server has no such page. Check the path and the port in its address.",
    405: "The page does not take this kind of request. Check its address and evaluator.kind.",
    407: "A proxy wants a login. Put it in HTTP_PROXY, or name the server in NO_PROXY.",
    410: "The page is gone for good. Check the server's address.",
}
NOT_FINITE = re.compile(r"(?i)\A[^<]*\b(nan|inf|infinity|null|none)\s*([],})]|\Z)")
WRONG_FORM = (
    "Something else may be answering, such as a login page. Check the server's address, and that "
    "the evaluator's settings describe its replies."
)


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    retry_after: float | None

    def body(self) -> str:
        """The text of a success. Any other status raises the failure that it stands for."""
        if 200 <= self.status < 300:
            return self.text
        redirect = " (redirects are not followed)" * (300 <= self.status < 400)
        message = f"HTTP {self.status}{redirect}: {self.excerpt}"
        if cause := MISDIRECTIONS.get(self.status):
            raise Misdirected(message, self.retry_after, cause=cause)
        raise FAILURES.get(self.status, Unusable)(message, self.retry_after)

    def unusable(self, expected: str) -> Unusable:
        """The failure for a success that holds no answer."""
        message = f"expected {expected}, and got {self.excerpt}"
        # The right service may ask for a pause, or find no finite error for one candidate.
        if self.retry_after is not None or NOT_FINITE.search(self.text[:1000]):
            return Unusable(message, self.retry_after)
        return Misdirected(message, cause=WRONG_FORM)

    @property
    def excerpt(self) -> str:
        """The start of the text, quoted, and safe to store and to show."""
        return repr(excerpt(self.text))

    def __repr__(self) -> str:
        return f"Reply({self.status}, {self.excerpt})"


class Transport:
    """Requests to one server, from any number of threads."""

    def __init__(self, url: str, connect_timeout: float, timeout: float) -> None:
        self._url = url
        self._timeouts = connect_timeout, timeout
        with requests.Session() as session:
            environment = session.merge_environment_settings(url, {}, None, None, None)
        self._proxies = {} if _is_loopback(url) else environment["proxies"]
        self._verify = environment["verify"] or True
        # Unlike a session, an adapter is safe to share between threads and follows no redirect.
        self._adapter = Adapter(pool_maxsize=MAX_THREADS)
        self._last_used = time.time()

    def send(self, method: str, path: str = "", **content: Any) -> Reply:
        """`content` is `params`, `data`, `json` or `headers`, as `requests.Request` takes them."""
        request = requests.Request(method, self._url + path, **content).prepare()
        if time.time() - self._last_used > KEEP_ALIVE_SECONDS:
            self._adapter.close()
        connect_timeout, timeout = self._timeouts
        try:
            # The library's time-outs bound each read, so only another thread can bound them all.
            return DaemonThreads().submit(self._exchange, request).result(connect_timeout + timeout)
        except TimeoutError:
            raise Unusable(f"no whole reply within {timeout:g} s") from None
        except (OSError, HTTPError) as error:
            raise Unusable(f"the connection failed: {reason(error)}") from None
        finally:
            self._last_used = time.time()

    def close(self) -> None:
        self._adapter.close()

    def _exchange(self, request: requests.PreparedRequest) -> Reply:
        deadline = time.monotonic() + self._timeouts[1]
        response = self._adapter.send(
            request, stream=True, timeout=self._timeouts, verify=self._verify, proxies=self._proxies
        )
        body = bytearray()
        with closing(response):
            while chunk := response.raw.read1(2**16, decode_content=True):
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise Unusable(f"the reply is longer than {MAX_REPLY_BYTES:,} bytes")
                if time.monotonic() > deadline and not response.raw.closed:
                    raise TimeoutError
        retry_after = _seconds(response.headers.get("Retry-After", ""))
        text = body.decode("utf-8-sig", errors="replace")
        return Reply(response.status_code, text, retry_after)


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _seconds(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(retry_after)
        seconds = max(0, mktime_tz(date) - time.time()) if date else float(retry_after)
        return min(seconds, MAX_RETRY_AFTER) if seconds >= 0 else None
    return None
