"""The mock on a real socket, on loopback only."""

import os
import socket
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Self
from urllib.parse import parse_qsl

from ga_vector.core.errors import InputError
from ga_vector.mock.faults import MockReply
from ga_vector.mock.service import MockRequest, MockService
from ga_vector.mock.settings import MockSettings

HOST = "127.0.0.1"
MAX_BODY = 1_000_000
TRICKLE_SECONDS = 0.2


class MockServer(ThreadingTCPServer):
    """Serves within a `with` block. With no `keys`, any key is accepted.

    Requests are kept in `requests`, unless there is a `log` to hand them to.
    """

    allow_reuse_address = os.name != "nt"  # where it would let two servers share a port
    daemon_threads = True
    request_queue_size = 128

    def __init__(
        self,
        settings: MockSettings | None = None,
        *,
        keys: Collection[str] = (),
        port: int = 0,
        log: Callable[[MockRequest], None] | None = None,
    ) -> None:
        self.requests: list[MockRequest] = []
        self.service = MockService(settings or MockSettings(), keys, log or self.requests.append)
        self.stopped = threading.Event()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise InputError(
                f"Cannot listen on port {port}: {str(error.strerror).lower()}. "
                "Choose another port, or 0 for any free one."
            ) from None
        self.port = self.server_address[1]
        self.url = f"http://{HOST}:{self.port}"

    def __enter__(self) -> Self:
        self._listener.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stopped.set()
        # A knock wakes the listener at once, where `shutdown` would wait for its next poll.
        with suppress(ConnectionError):
            socket.create_connection((HOST, self.port)).close()
        self._listener.join()
        self.server_close()

    def _listen(self) -> None:
        while not self.stopped.is_set():
            self.handle_request()


class _Handler(BaseHTTPRequestHandler):
    server: MockServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each reply on a kept connection waits 40 ms for an ACK

    def handle(self) -> None:
        with suppress(ConnectionError):  # clients give up, and get killed
            super().handle()

    def do_GET(self) -> None:
        self._send(MockReply("invalid", "This is ga-vector's mock. POST to /geterrors.", 405))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MAX_BODY:
            self.send_error(413)
            return
        body = self.rfile.read(int(length))
        if len(body) < int(length) or self.server.stopped.is_set():
            self.close_connection = True
            return
        form = dict(parse_qsl(body.decode(errors="replace")))
        service = self.server.service
        reply = service.reply(self.path, form.get("id", ""), form.get("vector", ""))
        if self.server.stopped.wait(service.faults.latency) or reply.outcome == "drop":
            self.close_connection = True
        elif reply.outcome == "stall":
            self._stall()
        else:
            self._send(reply)

    def _send(self, reply: MockReply) -> None:
        body = reply.body.encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/plain")
        self.send_header("Content-Length", str(len(body)))
        if reply.retry_after is not None:
            self.send_header("Retry-After", str(reply.retry_after))
        self.end_headers()
        if reply.outcome == "truncate":
            body, self.close_connection = body[: len(body) // 2], True
        self.wfile.write(body)

    def _stall(self) -> None:
        """Keep a reply alive for ever, which only a total deadline can end."""
        self.send_response(200)
        self.send_header("Connection", "close")
        self.end_headers()
        while not self.server.stopped.wait(TRICKLE_SECONDS):
            self.wfile.write(b" ")

    def log_message(self, format: str, *args: object) -> None:
        """Silence: the service keeps the log."""
