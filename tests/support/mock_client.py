"""A bare client of the mock, with none of the product's retries or checks."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

ZEROS = [0.0] * 11


@contextmanager
def send(url, vector=ZEROS, path="/geterrors", key="key", timeout=60):
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=timeout)) as connection:
        connection.request("POST", path, urlencode({"id": key, "vector": json.dumps(vector)}))
        with connection.getresponse() as reply:
            yield reply


def post(*arguments, **options):
    with send(*arguments, **options) as reply:
        return reply.status, reply.read().decode()
