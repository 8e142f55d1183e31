"""The asset, job and sensor that find drills. A drill is a position with one clearly best action."""

import dagster as dg
from pydantic import Field

from pipelines.defs.resources import WarehouseResource
from pipelines.lake import failures
from pipelines.lake.settings import load_settings
from pipelines.lake.words import tell
from pipelines.practice.drills import answers_given, restock, unmet_by_theme
from pipelines.simulation.workers import Workers
from ulti_core.rules import load_rules

_FEW = 5


class DrillConfig(dg.Config):
    each_theme: int = Field(default=20, description="How many drills of each theme should be new to every learner.")


@dg.asset(group_name="drills", kinds={"sqlite"})
def drills(config: DrillConfig, warehouse: WarehouseResource) -> dg.MaterializeResult[None]:
    """Positions in which a weaker bot missed the one best action, by theme."""
    folder = warehouse.prepared()
    with failures.recording(folder, tell("work.drills")):
        found = restock(folder, load_rules(), config.each_theme, Workers.asked_for(load_settings(folder)))
    return dg.MaterializeResult(metadata={"found": found, **unmet_by_theme(folder)})


drills_job = dg.define_asset_job("find_drills", [drills], description="Find new drills.")


@dg.sensor(job=drills_job, minimum_interval_seconds=1800, default_status=dg.DefaultSensorStatus.RUNNING)
def drills_sensor(warehouse: WarehouseResource) -> dg.RunRequest | dg.SkipReason:
    """Find more drills when somebody has nearly used up a theme. It tries again only after more have been answered."""
    if not (answers := answers_given(warehouse.folder)) or min(unmet_by_theme(warehouse.folder).values()) >= _FEW:
        return dg.SkipReason("There are enough drills.")
    return dg.RunRequest(run_key=f"after {answers} answers")
