import pytest

from tests.support.runs import KEY, error_server


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    with error_server() as server:
        yield server
