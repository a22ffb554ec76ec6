import pytest

from ga_vector.gate import retry
from tests.support.runs import KEY, error_server


@pytest.fixture(autouse=True)
def key_and_quick_retries(monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    monkeypatch.setattr(retry, "FIRST_BACKOFF_SECONDS", 1e-5)


@pytest.fixture
def server():
    with error_server() as server:
        yield server
