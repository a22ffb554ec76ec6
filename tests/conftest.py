import shlex
import sys

import pytest

from ga_vector.cli import main


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has a ledger of its own, and none touches the user's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GA_VECTOR_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True, scope="session")
def home_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GA_VECTOR_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def no_key_of_another_test(monkeypatch):
    monkeypatch.setattr("ga_vector.core.secrets._remembered", set())


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(line):
        monkeypatch.setattr(sys, "argv", ["ga-vector", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return call
