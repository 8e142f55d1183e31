"""What Dagster loads."""

import dagster as dg

from pipelines.defs import dead_runs, drills, imports, reviews, schedules, simulation, statistics, studies
from pipelines.defs.resources import WarehouseResource
from pipelines.lake.settings import Nightly, load_settings
from ulti_core.errors import UltiError


def definitions_for(warehouse: WarehouseResource) -> dg.Definitions:
    """With bad settings Dagster still loads. Every tick and run reads them again, and works once they are mended."""
    try:
        nightly = load_settings(warehouse.folder).nightly
    except UltiError:
        nightly = Nightly()
    return dg.Definitions(
        assets=[
            *simulation.night_assets(nightly),
            *dg.load_assets_from_modules([drills, imports, reviews, statistics, studies], include_specs=True),
        ],
        jobs=[schedules.nightly_job, schedules.ingest_job, studies.studies_job, reviews.review_job, drills.drills_job],
        schedules=[schedules.nightly_schedule(nightly)],
        sensors=[
            schedules.catch_up_sensor,
            schedules.inbox_sensor,
            studies.studies_sensor,
            reviews.review_sensor,
            drills.drills_sensor,
            dead_runs.dead_run_sensor,
        ],
        resources={"warehouse": warehouse},
        # The work inside a step is what runs in parallel, and a process for each would load the engine again.
        executor=dg.in_process_executor,
    )


defs = definitions_for(WarehouseResource())
