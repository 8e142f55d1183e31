"""Tell which runs are alive. Dagster takes a killed run to be running for ever, and keeps its slot in the queue."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from filelock import FileLock

BEGUN = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_WAITING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED]


@contextmanager
def sign_of_life(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """Hold a file lock while a run is alive. The operating system frees it if the process dies."""
    path = Path(instance.root_directory, "alive", run_id)
    with FileLock(path, timeout=0):
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def is_busy(instance: dg.DagsterInstance, job: str) -> bool:
    return bool(instance.get_run_records(dg.RunsFilter(job_name=job, statuses=[*_WAITING, *BEGUN]), limit=1))


def is_stopped(instance: dg.DagsterInstance, schedule: str) -> bool:
    states = instance.all_instigator_state()
    return any(each.instigator_name == schedule and each.status.value == "STOPPED" for each in states)
