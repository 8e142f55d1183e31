"""What only the pipelines' tests share."""

import sys

import pytest

from tests.helpers import free_port


@pytest.fixture
def cluster():
    """An address, and the commands of a scheduler and a worker there."""
    pytest.importorskip("distributed")
    address, quiet = f"tcp://127.0.0.1:{free_port()}", ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", address, *quiet]
    alone = ["--host", "127.0.0.1", "--nthreads", 1, "--no-nanny"]
    return address, scheduler, [sys.executable, "-m", "distributed.cli.dask_worker", address, *alone, *quiet]
