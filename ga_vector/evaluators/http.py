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

from pydantic import Field, HttpUrl, JsonValue, ValidationError, field_validator, model_validator

from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import KEY_VARIABLE, holds_key
from ga_vector.evaluators import templates
from ga_vector.evaluators.answers import parse
from ga_vector.evaluators.base import Evaluator, Outline
from ga_vector.evaluators.remote import RemoteSection, protect
from ga_vector.evaluators.replies import JsonReply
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
# In a body, a shorter text under a name such as `sort_key` is no credential.
SHORTEST_SECRET = 16
SECRET = "secret"
"""In a body, `{secret}` stands for the value of `secret_variable`."""


class Service(Evaluator):
    def __init__(
        self, settings: "HttpSettings", space: Outline, transport: "Transport", secret: str
    ) -> None:
        # A server has one quota, whichever of its pages is asked.
        scheme, host, *page = urlsplit(settings.url)
        parts: list[object] = [settings.method, *page, settings.parameter, *settings.names]
        # The ledger knows a candidate by its genes, which these give their meaning.
        meanings = [[name, each.choices] for name, each in space.parameters.items()]
        if settings.body or settings.reply or meanings:
            parts.append([settings.body, settings.reply, meanings])
        question = json.dumps(parts, sort_keys=True)
        self.account = replace(settings.account(f"{scheme}://{host}", secret), question=question)
        self._settings, self._space, self._secret = settings, space, secret
        self._body = settings.template(space)
        self._transport = transport
        self._headers = {settings.secret_header: secret} if settings.secret_header else {}
        self._query = {settings.secret_parameter: secret} if settings.secret_parameter else {}

    def evaluate(self, candidate: Genes) -> list[float]:
        settings = self._settings
        content = self._content(candidate)
        reply = self._transport.send(settings.method, headers=self._headers, **content)
        with suppress(ValueError):
            errors = settings.errors_of(parse(reply.body()))
            if all(map(math.isfinite, errors)):
                return errors
        raise reply.unusable(settings.expectation)

    def _content(self, candidate: Genes) -> dict[str, Any]:
        if self._body is None:
            name, whole = self._settings.parameter, templates.whole(self._space, candidate)
            body: Any = {name: whole} if name else whole
        else:
            values = {SECRET: self._secret, **templates.values_of(self._space, candidate)}
            body = templates.filled(self._body, values)
        if self._settings.method == "POST":
            return {"params": self._query, "json": body}
        return {"params": self._query | {key: templates.as_text(body[key]) for key in body}}


class HttpSettings(JsonReply, RemoteSection):
    """A service. Its answers are paid for, so the ledger keeps them for later runs."""

    adjustable = RemoteSection.adjustable | {"secret_header", "secret_parameter", "secret_variable"}

    kind: Literal["http"] = "http"
    url: str
    """The service's address."""
    method: Literal["GET", "POST"] = "GET"
    """`GET` sends the candidate as JSON in the query; `POST` sends it in a JSON body. With `body`,
    the default is `POST`, and `GET` sends the body's fields in the query."""
    parameter: str | None = "candidate"
    """The candidate's name in the query or the body. With `null`, it is the whole body."""
    body: dict[str, JsonValue] | list[JsonValue] | None = None
    """A JSON body to send in place of that. In it, `"{name}"` stands for a parameter's value,
    `"{candidate}"` for all of them, and `"{secret}"` for the secret."""
    secret_header: Annotated[str, Field(pattern=r"^[\w-]+$")] | None = None
    """The header that carries a secret, such as `Authorization`."""
    secret_parameter: Annotated[str, Field(min_length=1)] | None = None
    """The query parameter that carries a secret, such as `api_key`."""
    secret_variable: str = KEY_VARIABLE
    """The environment variable that holds the whole value of the secret."""

    @model_validator(mode="before")
    @classmethod
    def _posts_a_body(cls, section: Any) -> Any:
        has_body = isinstance(section, dict) and section.get("body") is not None
        return {"method": "POST", **section} if has_body else section

    @field_validator("body", mode="before")
    @classmethod
    def _read_as_json(cls, body: object) -> object:
        try:
            return json.loads(body if isinstance(body, str) else json.dumps(body, allow_nan=False))
        except (ValueError, TypeError, RecursionError):
            raise ValueError(
                'should be what JSON can hold, like {weights: "{candidate}", day: "2024-01-31"}'
            ) from None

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

        if self.method == "GET" and not self.parameter and self.body is None:
            raise InputError("evaluator.parameter: GET needs a name for the genes.")
        key = os.environ.get(self.secret_variable, "").strip()
        protect(key, self.url, "Send it by evaluator.secret_header or evaluator.secret_parameter.")
        secret = self._secret(self._checked_names(space))
        with closing(Transport(self.url, self.connect_timeout, self.timeout)) as transport:
            yield Service(self, space, transport, secret)

    def check_placeholders(self, space: Outline) -> None:
        self._checked_names(space)

    def template(self, space: Outline) -> Any:
        return templates.requoted(self.body, (*space.names, templates.WHOLE, SECRET))

    def _checked_names(self, space: Outline) -> set[str]:
        """Those that the body uses, and that are not the space's."""
        if (body := self.template(space)) is None:
            return set()
        if self.method == "GET" and not isinstance(body, dict):
            raise InputError("evaluator.body: GET needs named fields, to send in the query.")
        texts = list(templates.texts_in(body))
        if any(_is_credential(key, text) for key, text in texts):
            raise InputError(
                "evaluator.body: seems to hold a secret, which would be saved with the run. Write "
                f'"{{{SECRET}}}" there, and put its value in {self.secret_variable}.'
            )
        used, known = templates.placeholders(text for _, text in texts), space.names
        templates.check_names("evaluator.body", used, (*known, templates.WHOLE, SECRET))
        if used.isdisjoint((*known, templates.WHOLE)):
            raise InputError(
                'evaluator.body: has no place for the candidate. Write "{candidate}" for all of '
                'it, or "{name}" for a parameter.'
            )
        return used.difference(known)

    def _secret(self, used: set[str]) -> str:
        in_body = "evaluator.body" if SECRET in used else None
        if not (carrier := self.secret_header or self.secret_parameter or in_body):
            return ""
        secret = os.environ.get(self.secret_variable, "").strip()
        if not (secret and secret.isascii() and secret.isprintable()):
            raise InputError(
                f"evaluator.secret_variable: {carrier} needs one line of ASCII text in the "
                f"environment. Set it: {set_variable(self.secret_variable, 'YOUR_SECRET')}"
            )
        return secret


def _is_credential(key: str, text: str) -> bool:
    is_long = len(text) >= SHORTEST_SECRET and not templates.placeholders([text])
    return holds_key(text) or bool(is_long and key != "id" and SECRET_NAME.search(key))


def _looks_secret(name: str, value: str) -> bool:
    if value.isdigit() and len(value) < 4:
        return False
    text = value or name
    is_random = any(
        len(part) < SHORTEST_MEAN_WORD * len(WORD.findall(part)) for part in LONG_NAME.findall(text)
    )
    return bool(SECRET_NAME.search(name) or HEXADECIMAL.search(text) or is_random)
