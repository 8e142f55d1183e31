"""What Dagster loads."""

import dagster as dg

from pipelines.defs import imports, schedules, simulation, statistics
from pipelines.defs.resources import WriterLock
from pipelines.imports import ingest
from pipelines.simulation import self_play

defs = dg.Definitions(
    assets=dg.load_assets_from_modules([imports, simulation, statistics]),
    jobs=[schedules.nightly_job, schedules.ingest_job],
    schedules=[schedules.nightly_schedule],
    sensors=[schedules.catch_up_sensor, schedules.inbox_sensor],
    resources={
        "simulation_lock": WriterLock(activity=self_play.KIND),
        "import_lock": WriterLock(activity=ingest.KIND),
        "io_manager": dg.mem_io_manager,
    },
    # The steps of a run share a lock and a staging folder; the work inside them is what runs in parallel.
    executor=dg.in_process_executor,
)
