"""The error server's protocol: a form with a key and a vector, and two errors in reply."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Literal

from pydantic import FiniteFloat, HttpUrl, TypeAdapter, ValidationError, field_validator

from ga_vector.core.account import Account
from ga_vector.core.arrays import Genes
from ga_vector.core.errors import InputError
from ga_vector.core.secrets import KEY_VARIABLE, excerpt, remember
from ga_vector.evaluators.base import Evaluator, Outline, Refused
from ga_vector.evaluators.remote import RemoteSection, protect
from ga_vector.mock.settings import MockSettings
from ga_vector.runtime.shell import set_variable
from ga_vector.section import Count

if TYPE_CHECKING:
    from ga_vector.evaluators.transport import Reply, Transport

MOCK = "mock"
REFUSAL = "authentication/usage quota error"
# The course's clients stop on any reply that holds this.
REFUSAL_WORD = "reported"
RECEIPT_LENGTH = 500


class ErrorServer(Evaluator):
    account: Account

    def __init__(self, transport: "Transport", account: Account) -> None:
        self.account = account
        self._transport = transport
        self._numbers = TypeAdapter(list[FiniteFloat])

    def evaluate(self, candidate: Genes) -> list[float]:
        reply = self._post("/geterrors", candidate.astype(float).tolist())
        if len(errors := self._numbers_in(reply)) != 2:
            raise reply.unusable("[train, validation]")
        return errors

    def start(self) -> list[float]:
        """The server's own start vector."""
        reply = self._post("/getoverfit", [0])
        if reply.status == 404:
            raise InputError("space.start: this server has no /getoverfit. Give a start file.")
        if not (vector := self._numbers_in(reply)):
            raise reply.unusable("a vector")
        return vector

    def submit(self, candidate: Genes) -> str:
        """Hand in a vector, and return the server's receipt, whatever its words."""
        reply = self._post("/submit", candidate.astype(float).tolist())
        receipt = excerpt(reply.body(), RECEIPT_LENGTH)
        return "".join(letter if letter.isprintable() else "\ufffd" for letter in receipt)

    def _post(self, path: str, vector: list[float]) -> "Reply":
        form = {"id": self.account.key, "vector": json.dumps(vector)}
        reply = self._transport.send("POST", path, data=form)
        if REFUSAL in reply.text.lower():
            raise Refused(
                f"either the key in {KEY_VARIABLE} is wrong, or its daily quota is spent "
                "(the server gives one reply for both)"
            )
        if REFUSAL_WORD in reply.text.lower():
            raise Refused(f"it says {reply.excerpt}. The key may be wrong, or its quota spent")
        return reply

    def _numbers_in(self, reply: "Reply") -> list[float]:
        try:
            return self._numbers.validate_json(reply.body(), strict=True)
        except ValidationError:
            return []


class ErrorServerSettings(RemoteSection):
    """A server that answers a vector with its train and validation errors."""

    adjustable = RemoteSection.adjustable | {"mock.quota", "mock.faults"}

    kind: Literal["error-server"] = "error-server"
    url: str = MOCK
    """The server's address, with the key in `GA_VECTOR_KEY`; or `mock`, the bundled server."""
    daily_quota: Count | None = 200
    """Requests a day for one key, over all your runs. `null` is no limit."""
    mock: MockSettings = MockSettings()
    """What `url: mock` serves."""

    @field_validator("url")
    @classmethod
    def _normalise(cls, url: str) -> str:
        """One server has one spelling, so that it has one quota."""
        if url == MOCK:
            return url
        try:
            address = HttpUrl(url)
        except ValidationError:
            raise ValueError("should be mock, or an address like http://host:3000") from None
        if address.username or address.password or address.query or address.fragment:
            raise ValueError(f"should have no login, ? or #. The key goes in {KEY_VARIABLE}")
        return str(address).rstrip("/").removesuffix("/geterrors")

    @property
    def names(self) -> tuple[str, ...]:
        return "train", "validation"

    @property
    def is_mock(self) -> bool:
        return self.url == MOCK

    @contextmanager
    def open(self, space: Outline | None = None, key: str | None = None) -> Iterator[ErrorServer]:
        """Without a `key`, the one in the environment is used."""
        from ga_vector.evaluators.transport import Transport

        key = (key or os.environ.get(KEY_VARIABLE, "")).strip()
        if self.is_mock:
            remember(key)
            key = MOCK
        elif key:
            protect(key, self.url, "Leave it out: every request carries it in its form.")
        else:
            hint = set_variable(KEY_VARIABLE, "YOUR_KEY")
            raise InputError(f"{self.url} needs your key. Set it: {hint}")
        with ExitStack() as stack:
            url = self.url
            if self.is_mock:
                from ga_vector.mock.server import MockServer

                mock = stack.enter_context(MockServer(self.mock, log=lambda request: None))
                _check_genes(space.genes if space else None, len(mock.service.surface.start))
                url = mock.url
            transport = Transport(url, self.connect_timeout, self.timeout)
            yield ErrorServer(stack.enter_context(closing(transport)), self.account(self.url, key))


def _check_genes(given: int | None, genes: int) -> None:
    """The mock's number of genes is known, so a start that does not fit need cost no query."""
    if given not in (None, genes):
        raise InputError(
            f"space.start: has {given} genes, but the mock's surface has {genes}. "
            "Give your own server's address with --url, or use --start server."
        )
