import pytest
from distributed import LocalCluster


@pytest.fixture(scope="module")
def scheduler():
    """A real one, whose two workers are processes of their own."""
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address
