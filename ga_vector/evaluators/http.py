"""Any HTTP service that answers a candidate with its errors."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, HttpUrl, ValidationError, field_validator

from ga_vector.errors import InputError
from ga_vector.evaluators.answers import NamedErrors, errors_in, expectation, parse
from ga_vector.evaluators.base import Evaluator
from ga_vector.evaluators.error_server import KEY_VARIABLE
from ga_vector.evaluators.remote import RemoteSection
from ga_vector.facts import Genes

if TYPE_CHECKING:
    from ga_vector.evaluators.transport import Transport
    from ga_vector.settings.space import SpaceSettings


class Service(Evaluator):
    def __init__(self, settings: "HttpSettings", transport: "Transport", secret: str) -> None:
        question = json.dumps([settings.method, settings.parameter, *settings.names])
        self.tariff = replace(settings.tariff(settings.url, secret), question=question)
        self._settings = settings
        self._transport = transport
        self._headers = {settings.secret_header: secret} if secret else {}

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
            return {"params": {name: json.dumps(genes)}}
        return {"json": {name: genes} if name else genes}


class HttpSettings(NamedErrors, RemoteSection):
    """A service. Its answers are paid for, so the ledger keeps them for later runs."""

    adjustable = RemoteSection.adjustable | {"secret_header", "secret_variable"}

    kind: Literal["http"] = "http"
    url: str
    """The service's address."""
    method: Literal["GET", "POST"] = "GET"
    """`GET` sends the genes as a JSON list in the query; `POST` sends them in a JSON body."""
    parameter: str | None = "candidate"
    """The list's name, in the query or the body. With `null`, the body is the list itself."""
    secret_header: Annotated[str, Field(pattern=r"^[\w-]+$")] | None = None
    """The header that carries a secret, such as `Authorization`."""
    secret_variable: str = KEY_VARIABLE
    """The environment variable that holds that header's whole value."""

    @field_validator("url")
    @classmethod
    def _normalise(cls, url: str) -> str:
        try:
            address = HttpUrl(url)
        except ValidationError:
            raise ValueError("should be an address like http://host:8080/fitness") from None
        if address.username or address.password:
            raise ValueError("should have no login. A secret goes in evaluator.secret_header")
        return str(address)

    @field_validator("method", mode="before")
    @classmethod
    def _in_capitals(cls, method: object) -> object:
        return method.upper() if isinstance(method, str) else method

    @contextmanager
    def open(self, space: "SpaceSettings") -> Iterator[Service]:
        from ga_vector.evaluators.transport import Transport

        if self.method == "GET" and not self.parameter:
            raise InputError("evaluator.parameter: GET needs a name for the genes.")
        secret = self._secret()
        # A service may quote the token without the "Bearer" before it.
        secrets = [secret, secret.rpartition(" ")[2]]
        with closing(Transport(self.url, self.connect_timeout, self.timeout, secrets)) as transport:
            yield Service(self, transport, secret)

    def _secret(self) -> str:
        if self.secret_header is None:
            return ""
        secret = os.environ.get(self.secret_variable, "").strip()
        if not (secret and secret.isascii() and secret.isprintable()):
            raise InputError(
                f"evaluator.secret_header: {self.secret_header} needs one line of ASCII text in "
                f"the environment. Set it: export {self.secret_variable}=YOUR_SECRET"
            )
        return secret
