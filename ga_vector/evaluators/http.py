"""Any HTTP service that answers a candidate with its errors."""

import json
import math
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, HttpUrl, ValidationError, field_validator

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import KEY_VARIABLE
from ga_vector.evaluators.answers import NamedErrors, errors_in, expectation, parse
from ga_vector.evaluators.base import Evaluator, Outline
from ga_vector.evaluators.remote import RemoteSection, protect
from ga_vector.runtime.shell import set_variable

if TYPE_CHECKING:
    from ga_vector.evaluators.transport import Transport

# The address is stored and shown, so its query may hold nothing that looks like a credential.
SECRET_NAME = re.compile(
    r"(?i)secret|passw|credential|(key|token|auth|authorization|signature)$|^(id|code|pass|pwd|sig)$"
)
HEXADECIMAL = re.compile(r"(?=[0-9-]*[a-f])[0-9a-f-]{32}")
LONG_NAME = re.compile(r"[A-Za-z0-9]{16,}")
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# Random letters and digits fall into words of about two characters.
SHORTEST_MEAN_WORD = 3.5


class Service(Evaluator):
    def __init__(self, settings: "HttpSettings", transport: "Transport", secret: str) -> None:
        # A server has one quota, whichever of its pages is asked.
        scheme, host, *page = urlsplit(settings.url)
        question = json.dumps([settings.method, *page, settings.parameter, *settings.names])
        self.account = replace(settings.account(f"{scheme}://{host}", secret), question=question)
        self._settings = settings
        self._transport = transport
        self._headers = {settings.secret_header: secret} if settings.secret_header else {}
        self._query = {settings.secret_parameter: secret} if settings.secret_parameter else {}

    def evaluate(self, candidate: Genes) -> list[float]:
        settings = self._settings
        content = self._content(candidate.tolist())
        reply = self._transport.send(settings.method, headers=self._headers, **content)
        with suppress(ValueError):
            errors = errors_in(parse(reply.body()), settings.names)
            if all(map(math.isfinite, errors)):
                return errors
        raise reply.unusable(expectation(settings.names))

    def _content(self, genes: list[float]) -> dict[str, Any]:
        name = self._settings.parameter
        if self._settings.method == "GET":
            return {"params": {**self._query, name: json.dumps(genes)}}
        return {"params": self._query, "json": {name: genes} if name else genes}


class HttpSettings(NamedErrors, RemoteSection):
    """A service. Its answers are paid for, so the ledger keeps them for later runs."""

    adjustable = RemoteSection.adjustable | {"secret_header", "secret_parameter", "secret_variable"}

    kind: Literal["http"] = "http"
    url: str
    """The service's address."""
    method: Literal["GET", "POST"] = "GET"
    """`GET` sends the genes as a JSON list in the query; `POST` sends them in a JSON body."""
    parameter: str | None = "candidate"
    """The list's name, in the query or the body. With `null`, the body is the list itself."""
    secret_header: Annotated[str, Field(pattern=r"^[\w-]+$")] | None = None
    """The header that carries a secret, such as `Authorization`."""
    secret_parameter: Annotated[str, Field(min_length=1)] | None = None
    """The query parameter that carries a secret, such as `api_key`."""
    secret_variable: str = KEY_VARIABLE
    """The environment variable that holds the whole value of that header or parameter."""

    @field_validator("url")
    @classmethod
    def _normalise(cls, url: str) -> str:
        try:
            address = HttpUrl(url)
        except ValidationError:
            raise ValueError("should be an address like http://host:8080/fitness") from None
        if address.username or address.password:
            raise ValueError("should have no login. A secret goes in evaluator.secret_header")
        if any(_looks_secret(name, value) for name, value in address.query_params()):
            raise ValueError(
                "seems to have a secret after the ?, which would be saved with the run. Name that "
                f"parameter in evaluator.secret_parameter, and put its value in {KEY_VARIABLE}"
            )
        return str(address).partition("#")[0]

    @field_validator("method", mode="before")
    @classmethod
    def _in_capitals(cls, method: object) -> object:
        return method.upper() if isinstance(method, str) else method

    @contextmanager
    def open(self, space: Outline) -> Iterator[Service]:
        from ga_vector.evaluators.transport import Transport

        if self.method == "GET" and not self.parameter:
            raise InputError("evaluator.parameter: GET needs a name for the genes.")
        key = os.environ.get(self.secret_variable, "").strip()
        protect(key, self.url, "Send it by evaluator.secret_header or evaluator.secret_parameter.")
        secret = self._secret()
        with closing(Transport(self.url, self.connect_timeout, self.timeout)) as transport:
            yield Service(self, transport, secret)

    def _secret(self) -> str:
        if not (carrier := self.secret_header or self.secret_parameter):
            return ""
        secret = os.environ.get(self.secret_variable, "").strip()
        if not (secret and secret.isascii() and secret.isprintable()):
            raise InputError(
                f"evaluator.secret_variable: {carrier} needs one line of ASCII text in the "
                f"environment. Set it: {set_variable(self.secret_variable, 'YOUR_SECRET')}"
            )
        return secret


def _looks_secret(name: str, value: str) -> bool:
    if value.isdigit() and len(value) < 4:
        return False
    text = value or name
    is_random = any(
        len(part) < SHORTEST_MEAN_WORD * len(WORD.findall(part)) for part in LONG_NAME.findall(text)
    )
    return bool(SECRET_NAME.search(name) or HEXADECIMAL.search(text) or is_random)
