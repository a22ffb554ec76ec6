"""A fitness service on loopback, such as users already have."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: str

    def genes(self, name="candidate"):
        if self.method == "POST":
            return json.loads(self.body)[name]
        return json.loads(parse_qs(urlsplit(self.path).query)[name][0])


@contextmanager
def service(answer):
    """`answer(request)` is the body, or a status and a body. Has `.url` and `.requests`."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def reply(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            request = Request(self.command, self.path, self.headers, body)
            server.requests.append(request)
            result = answer(request)
            status, text = result if isinstance(result, tuple) else (200, str(result))
            self.send_response(status)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        do_GET = do_POST = reply  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/fitness"
        server.requests = []
        server.handle_error = lambda *arguments: None  # a client that was killed
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
