"""When the jobs run: each night, after missed nights, and when files arrive. Every tick reads ulti.toml anew."""

import time
from datetime import UTC, datetime, timedelta

import dagster as dg
import msgspec

from pipelines.defs import runs
from pipelines.defs.imports import ImportConfig
from pipelines.defs.resources import NIGHTLY, PARTITION, WarehouseResource
from pipelines.imports.inbox import Watch
from pipelines.lake.settings import Nightly, load_settings
from pipelines.simulation.calendar import missed_nights, switch_on

ATTEMPTS = 3  # tries at a night or a file, before it is left to the user
_GRACE = timedelta(minutes=5)  # the time that the schedule gets to start a night before it counts as missed
_SCHEDULE = "nightly_schedule"
_DISABLED = "ulti.toml has nightly.enabled = false."

nightly_job = dg.define_asset_job(
    NIGHTLY,
    dg.AssetSelection.groups("self_play", "statistics"),
    description="Play, check, store and study one night. Running a night again adds only what it lacks.",
)
ingest_job = dg.define_asset_job(
    "ingest",
    dg.AssetSelection.groups("logs", "statistics"),
    description="Import the files in the inbox. Deals that are stored already are not counted twice.",
    run_tags={"dagster/priority": "1"},  # somebody is waiting for it, so it goes ahead of queued nights
)


def nightly_schedule(nightly: Nightly) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=_SCHEDULE,
        job=nightly_job,
        cron_schedule=f"{nightly.minute} {nightly.hour} * * *",
        execution_timezone=nightly.zone.key,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def tick(context: dg.ScheduleEvaluationContext, warehouse: WarehouseResource) -> dg.RunRequest | dg.SkipReason:
        """Run the night, unless ulti.toml has nightly.enabled = false."""
        if not load_settings(warehouse.folder).nightly.enabled:
            return dg.SkipReason(_DISABLED)
        night = context.scheduled_execution_time.date().isoformat()
        return dg.RunRequest(run_key=night, partition_key=night)

    return tick


@dg.sensor(job=nightly_job, minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def catch_up_sensor(context: dg.SensorEvaluationContext, warehouse: WarehouseResource) -> dg.RunRequest | dg.SkipReason:
    """Run the nights that were missed or cut short, one at a time. Dagster does not catch up by itself."""
    folder, now = warehouse.folder, datetime.now(UTC)
    nightly = load_settings(folder).nightly
    if not nightly.enabled:
        return dg.SkipReason(_DISABLED)
    if runs.is_stopped(context.instance, _SCHEDULE):
        return dg.SkipReason("The nightly schedule is stopped.")
    switch_on(folder, nightly, now)
    if runs.is_busy(context.instance, nightly_job.name):
        return dg.SkipReason("A night is running.")
    for night in missed_nights(folder, nightly, now - _GRACE):
        attempts = dg.RunsFilter(job_name=nightly_job.name, tags={PARTITION: str(night)})
        if (tried := len(context.instance.get_run_records(attempts))) < ATTEMPTS:
            return dg.RunRequest(run_key=f"{night} attempt {tried + 1}", partition_key=str(night))
    return dg.SkipReason("No night is missing.")


class _InboxCursor(msgspec.Struct):
    files: dict[str, tuple[str, float, bool]] = {}
    pending: list[str] = []  # the files handed to the latest run
    attempts: int = 0
    run_key: str = ""


@dg.sensor(job=ingest_job, minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
def inbox_sensor(context: dg.SensorEvaluationContext, warehouse: WarehouseResource) -> dg.RunRequest | dg.SkipReason:
    """Import the files that have arrived in the inbox and stopped changing."""
    folder = warehouse.folder
    folder.inbox.mkdir(parents=True, exist_ok=True)
    quiet_seconds = load_settings(folder, with_nights=False).inbox.quiet_seconds
    if runs.is_busy(context.instance, ingest_job.name):
        return dg.SkipReason("An import is running.")
    cursor = msgspec.json.decode(context.cursor or "{}", type=_InboxCursor)
    latest = context.instance.get_run_records(dg.RunsFilter(tags={"dagster/run_key": cursor.run_key}), limit=1)
    retries = cursor.pending if latest and not latest[0].dagster_run.is_success and cursor.attempts < ATTEMPTS else []
    watch = Watch(cursor.files)
    files = retries or watch.ready_files(folder.inbox, quiet_seconds)
    cursor = _InboxCursor(watch.state, files, cursor.attempts + 1 if retries else 1, f"inbox {time.time_ns()}")
    context.update_cursor(msgspec.json.encode(cursor).decode())
    if not files:
        return dg.SkipReason("No new file is ready.")
    return dg.RunRequest(cursor.run_key, dg.RunConfig(ops={"ingested_logs": ImportConfig(files=files)}))
