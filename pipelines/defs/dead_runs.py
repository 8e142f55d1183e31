"""Notice the runs whose process is gone."""

import time
from contextlib import suppress
from datetime import date

import dagster as dg
from filelock import Timeout

from pipelines.defs.resources import NIGHTLY, PARTITION, WarehouseResource
from pipelines.defs.runs import BEGUN, sign_of_life
from pipelines.lake import failures
from pipelines.lake.words import tell
from pipelines.simulation.calendar import work_of

_STARTING_SECONDS = 120  # the time that a new run is given to take its lock


@dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def dead_run_sensor(context: dg.SensorEvaluationContext, warehouse: WarehouseResource) -> None:
    """Fail the runs whose process is gone, so that others can start and these can be re-executed."""
    instance = context.instance
    for record in instance.get_run_records(dg.RunsFilter(statuses=[*BEGUN, dg.DagsterRunStatus.NOT_STARTED])):
        if _is_ours(record.dagster_run) and time.time() - record.update_timestamp.timestamp() > _STARTING_SECONDS:
            with suppress(Timeout), sign_of_life(instance, record.dagster_run.run_id):
                run = instance.get_run_by_id(record.dagster_run.run_id)  # it may have just ended
                if run and not run.is_finished:
                    instance.report_run_failed(run, "Its process is gone.")
                    if run.job_name == NIGHTLY and (night := run.tags.get(PARTITION)):
                        failures.record(warehouse.folder, work_of(date.fromisoformat(night)), tell("upkeep.killed"))


def _is_ours(run: dg.DagsterRun) -> bool:
    """Whether a run is of our definitions. The instance may also serve the user's own code, whose runs hold no lock."""
    origin = run.job_code_origin
    return origin is None or "pipelines.definitions" in origin.repository_origin.code_pointer.describe()
