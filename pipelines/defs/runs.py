"""Which runs are alive. To Dagster, one that was killed is at work for ever, and keeps its slot in the queue."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

_STARTING_SECONDS = 120  # in which a new run takes its lock
_BEGUN = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_WAITING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED]


@contextmanager
def sign_of_life(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """A lock that a run holds throughout. The system frees that of a process that dies."""
    path = Path(instance.root_directory, "alive", run_id)
    with FileLock(path, timeout=0):
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


@dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def dead_run_sensor(context: dg.SensorEvaluationContext) -> None:
    """Fail the runs whose process is gone, so that others can start and these can be re-executed."""
    instance = context.instance
    for record in instance.get_run_records(dg.RunsFilter(statuses=[*_BEGUN, dg.DagsterRunStatus.NOT_STARTED])):
        if _is_ours(record.dagster_run) and time.time() - record.update_timestamp.timestamp() > _STARTING_SECONDS:
            with suppress(Timeout), sign_of_life(instance, record.dagster_run.run_id):
                run = instance.get_run_by_id(record.dagster_run.run_id)  # it may have just ended
                if run and not run.is_finished:
                    instance.report_run_failed(run, "Its process is gone.")


def _is_ours(run: dg.DagsterRun) -> bool:
    """The instance may also serve the user's own code, whose runs hold no lock."""
    origin = run.job_code_origin
    return origin is None or "pipelines.definitions" in origin.repository_origin.code_pointer.describe()


def is_busy(instance: dg.DagsterInstance, job: str) -> bool:
    return bool(instance.get_run_records(dg.RunsFilter(job_name=job, statuses=[*_WAITING, *_BEGUN]), limit=1))


def is_stopped(instance: dg.DagsterInstance, schedule: str) -> bool:
    states = instance.all_instigator_state()
    return any(each.instigator_name == schedule and each.status.value == "STOPPED" for each in states)
