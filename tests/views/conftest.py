import pytest

from tests.support.finished import finished, holed, preset


@pytest.fixture(scope="session")
def default(tmp_path_factory):
    return preset(tmp_path_factory.mktemp("runs") / "default")


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    return finished(tmp_path_factory.mktemp("runs") / "plain", holed)
