"""When the jobs run: each night, after missed nights, and when files arrive."""

import time
from datetime import UTC, datetime

import dagster as dg
import msgspec

from pipelines.defs.imports import ImportConfig
from pipelines.defs.simulation import settings_at_load
from pipelines.imports import ingest
from pipelines.imports.inbox import Watch
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import is_locked
from pipelines.lake.settings import load_settings
from pipelines.simulation import self_play
from pipelines.simulation.calendar import missed_nights, switch_on
from pipelines.statistics.database import prepare

ATTEMPTS = 3  # at a night or a file, before it is left to the user
_GRACE_SECONDS = 300  # in which the schedule's own run appears, or a new run takes its lock
_UNFINISHED = [status for status in dg.DagsterRunStatus if status.value not in ("SUCCESS", "FAILURE", "CANCELED")]
_nightly = settings_at_load().nightly

nightly_job = dg.define_asset_job("nightly", dg.AssetSelection.groups("self_play", "statistics"))
ingest_job = dg.define_asset_job("ingest", dg.AssetSelection.groups("logs", "statistics"))


@dg.schedule(
    job=nightly_job,
    cron_schedule=f"{_nightly.minute} {_nightly.hour} * * *",
    execution_timezone=_nightly.zone.key,
    default_status=dg.DefaultScheduleStatus.RUNNING if _nightly.enabled else dg.DefaultScheduleStatus.STOPPED,
)
def nightly_schedule(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
    """Simulate the night."""
    night = context.scheduled_execution_time.date().isoformat()
    return dg.RunRequest(run_key=night, partition_key=night)


def _is_busy(instance: dg.DagsterInstance, job: str, activity: str) -> bool:
    """Whether a run is at work. One that was killed still looks so to Dagster, but holds no lock: fail it."""
    is_held = is_locked(DataFolder.default(), activity)
    for record in instance.get_run_records(dg.RunsFilter(job_name=job, statuses=_UNFINISHED)):
        has_begun = record.dagster_run.status != dg.DagsterRunStatus.QUEUED
        if is_held or not has_begun or time.time() - record.update_timestamp.timestamp() < _GRACE_SECONDS:
            return True
        instance.report_run_failed(record.dagster_run, "Its process is gone.")
    return False


def _schedule_is_stopped(instance: dg.DagsterInstance) -> bool:
    states = instance.all_instigator_state()
    return any(each.instigator_name == nightly_schedule.name and each.status.value == "STOPPED" for each in states)


@dg.sensor(job=nightly_job, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def catch_up_sensor(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Run the nights that were missed or cut short, one at a time. Dagster does not catch up by itself."""
    folder, now = prepare(DataFolder.default()), datetime.now(UTC)
    nightly = load_settings(folder).nightly
    if not nightly.enabled or _schedule_is_stopped(context.instance):
        return dg.SkipReason("The nightly schedule is off.")
    switch_on(folder, nightly, now)
    if _is_busy(context.instance, nightly_job.name, self_play.KIND):
        return dg.SkipReason("A night is running.")
    for night in missed_nights(folder, nightly, datetime.fromtimestamp(now.timestamp() - _GRACE_SECONDS, UTC)):
        tried = context.instance.get_runs_count(
            dg.RunsFilter(job_name=nightly_job.name, tags={"dagster/partition": str(night)})
        )
        if tried < ATTEMPTS:
            return dg.RunRequest(run_key=f"{night} attempt {tried + 1}", partition_key=str(night))
    return dg.SkipReason("No night is missing.")


class _InboxCursor(msgspec.Struct):
    files: dict[str, tuple[str, float, bool]] = {}
    pending: list[str] = []  # handed to the latest run
    attempts: int = 0
    run_key: str = ""


@dg.sensor(job=ingest_job, minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox_sensor(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Import the files that have arrived in the inbox and stopped changing."""
    folder = prepare(DataFolder.default())
    if _is_busy(context.instance, ingest_job.name, ingest.KIND):
        return dg.SkipReason("An import is running.")
    cursor = msgspec.json.decode(context.cursor or "{}", type=_InboxCursor)
    latest = context.instance.get_runs(dg.RunsFilter(tags={"dagster/run_key": cursor.run_key}), limit=1)
    retries = cursor.pending if latest and not latest[0].is_success and cursor.attempts < ATTEMPTS else []
    watch = Watch(cursor.files)
    files = retries or watch.ready_files(folder.inbox, load_settings(folder).inbox.quiet_seconds)
    cursor = _InboxCursor(watch.state, files, cursor.attempts + 1 if retries else 1, f"inbox {time.time_ns()}")
    context.update_cursor(msgspec.json.encode(cursor).decode())
    if not files:
        return dg.SkipReason("No new file is ready.")
    return dg.RunRequest(cursor.run_key, dg.RunConfig(ops={"ingested_logs": ImportConfig(files=files)}))
